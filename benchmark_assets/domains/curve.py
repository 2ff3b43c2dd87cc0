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
        # Raising the cutoff past wrong calls alone never lowers F, so only the others can be best.
        can_be_best = np.flatnonzero(np.diff(self.correct.sum(0), append=0))
        matrices = [matrix[:, can_be_best] for matrix in (self.protein_precision, self.kept > 0, self.protein_recall)]
        by_group = _sums_by(group, weights.shape[1], np.hstack(matrices, dtype=weights.dtype))
        precision, has_call, recall = np.split(by_group.T @ weights.T, 3)
        n_proteins = weights @ np.bincount(group).astype(weights.dtype)
        return np.asarray(harmonic_mean(ratio(precision, has_call), recall / n_proteins).max(0, initial=0), float)


def _sums_by(group: Integers, n_groups: int, rows: Reals) -> Reals:
    from scipy.sparse import csc_array

    members = csc_array((np.ones(len(group), rows.dtype), group, np.arange(len(group) + 1)), (n_groups, len(group)))
    return np.asarray(members @ rows)
