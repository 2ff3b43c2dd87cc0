"""From any number of rows, in any order, to the few pairs that decide every score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmark_assets.engine.codes import packed, starts_run
from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.homology.pairs.truth import UNRELATED, Flags, Kinships, PairTruth

MAX_ERRORS_PER_QUERY = 10
# Rows are gathered before they are sorted: at least this many, or as many as the last sort left.
MIN_GATHERED = 500_000


@dataclass(frozen=True)
class Pairs:
    query: Integers
    target: Integers
    merit: Reals  # The score, negated if lower is better.
    kinship: Kinships

    @classmethod
    def of_rows(cls, truth: PairTruth, query: Integers, target: Integers, merit: Reals) -> Pairs:
        return cls(query, target, merit, truth.kinship(query, target))

    def __len__(self) -> int:
        return len(self.merit)

    def take(self, rows: Integers) -> Pairs:
        return Pairs(*(values.take(rows) for values in vars(self).values()))

    def where(self, is_kept: Flags) -> Pairs:
        return self.take(np.flatnonzero(is_kept))

    def of(self, kinships: Sequence[int]) -> Pairs:
        return self.where(_is_among(self.kinship, kinships))

    def best_of_each_query(self, n_queries: int) -> Reals:
        """NaN for a query without a pair, so that no comparison with it holds."""
        best = np.full(n_queries, -np.inf)
        np.maximum.at(best, self.query, self.merit)
        return np.where(np.bincount(self.query, minlength=n_queries), best, np.nan)


_NO_PAIRS = Pairs(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0), np.zeros(0, np.int8))


class Sieve:
    """Keeps each pair once, with its best merit, in memory that does not grow with the number of unrelated pairs.

    Nearly all pairs are unrelated, and only two kinds of those can affect a score: each query's best, and each
    stratum's best up to one more than the most errors that are ever allowed. The others are let go.
    """

    def __init__(self, truth: PairTruth) -> None:
        self._truth = truth
        self._related_kinships = list({kin for level in truth.levels for kin in level.true + level.false} - {UNRELATED})
        self._related, self._unrelated = [_NO_PAIRS], [_NO_PAIRS]
        # By query, the merit under which an unrelated pair is already known not to matter.
        self._bar = np.full(len(truth.queries), -np.inf)

    def add(self, rows: Pairs) -> None:
        self._related.append(rows.of(self._related_kinships))
        self._unrelated.append(rows.where((rows.kinship == UNRELATED) & (rows.merit >= self._bar.take(rows.query))))
        if _is_due(self._related):
            self._related = [_distinct(self._related)]
        if _is_due(self._unrelated):
            self._unrelated = [self._decisive(_distinct(self._unrelated))]

    def pairs(self) -> Pairs:
        """The same, in the same order, however the rows were ordered or batched."""
        return _joined([_distinct(self._related), self._decisive(_distinct(self._unrelated))])

    def _decisive(self, unrelated: Pairs) -> Pairs:
        """Of pairs with equal merit, the first are kept. Also raises the bar."""
        query, merit = unrelated.query, unrelated.merit
        bar = np.fmax(unrelated.best_of_each_query(len(self._bar)), -np.inf)
        at_best = np.flatnonzero(merit == bar.take(query))
        is_kept = np.zeros(len(unrelated), bool)
        is_kept[at_best[starts_run(query[at_best])]] = True
        for is_member in self._truth.strata.values():
            rows, room = np.flatnonzero(is_member.take(query)), MAX_ERRORS_PER_QUERY * is_member.sum() + 1
            own = merit[rows]
            last = np.partition(own, -room)[-room] if len(rows) >= room else -np.inf
            better = rows[own > last]
            is_kept[better] = is_kept[rows[own == last][: room - len(better)]] = True
            bar[is_member] = np.minimum(bar[is_member], last)
        self._bar = bar
        return unrelated.where(is_kept)


def _is_due(parts: Sequence[Pairs]) -> bool:
    return sum(map(len, parts[1:])) >= max(MIN_GATHERED, 4 * len(parts[0]))


def _joined(parts: Sequence[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _distinct(parts: Sequence[Pairs]) -> Pairs:
    """In order of query and target."""
    rows = _joined(parts)
    if not len(rows):
        return rows
    # Sorting numbers that end in their own place is several times as fast as argsort.
    ordered = packed(rows.query, rows.target, np.arange(len(rows)))
    ordered.sort()
    pair = ordered // len(rows)
    order = ordered - pair * len(rows)
    is_first = starts_run(pair)
    distinct = rows.take(order[is_first])
    repeats = np.flatnonzero(~is_first)
    # A repeat belongs to the pair whose number is its own place, less the repeats up to it.
    np.maximum.at(distinct.merit, repeats - np.arange(1, len(repeats) + 1), rows.merit.take(order.take(repeats)))
    return distinct


def _is_among(kinship: Kinships, wanted: Sequence[int]) -> Flags:
    return np.asarray(np.logical_or.reduce([kinship == each for each in wanted]))
