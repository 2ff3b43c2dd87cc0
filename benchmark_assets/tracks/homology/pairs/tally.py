"""Counting the distinct pairs that pass each of some cutoffs."""

from collections.abc import Sequence

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals

# An honest E-value of x gives about x chance pairs a query.
CLAIMED_EVALUES = (0.001, 0.01, 0.1, 1.0, 10.0)


class Tally:
    """A row that passes any cutoff is held as one number: its pair, then the strictest cutoff that it passes."""

    def __init__(self, cutoffs: Sequence[float], lower_is_better: bool, n_queries: int, n_targets: int) -> None:
        self._sign = 1 if lower_is_better else -1
        self._strictest_first, self._places = np.unique(np.array(cutoffs, float) * self._sign, return_inverse=True)
        self._n_targets = n_targets
        self._type = np.min_scalar_type(n_queries * n_targets * len(self._strictest_first))
        self._held = [np.zeros(0, self._type)]
        self._worst = -np.inf

    def add(self, query: Integers, target: Integers, scores: Reals) -> None:
        signed, n_cutoffs = scores * self._sign, len(self._strictest_first)
        self._worst = np.fmax.reduce(signed, initial=self._worst)
        rows = np.flatnonzero(signed <= self._strictest_first.max(initial=-np.inf))
        pair = query[rows].astype(np.int64) * self._n_targets + target[rows]
        self._held.append((pair * n_cutoffs + np.searchsorted(self._strictest_first, signed[rows])).astype(self._type))

    def counts(self) -> list[int]:
        """The pairs whose best score is at least as good as each cutoff."""
        n_cutoffs = len(self._strictest_first)
        self._held = [held := np.concatenate(self._held)]
        held.sort()
        is_best = np.ones(len(held), bool)
        pair = held // max(n_cutoffs, 1)
        np.not_equal(pair[1:], pair[:-1], out=is_best[1:])
        del pair
        strictest = held[is_best]
        strictest %= max(n_cutoffs, 1)
        return [int(np.count_nonzero(strictest <= place)) for place in self._places.tolist()]

    def reaches(self) -> list[bool]:
        """Whether any row is as bad as each cutoff. If none is, the tool may have left out pairs that pass it."""
        return [bool(self._worst >= cutoff) for cutoff in self._strictest_first[self._places]]
