"""The protein-centric precision-recall curve, whose best point is Fmax."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Reals = NDArray[np.floating[Any]]

N_QUANTILES = 100
# Values of F that are equal as fractions can differ in their last bits.
TIE_TOLERANCE = 1e-12


def ratio(numerator: Any, denominator: Any) -> Reals:
    """0 where the denominator is."""
    return np.asarray(numerator / np.where(denominator, denominator, np.inf))


def share(part: Any, count: Any) -> Reals:
    """The same, and quicker, for a part of a count."""
    return np.asarray(part / np.maximum(count, 1))


def harmonic_mean(precision: Reals, recall: Reals) -> Reals:
    return ratio(2 * precision * recall, precision + recall)


class Curve:
    """Matrices have a row per protein and a column per cutoff. Calls come in ascending order of merit."""

    def __init__(self, merit: Reals, protein: Integers, is_correct: NDArray[np.bool_], n_true: Integers) -> None:
        ranks = -(-np.arange(N_QUANTILES + 1) * (len(merit) - 1) // N_QUANTILES)
        self.cutoffs = np.unique(merit[ranks]) if len(merit) else merit
        self.n_true = n_true
        n_cutoffs = len(self.cutoffs)
        calls_per_cutoff = np.diff(np.searchsorted(merit, self.cutoffs), append=len(merit))
        cell = np.repeat(np.arange(n_cutoffs), calls_per_cutoff)
        cell += protein * np.int64(n_cutoffs)
        self.kept, self.correct = (
            np.bincount(cells, minlength=len(n_true) * n_cutoffs).reshape(len(n_true), -1)[:, ::-1].cumsum(1)[:, ::-1]
            for cells in (cell, cell[is_correct])
        )
        self.protein_precision = share(self.correct, self.kept)
        self.protein_recall = self.correct / n_true[:, None]
        self.precision = self.protein_precision.sum(0) / (self.kept > 0).sum(0)
        self.recall = self.protein_recall.mean(0)
        self.f = harmonic_mean(self.precision, self.recall)

    @cached_property
    def best(self) -> int | None:
        """The lowest of the cutoffs with the highest F. None when there are no calls."""
        return int(np.argmax(self.f >= self.f.max() - TIE_TOLERANCE)) if len(self.f) else None

    @property
    def fmax(self) -> float:
        return 0.0 if self.best is None else float(self.f[self.best])


class GroupedCurve:
    """A curve summed over each group of proteins, to be weighted in many ways."""

    def __init__(self, curve: Curve, group: Integers) -> None:
        from scipy.sparse import csc_array

        # Raising the cutoff past wrong calls alone never lowers F, so only the other cutoffs can be best.
        can_be_best = np.flatnonzero(np.diff(curve.correct.sum(0), append=0))
        matrices = curve.protein_precision, curve.kept > 0, curve.protein_recall
        members = csc_array((np.ones(len(group)), group, np.arange(len(group) + 1)))
        self._sums = np.hstack([(members @ matrix).take(can_be_best, axis=1) for matrix in matrices])
        self._sizes = np.bincount(group)

    def fmax(self, weights: Reals) -> Reals:
        """Fmax, over the curve's own cutoffs, for each row of weights on the groups."""
        precision, has_call, recall = np.split(self._sums.T.astype(weights.dtype) @ weights.T, 3)
        n_proteins = weights @ self._sizes.astype(weights.dtype)
        return np.asarray(harmonic_mean(share(precision, has_call), recall / n_proteins).max(0, initial=0), float)
