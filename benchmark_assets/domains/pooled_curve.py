"""The pooled precision-recall curve of a stratum's judged calls, whose area is AUPRC."""

import numpy as np

from benchmark_assets.domains.curve import Integers, Reals, ratio
from benchmark_assets.domains.stratum import Stratum

# Bounds the memory of steps x resamples.
MAX_CELLS = 2_000_000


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
        return float(_area(self.judged, self.correct, self.found, self._reachable.sum()))

    def weighted_area(self, weights: Reals) -> Reals:
        """The area for each row of weights on the proteins' groups, leaving out rows with nothing reachable."""
        from scipy.sparse import csr_array

        shape = len(self.merits) + 1, self._n_groups
        counts = [csr_array((np.ones(len(cells[0])), cells), shape)[:-1] for cells in self._cells]
        weights = weights[weights @ self._reachable > 0]
        chunks = np.array_split(weights, 1 + len(weights) * len(self.merits) // MAX_CELLS)
        areas = []
        for chunk in chunks:
            judged, correct, found = (count @ chunk.T for count in counts)
            areas.append(_area(judged, correct, found, chunk @ self._reachable))
        return np.concatenate(areas)


def _area(judged: Integers, correct: Integers, found: Integers, n_reachable: Reals) -> Reals:
    return np.asarray((found * ratio(correct.cumsum(0), judged.cumsum(0))).sum(0) / n_reachable)
