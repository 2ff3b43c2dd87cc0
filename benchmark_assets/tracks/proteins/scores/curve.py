"""The protein-centric precision-recall curve, whose best point is Fmax."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.engine.codes import starts_run
from benchmark_assets.statistics.ranking import TIE_TOLERANCE
from benchmark_assets.statistics.resampling import Integers, Reals

N_QUANTILES = 100
# Sums of steps are rounded to this, so that thirds add up to exactly 1.
DECIMALS = 14
# Cutoffs whose F cannot reach this share of Fmax are looked at only in the resamples where they might win.
LIKELY_SHARE = 0.9
_QUANTILES = np.arange(N_QUANTILES + 1)


def share(part: Any, count: Any) -> Reals:
    """A part of a count, as a fraction. It is 0 where the count is."""
    return np.asarray(part / np.maximum(count, 1))


def harmonic_mean(precision: Reals, recall: Reals) -> Reals:
    return np.asarray(2 * precision * recall / np.maximum(precision + recall, 1e-30))


def best_possible_f(recall: Any) -> Any:
    """F at this recall with no wrong call."""
    return 2 * recall / (1 + recall)


class Curve:
    """Arrays have an entry per cutoff, the most lenient first. Calls come in ascending order of merit.

    It is summed from events: each is one protein gaining calls as the cutoff falls to one value.
    """

    def __init__(
        self,
        merit: Reals,
        protein: Integers,
        is_correct: NDArray[np.bool_],
        n_true: Integers,
        cutoff: float | None = None,
    ) -> None:
        """The cutoffs are the quantiles of the merits, or else the one that is given."""
        self.n_true = n_true
        self.cutoffs = _quantiles(merit) if cutoff is None else np.array([cutoff])
        first_kept = merit.searchsorted(self.cutoffs)
        self.n_kept = len(merit) - first_kept
        # A call sorts by its protein, then by how late it is kept (7 bits), and its last bit says if it is correct.
        lateness = np.arange(2 * len(self.cutoffs) - 2, -1, -2, dtype=np.uint32)
        calls = lateness.repeat(steps(self.n_kept[::-1])[::-1])
        kept = slice(len(merit) - len(calls), None)
        calls += protein[kept].astype(np.uint32) << 8
        calls += is_correct[kept]
        calls.sort()
        events = calls >> 1
        (last,) = starts_run(events[::-1])[::-1].nonzero()
        events = events[last].astype(np.intp)
        self.event_protein, self.event_lateness = events >> 7, events & 127
        is_first = starts_run(self.event_protein)
        n_kept, n_correct = last + 1, (calls & 1).cumsum(dtype=np.int32)[last]
        self._new_kept, self.new_correct = steps(n_kept), steps(n_correct)
        precision = _own(n_correct, self.new_correct, is_first) / _own(n_kept, self._new_kept, is_first)
        # What each event adds to the sum of precisions, to the proteins with a call, and to the sum of recalls.
        self.event_gains = (
            np.where(is_first, precision, steps(precision)),
            is_first,
            self.new_correct / n_true[self.event_protein],
        )
        precisions, with_call, recalls = map(self._total, self.event_gains)
        self.precision, self.recall, self.f = _points(precisions, with_call, recalls, len(n_true))
        # The lowest of the cutoffs with the highest F. None when there are no calls.
        self.best = int((self.f >= self.f.max() - TIE_TOLERANCE).argmax()) if len(self.f) else None

    @property
    def fmax(self) -> float:
        return 0.0 if self.best is None else float(self.f[self.best])

    def fmax_of_halves(self, is_second: NDArray[np.bool_]) -> list[float]:
        """Fmax, over these cutoffs, of the proteins that are not in the second half, and of those that are."""
        n = len(self.cutoffs)
        cell = self.event_lateness + n * is_second[self.event_protein]
        sums = np.array([np.bincount(cell, gains, 2 * n) for gains in self.event_gains])
        precisions, with_call, recalls = sums.reshape(3, 2, n).cumsum(2)
        *_, f = _points(precisions, with_call, recalls, np.bincount(is_second, minlength=2)[:, None])
        return list(f.max(1, initial=0).tolist())

    def by_protein(self, at: int) -> tuple[Integers, Integers]:
        """Each protein's kept calls and correct calls at one cutoff."""
        is_past = self.event_lateness < len(self.cutoffs) - at
        kept, correct = (
            np.bincount(self.event_protein[is_past], new[is_past], len(self.n_true)).astype(int)
            for new in (self._new_kept, self.new_correct)
        )
        return kept, correct

    def _total(self, gains: NDArray[Any]) -> Reals:
        return np.bincount(self.event_lateness, gains, len(self.cutoffs)).cumsum()[::-1]


