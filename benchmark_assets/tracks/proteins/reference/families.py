"""The names and clans of each truth set's families."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import listed
from benchmark_assets.formats.truth.families import read_families
from benchmark_assets.inputs.tables import TruthFiles
from benchmark_assets.study.model import Study
from benchmark_assets.tracks.proteins.reference.tables import Families, TruthRows
from benchmark_assets.tracks.proteins.reference.truth_rows import FAMILIES_FORMAT, truth_rows_of

NAMES_THE_TRUTH = Check(
    "families_fit_truth", "A truth set's `families` lists at least half of its families.", is_blocking=False
)


def clans_of(planner: Planner, truth_set: str) -> Selection:
    """The families by which a truth set's annotations are renamed: none, unless it is scored by clan."""
    is_by_clan = planner.study.truth_sets[truth_set].by == "clan"
    return planner.select(Families, truth_set=truth_set) if is_by_clan else Selection(Families, [])


def plan(planner: Planner) -> Iterator[Task[Params]]:
    for name in planner.study.truth_sets:
        if files := planner.files(TruthFiles, truth_set=name, format=FAMILIES_FORMAT):
            batch = tuple(file.name for file in files)
            yield Task({"truth_set": name}, [truth_rows_of(planner, name)], files, batch=batch)


def build(work: Work[Params]) -> pa.Table:
    families = read_families(file.path for file in work.tasks[0].files)
    known = {family.family for family in families}
    for one in work:
        used = set(one.table(TruthRows, ["family"])["family"].unique().to_pylist())
        if 2 * len(unlisted := sorted(used - known)) > len(used):
            files = listed(file.name for file in one.files)
            detail = (
                f"of the {len(used):,} families of {one.labels['truth_set']} are not in {files}: {listed(unlisted, 3)}"
            )
            one.warn(NAMES_THE_TRUTH, len(unlisted), detail)
    return Families.from_rows([{**one.labels, **vars(family)} for one in work for family in families])


def is_needed(study: Study) -> bool:
    return any(truth.families for truth in study.truth_sets.values())


STEP = Step(
    [Asset(Families, reads=[TruthFiles, TruthRows], checks=[NAMES_THE_TRUTH], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    is_needed,
    on_workers=True,
)
