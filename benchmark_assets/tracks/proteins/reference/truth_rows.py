"""Reading each truth file once, for the queries and all relatives together."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.truth.reading import read_truth
from benchmark_assets.inputs.tables import TruthFiles
from benchmark_assets.tracks.proteins.reference.tables import Sequences, TruthRows


def plan(planner: Planner) -> Iterator[Task]:
    for file in planner.files(TruthFiles):
        yield Task({"truth_set": file.labels["truth_set"], "file": file.name}, [planner.select(Sequences)], [file])


def build(work: Work) -> pa.Table:
    (file,) = work.files
    wanted = pc.unique(work.table(Sequences, ["protein"])["protein"])
    batches = list(read_truth(file.path, str(file.labels["format"]), wanted))
    return pa.concat_tables(batches) if batches else TruthRows.from_rows([])


STEP = Step(
    [Asset(TruthRows, reads=[TruthFiles, Sequences], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
