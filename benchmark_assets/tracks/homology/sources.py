"""Where a search's pairs are stored, and what is recorded with them."""

from collections.abc import Callable, Iterable

from benchmark_assets.engine.table import Table
from benchmark_assets.searches.finding import SEARCH_LABELS
from benchmark_assets.store.records import Facts, Shard
from benchmark_assets.tracks.homology.tables import ProteinPairs, ScopPairs
from benchmark_assets.tracks.proteins.calls.tables import Hits

# Each has `query`, `target` and `score`. A search without positions is "not run" in the first, and read in the second.
PAIR_TABLES: tuple[type[Table], ...] = (Hits, ProteinPairs, ScopPairs)


class Versioned(Facts, frozen=True):
    """Recorded with the shards of those tables, as are `HitFacts`."""

    version: str | None


def searches_among(
    shards_of: Callable[[type[Table]], Iterable[Shard]],
) -> dict[tuple[str | None, ...], tuple[type[Table], Shard]]:
    """By tool, setting and relative, finished or not. A direct tool has no pairs."""
    return {
        tuple(shard.labels.get(name) for name in SEARCH_LABELS): (table, shard)
        for table in PAIR_TABLES
        for shard in shards_of(table)
        if table is ScopPairs or shard.labels["relative"]
    }
