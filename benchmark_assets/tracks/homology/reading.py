"""What the steps that read a search's files have in common."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.searches.finding import FoundSearch
from benchmark_assets.searches.protein_index import INDEX_COLUMNS, ProteinIndex
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.store.records import Labels, describe
from benchmark_assets.study.layout import Layout
from benchmark_assets.tracks.homology.sources import Versioned
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Proteins, Sequences

ALL_KEPT = Check("pairs_fit_study", "No row was dropped for an unknown name.", is_blocking=False)


class HowToRead(Params, frozen=True):
    layout: Layout


def reading_task[P](search: FoundSearch, labels: Labels, uses: Sequence[Selection], params: P) -> Task[P]:
    return Task(labels, uses, search.files, params, Versioned(version=search.version), refused=search.refusal)


def select_proteins(planner: Planner, relative: str | None) -> list[Selection]:
    """What a task must use, for `protein_indexes`."""
    return [planner.select(Sequences, relative=None), *(planner.select(Proteins, relative=s) for s in (None, relative))]


def protein_indexes(work: Work[Any]) -> tuple[ProteinIndex, ProteinIndex]:
    """Those of the queries and of the relative, with their families where the task uses annotations."""

    def index(relative: str | None) -> ProteinIndex:
        others = work.table(Sequences, ["protein"], relative=relative)["protein"].to_pylist()
        families = work.table(Annotations, ["protein", "family"], relative=relative)
        return ProteinIndex(work.table(Proteins, INDEX_COLUMNS, relative=relative), families or None, others)

    return index(None), index(work.labels["relative"])


def batches(work: Work[Any], reader: SearchReader) -> Iterator[pa.Table]:
    """The reader's rows. After the last of them, what it dropped is recorded."""
    yield from reader
    work.note(HitFacts(lower_is_better=reader.lower_is_better, n_foreign_queries=reader.n_foreign_queries))
    search = describe({name: label for name, label in work.labels.items() if name != "experiment"})
    for dropped in reader.dropped:
        work.warn(ALL_KEPT, dropped.count, dropped.warning(search))
