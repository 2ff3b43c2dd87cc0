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
from benchmark_assets.tracks.proteins.reference.mismatches import refuse_shared_names
from benchmark_assets.tracks.proteins.reference.tables import Sequences, TruthRows


def plan(planner: Planner) -> Iterator[Task]:
    # A decoy has the names of another proteome, and no annotations.
    real = [name for name, relative in planner.study.relatives.items() if not relative.decoy_of]
    sequences = [planner.select(Sequences, relative=relative) for relative in (None, *real)]
    for file in planner.files(TruthFiles):
        yield Task({"truth_set": file.labels["truth_set"], "file": file.name}, sequences, [file])


def build(work: Work) -> pa.Table:
    (file,) = work.files
    sequences = work.table(Sequences, ["relative", "protein", "md5"])
    batches = list(read_truth(file.path, str(file.labels["format"]), pc.unique(sequences["protein"])))
    rows = pa.concat_tables(batches) if batches else TruthRows.from_rows([])
    refuse_shared_names(file.path, rows, sequences)
    return rows


STEP = Step(
    [Asset(TruthRows, reads=[TruthFiles, Sequences], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
