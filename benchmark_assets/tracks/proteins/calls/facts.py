"""What is recorded about a search with its shard of `hits`."""

from pydantic import Field

from benchmark_assets.store.records import Facts


class EntryFacts(Facts, frozen=True):
    """From the study."""

    version: str | None
    dedup: bool
    cutoff: float | None = None
    not_scored: dict[str, str] = Field(default_factory=dict)  # Why not, by truth set.


class HitFacts(Facts, frozen=True):
    """From its files. Results of format 1 lack the last four."""

    lower_is_better: bool
    n_foreign_queries: int
    n_queries_hit: int | None = None
    n_targets_hit: int | None = None
    n_hits_with_call: dict[str, int] = Field(default_factory=dict)  # By truth set, as is the next.
    n_found: dict[str, int] = Field(default_factory=dict)  # The annotations that projected calls match.

    @property
    def direction(self) -> int:
        """A score times its direction is a merit, of which more is better."""
        return -1 if self.lower_is_better else 1
