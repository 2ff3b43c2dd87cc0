"""The pooled precision-recall curve of a stratum's judged calls, whose area is AUPRC."""

from collections.abc import Iterator

import numpy as np

from benchmark_assets.engine.codes import starts_run
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.tracks.proteins.scores.curve import steps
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
        n_kept = len(calls) - calls.merit.searchsorted(self.merits)
        # Of the calls from the best down: which are judged, which correct, and which found a reachable annotation.
        self._kinds = [kind[::-1].nonzero()[0] for kind in (calls.is_judged, stratum.is_correct, is_found)]
        self._so_far = [kind.searchsorted(n_kept) for kind in self._kinds]
        self.judged_so_far, self.correct_so_far, found_so_far = self._so_far
        self.found = steps(found_so_far)

    @property
    def area(self) -> float:
        return float((self.found * (self.correct_so_far / self.judged_so_far)).sum() / len(self._stratum.reachable))

    def weighted_area(self, weights: Reals) -> Reals:
        """The area for each row of weights on the proteins' groups, leaving out rows with nothing reachable."""
        by_group = np.ascontiguousarray(weights.T)
        area = np.zeros(len(weights))
        # The judged and the correct calls. Not quite 0, so that a resample with no judged call has a precision of 0.
        so_far = np.array([[1e-30], [0]], weights.dtype)
        for added in self._by_step(by_group):
            so_far = _accumulate(added[:, :2], so_far)
            judged, correct, found = added.swapaxes(0, 1)
            area += np.einsum("ij,ij->j", found, np.divide(correct, judged, out=correct))
        members = self._stratum.members
        n_reachable = weights @ np.bincount(members.group, members.n_reachable).astype(weights.dtype)
        return np.asarray(area[n_reachable > 0] / n_reachable[n_reachable > 0])

    def _by_step(self, by_group: Reals) -> Iterator[Reals]:
        """The weighted number of each kind of call that each step adds, some steps at a time."""
        from scipy.sparse import csr_array

        group, n_kinds = self._stratum.group[self._stratum.call_position[::-1]], len(self._kinds)
        rows = [np.arange(at, n_kinds * len(ends), n_kinds).repeat(steps(ends)) for at, ends in enumerate(self._so_far)]
        columns = [group[kind[: len(own)]] for kind, own in zip(self._kinds, rows, strict=True)]
        cells = np.concatenate(rows), np.concatenate(columns)
        counts = csr_array((np.ones(len(cells[0]), by_group.dtype), cells), (n_kinds * len(self.merits), len(by_group)))
        for first in range(0, len(self.merits), STEPS_AT_ONCE):
            own = counts[n_kinds * first : n_kinds * (first + STEPS_AT_ONCE)]
            yield (own @ by_group).reshape(-1, n_kinds, by_group.shape[1])


def _accumulate(rows: Reals, so_far: Reals) -> Reals:
    """Sums down the rows, in place, and gives the last. Row by row is several times as fast as cumsum."""
    for row in rows:
        so_far = np.add(row, so_far, out=row)
    return so_far.copy()
