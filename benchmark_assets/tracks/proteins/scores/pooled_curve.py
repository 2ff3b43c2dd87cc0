"""The pooled precision-recall curve of a stratum's judged calls, whose area is AUPRC."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.engine.codes import starts_run
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

# Few enough for all their resamples to stay in the processor's cache.
STEPS_AT_ONCE = 128


class PooledCurve:
    """Only the merits at which recall rises add area, so those are the steps, best first."""

    def __init__(self, stratum: Stratum) -> None:
        calls, self._stratum = stratum.calls, stratum
        is_found = stratum.is_correct & stratum.search.truth.is_reachable.take(calls.annotation)
        found_merits = calls.merit[is_found]
        self.merits = found_merits[starts_run(found_merits)][::-1]
        self._n_kept = len(calls) - np.searchsorted(calls.merit, self.merits)
        # Of the calls from the best down: which are judged, which correct, and which found a reachable annotation.
        self._kinds = calls.is_judged[::-1], stratum.is_correct[::-1], is_found[::-1]
        self.judged_so_far, self.correct_so_far, found_so_far = (
            np.searchsorted(np.flatnonzero(kind), self._n_kept) for kind in self._kinds
        )
        self.found = np.diff(found_so_far, prepend=0)

    @property
    def area(self) -> float:
        return float((self.found * (self.correct_so_far / self.judged_so_far)).sum() / len(self._stratum.reachable))

    def weighted_area(self, weights: Reals) -> Reals:
        """The area for each row of weights on the proteins' groups, leaving out rows with nothing reachable."""
        by_group = np.ascontiguousarray(weights.T)
        area = np.zeros(len(weights))
        # Not quite 0, so that a resample with no judged call yet has a precision of 0.
        judged_so_far, correct_so_far = (
            np.full(len(weights), 1e-30, weights.dtype),
            np.zeros(len(weights), weights.dtype),
        )
        for judged, correct, found in zip(*(self._by_step(kind, by_group) for kind in self._kinds), strict=True):
            judged_so_far, correct_so_far = _accumulate(judged, judged_so_far), _accumulate(correct, correct_so_far)
            area += np.einsum("ij,ij->j", found, np.divide(correct, judged, out=correct))
        members = self._stratum.members
        n_reachable = weights @ np.bincount(members.group, members.n_reachable).astype(weights.dtype)
        return np.asarray(area[n_reachable > 0] / n_reachable[n_reachable > 0])

    def _by_step(self, kind: NDArray[np.bool_], by_group: Reals) -> Iterator[Reals]:
        """The weighted number of one kind of call that each step adds, some steps at a time."""
        from scipy.sparse import csr_array

        calls = np.flatnonzero(kind)
        group = self._stratum.group[self._stratum.call_position[::-1][calls]]
        edges = np.append(0, np.searchsorted(calls, self._n_kept))
        for first in range(0, len(self.merits), STEPS_AT_ONCE):
            own = edges[first : first + STEPS_AT_ONCE + 1]
            cells = np.ones(own[-1] - own[0], by_group.dtype), group[own[0] : own[-1]].copy(), own - own[0]
            counts = csr_array(cells, (len(own) - 1, len(by_group)))
            counts.sum_duplicates()
            yield counts @ by_group


def _accumulate(steps: Reals, so_far: Reals) -> Reals:
    """Sums down the rows, in place, and gives the last. Row by row is several times as fast as cumsum."""
    for step in steps:
        so_far = np.add(step, so_far, out=step)
    return so_far.copy()
