"""The pooled precision-recall curve of a stratum's judged calls, whose area is AUPRC."""

import numpy as np

from benchmark_assets.domains.curve import Integers, Reals, ratio
from benchmark_assets.domains.stratum import Stratum

# Steps x resamples that are worked on at once: few enough to stay in the processor's cache.
MAX_CELLS = 100_000


class PooledCurve:
    """Only the merits at which recall rises add area, so those are the steps, best first."""

    def __init__(self, stratum: Stratum) -> None:
        calls, truth = stratum.calls, stratum.search.truth
        is_found = stratum.is_correct & truth.is_reachable[calls.annotation]
        ascending = np.unique(calls.merit[is_found])
        self.merits = ascending[::-1]
        self._n_groups = stratum.n_groups
        calls_per_step = np.diff(np.searchsorted(calls.merit, ascending), prepend=0, append=len(calls))
        # Calls below the last step fall in one more, which is left out.
        step = np.repeat(np.arange(len(ascending), -1, -1), calls_per_step)
        group = stratum.group[stratum.position(calls.protein)]
        self._cells = [(step[kind], group[kind]) for kind in (calls.is_judged, stratum.is_correct, is_found)]
        self._reachable = np.bincount(
            stratum.group[stratum.position(truth.protein[stratum.reachable])], minlength=stratum.n_groups
        )
        self.judged, self.correct, self.found = (
            np.bincount(steps, minlength=len(ascending) + 1)[:-1] for steps, _ in self._cells
        )

    @property
    def area(self) -> float:
        return float(_area(self.judged, self.correct, self.found) / self._reachable.sum())

    def weighted_area(self, weights: Reals) -> Reals:
        """The area for each row of weights on the proteins' groups, leaving out rows with nothing reachable."""
        from scipy.sparse import csr_array

        shape = len(self.merits) + 1, self._n_groups
        counts = [csr_array((np.ones(len(cells[0]), weights.dtype), cells), shape)[:-1] for cells in self._cells]
        n_reachable = weights @ self._reachable.astype(weights.dtype)
        chunks = np.array_split(weights[n_reachable > 0], 1 + len(weights) * len(self.merits) // MAX_CELLS)
        areas = [_area(*(count @ chunk.T for count in counts)) for chunk in chunks]
        return np.asarray(np.concatenate(areas) / n_reachable[n_reachable > 0])


def _area(judged: Integers, correct: Integers, found: Integers) -> Reals:
    """In annotations: not yet divided by the number that are reachable."""
    return np.asarray((found * ratio(correct.cumsum(0), judged.cumsum(0))).sum(0, dtype=float))
