"""Counting the distinct pairs that pass each of some cutoffs."""

from collections.abc import Sequence

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.homology.pairs.truth import Flags

# An honest E-value of x gives about x chance pairs a query.
CLAIMED_EVALUES = (0.001, 0.01, 0.1, 1.0, 10.0)
_ROWS_AT_ONCE = 2_000_000


class Tally:
    """A row that passes any cutoff is held as one number: its pair, then the strictest cutoff that it passes."""

    def __init__(self, cutoffs: Sequence[float], lower_is_better: bool, n_queries: int, n_targets: int) -> None:
        self._sign = 1 if lower_is_better else -1
        self._strictest_first, self._places = np.unique(np.array(cutoffs, float) * self._sign, return_inverse=True)
        self._n_queries, self._n_targets = n_queries, n_targets
        self._type = np.min_scalar_type(n_queries * n_targets * len(self._strictest_first))
        self._held = [np.zeros(0, self._type)]
        self.worst = -np.inf  # Of all the scores, negated if higher is better.

    def add(self, query: Integers, target: Integers, scores: Reals, is_counted: Flags | bool = True) -> None:
        signed, n_cutoffs = scores * self._sign, len(self._strictest_first)
        self.worst = float(np.fmax.reduce(signed, initial=self.worst))
        rows = np.flatnonzero((signed <= self._strictest_first.max(initial=-np.inf)) & is_counted)
        pair = query[rows].astype(np.int64) * self._n_targets + target[rows]
        self._held.append((pair * n_cutoffs + np.searchsorted(self._strictest_first, signed[rows])).astype(self._type))

    def counts(self) -> Integers:
        """For each cutoff and query, the pairs whose best score is at least as good."""
        n_cutoffs = len(self._strictest_first)
        self._held = [held := np.concatenate(self._held)]
        held.sort()
        counts, previous = np.zeros(self._n_queries * n_cutoffs, int), -1
        for start in range(0, len(held), _ROWS_AT_ONCE):
            pair, strictest = np.divmod(held[start : start + _ROWS_AT_ONCE].astype(np.int64), n_cutoffs)
            cells = pair // self._n_targets * n_cutoffs + strictest
            counts += np.bincount(cells[np.diff(pair, prepend=previous) != 0], minlength=len(counts))
            previous = pair[-1]
        return np.asarray(counts.reshape(self._n_queries, n_cutoffs).cumsum(1).T[self._places])
