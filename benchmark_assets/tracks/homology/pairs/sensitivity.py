"""One search's pairs at one level and in one stratum: what it finds before its first error, and for so many errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.homology.pairs.sieve import Pairs
from benchmark_assets.tracks.homology.pairs.truth import Flags, Level, PairTruth, Scope


class JudgedPairs:
    """A search at one level."""

    def __init__(self, pairs: Pairs, level: Level) -> None:
        n_queries = len(level.n_possible)
        self.true, self.false = pairs.of(level.true), pairs.of(level.false)
        self.first_false = self.false.best_of_each_query(n_queries)
        is_early = ~(self.true.merit <= self.first_false.take(self.true.query))
        self.n_early = np.bincount(self.true.query[is_early], minlength=n_queries)  # Before the first false pair.


@dataclass(frozen=True)
class AtErrors:
    """What the most lenient cutoff keeps, for each of some rates of errors per query."""

    n_allowed: Integers
    excluded: Reals  # The best merit that the cutoff leaves out. NaN where it keeps every pair.
    n_true: Integers
    is_lower_bound: Flags  # The hits end before that many errors.


@dataclass(frozen=True, eq=False)
class Stratum:
    judged: JudgedPairs
    scope: Scope

    def sensitivities(self, extra: int = 0) -> Reals:
        """Of the asked queries, up to the first false pair."""
        asked = self.scope.asked
        return np.asarray(self.judged.n_early[asked] / (self.scope.level.n_possible[asked] + extra))

    def at_errors(self, per_query: Sequence[float] | Reals) -> AtErrors:
        true, false = self._merits
        # Rounded, since 0.1 * 30 is a little over 3, and 0.29 * 100 a little under 29.
        budget = np.round(np.multiply(per_query, self.scope.n_members), 6)
        n_allowed = budget.astype(int)
        excluded = np.append(false[::-1], np.nan)[np.minimum(n_allowed, len(false))]
        n_lost = np.where(np.isnan(excluded), 0, np.searchsorted(true, excluded, "right"))
        return AtErrors(n_allowed, excluded, len(true) - n_lost, len(false) < budget)

    @cached_property
    def _merits(self) -> list[Reals]:
        """Those of the true and of the false pairs, ascending."""
        is_member = self.scope.is_member
        return [np.sort(pairs.merit[is_member.take(pairs.query)]) for pairs in (self.judged.true, self.judged.false)]


def strata_of(pairs: Pairs, truth: PairTruth) -> Iterator[Stratum]:
    for level in truth.levels:
        judged = JudgedPairs(pairs, level)
        yield from (Stratum(judged, scope) for scope in truth.scopes if scope.level is level)
