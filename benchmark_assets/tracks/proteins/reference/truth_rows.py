"""Reading each truth file once, for the queries, all relatives and all truth sets together."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.truth.reading import read_truth
from benchmark_assets.inputs.tables import TruthFiles
from benchmark_assets.store.records import Facts
from benchmark_assets.tracks.proteins.reference.mismatches import refuse_shared_names
from benchmark_assets.tracks.proteins.reference.tables import Sequences, TruthRows

FAMILIES_FORMAT = "families"


class Readers(Facts, frozen=True):
    truth_sets: list[str]  # All that name the file.


def truth_rows_of(planner: Planner, truth_set: str) -> Selection:
    shards = [shard for shard in planner.select(TruthRows) if truth_set in Readers.of(shard).truth_sets]
    return Selection(TruthRows, shards)


def plan(planner: Planner) -> Iterator[Task[Params]]:
    # A decoy has the names of another proteome, and no annotations.
    real = [name for name, relative in planner.study.relatives.items() if not relative.decoy_of]
    sequences = [planner.select(Sequences, relative=relative) for relative in (None, *real)]
    mentions = defaultdict(list)
    for file in planner.files(TruthFiles):
        if file.labels["format"] != FAMILIES_FORMAT:
            mentions[file.path.resolve(), file.labels["format"]].append(file)
    for files in mentions.values():
        readers = Readers(truth_sets=[str(file.labels["truth_set"]) for file in files])
        yield Task({"truth_set": readers.truth_sets[0], "file": files[0].name}, sequences, files[:1], facts=readers)


def build(work: Work[Params]) -> pa.Table:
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