class GroupedCurve:
    """A curve summed over each group of proteins, to be weighted in many ways."""

    def __init__(self, curve: Curve, group: Integers) -> None:
        self._curve, self._sizes = curve, np.bincount(group)
        self._event_group = group[curve.event_protein]
        # Lowering the cutoff past wrong calls alone never raises F, so only the other cutoffs can be best.
        self._candidates = np.bincount(curve.event_lateness, curve.new_correct).nonzero()[0]
        is_likely = best_possible_f(curve.recall[::-1][self._candidates]) >= LIKELY_SHARE * curve.fmax
        self._n_likely = int(np.count_nonzero(is_likely))

    def fmax(self, weights: Reals) -> Reals:
        """Fmax, over the curve's own cutoffs, for each row of weights on the groups.

        Recall only falls at stricter cutoffs, so a row is settled once its recall could no longer beat its best F.
        """
        best, rows = np.zeros(len(weights)), np.arange(len(weights))
        end, n = len(self._candidates), self._n_likely + 1
        while end > 0 and len(rows):
            open_weights = weights if len(rows) == len(weights) else weights[rows]
            f, recall = self._best(self._candidates[max(0, end - n) : end], open_weights)
            best[rows] = f = np.fmax(best[rows], f)
            rows, end, n = rows[best_possible_f(recall) > f], end - n, 2 * n
        return best

    def _best(self, latenesses: Integers, weights: Reals) -> tuple[Reals, Reals]:
        """The highest F at these cutoffs, or NaN with no call, and the recall at the strictest."""
        curve, by_group, n = self._curve, weights.T, len(latenesses)
        step = latenesses.searchsorted(curve.event_lateness)
        # All these cutoffs share the events before them. The others touch few groups, whose weights alone are needed.
        is_early, late = step == 0, ((step > 0) & (step < n)).nonzero()[0]
        early = [np.bincount(self._event_group, gains * is_early, len(by_group)) for gains in curve.event_gains]
        at_first = np.array([*early, self._sizes], weights.dtype) @ by_group
        late_group = self._event_group[late]
        (touched,) = np.bincount(late_group).nonzero()
        cell = step[late] * len(touched) + touched.searchsorted(late_group)
        added = np.array(
            [np.bincount(cell, gains[late], n * len(touched)) for gains in curve.event_gains], weights.dtype
        )
        sums = _lower_triangle(n, weights.dtype) @ added.reshape(3, n, len(touched))
        totals = (sums.reshape(3 * n, len(touched)) @ by_group[touched]).reshape(3, n, len(weights))
        totals += at_first[:3, None]
        (precisions, with_call, recalls), n_proteins = totals, at_first[3]
        with np.errstate(divide="ignore", invalid="ignore"):
            # F = 2 / (1 / P + 1 / R)
            inverse = np.divide(with_call, precisions, out=with_call)
            inverse += np.divide(n_proteins, recalls, out=precisions)
            return 2 / np.fmin.reduce(inverse), recalls[0] / n_proteins


@cache
def _lower_triangle(n: int, dtype: Any) -> Reals:
    """A product with it sums down the rows, several times as fast as cumsum."""
    return np.tri(n, dtype=dtype)


def _quantiles(merit: Reals) -> Reals:
    if not len(merit):
        return merit
    values = merit[(_QUANTILES * (len(merit) - 1) + (N_QUANTILES - 1)) // N_QUANTILES]
    return np.asarray(values[starts_run(values)])


def steps(totals: NDArray[Any]) -> NDArray[Any]:
    """The reverse of a cumulative sum."""
    added = totals.copy()
    added[1:] -= totals[:-1]
    return added


def _own(totals: Integers, counts: Integers, starts_anew: NDArray[np.bool_]) -> Integers:
    """From a running total of the counts, one that starts anew with each protein."""
    return np.asarray(totals - np.maximum.accumulate((totals - counts) * starts_anew))


def _points(precisions: Reals, with_call: Reals, recalls: Reals, n_proteins: Any) -> tuple[Reals, Reals, Reals]:
    """Precision, recall and F, from sums over the proteins."""
    precision, recall = _fraction(np.array([share(precisions, with_call), share(recalls, n_proteins)]))
    return precision, recall, harmonic_mean(precision, recall)


def _fraction(values: Reals) -> Reals:
    return np.asarray(np.minimum(np.abs(np.rint(values * 10.0**DECIMALS)) / 10.0**DECIMALS, 1))
