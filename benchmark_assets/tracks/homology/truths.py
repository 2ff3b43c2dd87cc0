"""The truth for a search's pairs, from the stored tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Selection
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Shard
from benchmark_assets.study.model import Study
from benchmark_assets.tracks.homology.pairs.families import family_truth
from benchmark_assets.tracks.homology.pairs.scop import scop_truth
from benchmark_assets.tracks.homology.pairs.truth import PairTruth
from benchmark_assets.tracks.homology.tables import ScopDomains
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Families

_COLUMNS: dict[type[Table], tuple[str, str]] = {
    ScopDomains: ("protein", "scop_class"),
    Annotations: ("protein", "family"),
    Families: ("family", "clan"),
}
TRUTH_TABLES = tuple(_COLUMNS)


class Stored(Protocol):
    """A step's work, or the published results."""

    @property
    def store(self) -> Store: ...

    def shards(self, schema: type[Table], **labels: str | None) -> Sequence[Shard]: ...


def domain_sets(study: Study) -> list[str]:
    return [name for name, truth in study.truth_sets.items() if truth.kind == "domains"]


def truth_sets_of(study: Study, relative: str | None) -> list[str | None]:
    """Those on which a search is scored. SCOP has neither a relative nor a named truth set."""
    return [*domain_sets(study)] if relative else [None]


def select_truths(planner: Planner, relative: str | None, truth_sets: Sequence[str | None]) -> list[Selection]:
    """What a task must use, for `load_truth`."""
    if not relative:
        return [planner.select(ScopDomains)]
    sides = [planner.select(Annotations, truth_set=name, relative=s) for name in truth_sets for s in (None, relative)]
    return [*sides, *(planner.select(Families, truth_set=name) for name in truth_sets)]


def load_truth(stored: Stored, relative: str | None, truth_set: str | None) -> PairTruth:
    return _built(_sources(stored, relative, truth_set))


def is_same_truth(one: Stored, other: Stored, relative: str | None, truth_set: str | None) -> bool:
    ours, theirs = (_sources(stored, relative, truth_set).rows() for stored in (one, other))
    return ours == theirs


@dataclass(frozen=True)
class _Sources:
    names: tuple[tuple[str, str], ...]  # A shard's folder is named after its content, so these settle the rest.
    store: Store = field(compare=False)
    tables: Sequence[tuple[type[Table], Sequence[Shard]]] = field(compare=False)

    def rows(self) -> list[set[tuple[str, str]]]:
        read = (self.store.read(shards, table.arrow_schema(), _COLUMNS[table]) for table, shards in self.tables)
        return [set(zip(*rows.drop_null().to_pydict().values(), strict=True)) for rows in read]


def _sources(stored: Stored, relative: str | None, truth_set: str | None) -> _Sources:
    tables: list[tuple[type[Table], Sequence[Shard]]]
    if relative:
        tables = [(Annotations, stored.shards(Annotations, truth_set=truth_set, relative=s)) for s in (None, relative)]
        tables.append((Families, stored.shards(Families, truth_set=truth_set)))
    else:
        tables = [(ScopDomains, stored.shards(ScopDomains))]
    return _Sources(tuple((shard.name, shard.folder) for _, own in tables for shard in own), stored.store, tables)


@lru_cache(maxsize=4)
def _built(sources: _Sources) -> PairTruth:
    """A worker scores many searches against one truth."""
    *annotations, last = sources.rows()
    return family_truth(annotations[0], annotations[1], dict(last)) if annotations else scop_truth(dict(sorted(last)))
