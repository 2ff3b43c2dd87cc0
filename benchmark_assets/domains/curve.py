"""The protein-centric precision-recall curve, whose best point is Fmax."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Reals = NDArray[np.float64]

N_QUANTILES = 100
# Values of F that are equal as fractions can differ in their last bits.
TIE_TOLERANCE = 1e-12


def ratio(numerator: Any, denominator: Any) -> Reals:
    """0 where the denominator is."""
    zeros = np.zeros(np.broadcast(numerator, denominator).shape)
    return np.asarray(np.divide(numerator, denominator, out=zeros, where=denominator != 0))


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
        cell = protein.astype(np.int64) * n_cutoffs + np.repeat(np.arange(n_cutoffs), calls_per_cutoff)
        self.kept, self.correct = (
            np.bincount(cells, minlength=len(n_true) * n_cutoffs).reshape(len(n_true), -1)[:, ::-1].cumsum(1)[:, ::-1]
            for cells in (cell, cell[is_correct])
        )
        self.protein_precision = ratio(self.correct, self.kept)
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

    def weighted_fmax(self, group: Integers, weights: Reals) -> Reals:
        """Fmax, over the same cutoffs, for each row of weights on the proteins' groups."""
        order = np.argsort(group, kind="stable")
        sizes = np.bincount(group)
        precision, has_call, recall = (
            weights @ np.add.reduceat(matrix[order], np.cumsum(sizes) - sizes, dtype=float)
            for matrix in (self.protein_precision, self.kept > 0, self.protein_recall)
        )
        f = harmonic_mean(ratio(precision, has_call), recall / (weights @ sizes)[:, None])
        return np.asarray(f.max(1, initial=0))
