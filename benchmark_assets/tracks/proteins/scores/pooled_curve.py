"""The pooled precision-recall curve of a stratum's judged calls, whose area is AUPRC."""

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.proteins.scores.curve import share
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

# Few enough for all their resamples to stay in the processor's cache.
STEPS_AT_ONCE = 128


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
        group = stratum.group[stratum.call_position]
        self._cells = [(step[kind], group[kind]) for kind in (calls.is_judged, stratum.is_correct, is_found)]
        self._reachable = np.bincount(stratum.group, stratum.members.n_reachable)
        self.judged, self.correct, self.found = (
            np.bincount(steps, minlength=len(ascending) + 1)[:-1] for steps, _ in self._cells
        )

    @property
    def area(self) -> float:
        return float(_area(self.judged.cumsum(), self.correct.cumsum(), self.found) / self._reachable.sum())

    def weighted_area(self, weights: Reals) -> Reals:
        """The area for each row of weights on the proteins' groups, leaving out rows with nothing reachable."""
        from scipy.sparse import csr_array

        shape = len(self.merits) + 1, self._n_groups
        counts = [csr_array((np.ones(len(cells[0]), weights.dtype), cells), shape)[:-1] for cells in self._cells]
        n_reachable = weights @ self._reachable.astype(weights.dtype)
        by_group = np.ascontiguousarray(weights[n_reachable > 0].T)
        area = np.zeros(by_group.shape[1])
        so_far = np.zeros((2, len(area)), weights.dtype)
        for first in range(0, len(self.merits), STEPS_AT_ONCE):
            judged, correct, found = (count[first : first + STEPS_AT_ONCE] @ by_group for count in counts)
            totals = np.stack([judged, correct], axis=1)
            # Row by row, this is several times as fast as cumsum down the columns.
            for step in totals:
                so_far = np.add(step, so_far, out=step)
            area += _area(totals[:, 0], totals[:, 1], found)
        return np.asarray(area / n_reachable[n_reachable > 0])


def _area(judged_so_far: Reals, correct_so_far: Reals, found: Integers) -> Reals:
    """In annotations: not yet divided by the number that are reachable."""
    return np.asarray((found * share(correct_so_far, judged_so_far)).sum(0))
