"""Each metric's formula with a stratum's numbers filled in, and what each protein adds to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmark_assets.tracks.proteins.scores.curve import Curve, Integers, Reals
from benchmark_assets.tracks.proteins.scores.metrics import correct_ious
from benchmark_assets.tracks.proteins.scores.pooled_curve import PooledCurve
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

STEPS_SHOWN = 3


@dataclass(frozen=True)
class Workings:
    formula: Sequence[str]
    by_protein: Mapping[str, Any] = field(default_factory=dict)  # Columns, with a row per protein of the stratum.
    contribution: Reals = field(default_factory=lambda: np.zeros(0))  # NaN for a protein that plays no part.


def _curve(stratum: Stratum, curve: Curve, calls: str, truths: str) -> Workings:
    if (best := curve.best) is None:
        return Workings([f"The stratum's {len(curve.n_true):,} proteins have no {calls}, so Fmax is 0 at no cutoff."])
    kept, correct = curve.kept[:, best], curve.correct[:, best]
    precisions, recalls = curve.protein_precision[:, best], curve.protein_recall[:, best]
    precision, recall = curve.precision[best], curve.recall[best]
    cutoff = f"{'>=' if stratum.search.direction > 0 else '<='} {curve.cutoffs[best] * stratum.search.direction + 0:g}"
    formula = [
        f"The quantiles of the scores of {curve.kept[:, 0].sum():,} {calls} give {len(curve.cutoffs)} cutoffs.",
        f"F is highest at score {cutoff}, which keeps {kept.sum():,} {calls}; {correct.sum():,} are correct.",
        f"P = sum of (correct / kept {calls}) / proteins that have one kept"
        f" = {precisions.sum():.6f} / {np.count_nonzero(kept):,} = {precision:.6f}",
        f"R = sum of (found / true {truths}) / proteins = {recalls.sum():.6f} / {len(kept):,} = {recall:.6f}",
        f"Fmax = 2PR / (P + R) = 2 x {precision:.6f} x {recall:.6f} / ({precision:.6f} + {recall:.6f})"
        f" = {curve.fmax:.6f}",
    ]
    by_protein = {
        "true": curve.n_true,
        "kept": kept,
        "correct": correct,
        "precision": np.where(kept > 0, precisions, np.nan),
        "recall": recalls,
    }
    return Workings(formula, by_protein, precisions + recalls)


def _fmax(stratum: Stratum) -> Workings:
    return _curve(stratum, stratum.curve, "calls", "annotations")


def _family_fmax(stratum: Stratum) -> Workings:
    return _curve(stratum, stratum.family_curve, "(protein, family) pairs", "pairs")


def _auprc(stratum: Stratum) -> Workings:
    if not (n_reachable := len(stratum.reachable)):
        return Workings([f"None of the {len(stratum.annotations):,} annotations is reachable, so recall is 0 / 0."])
    curve = PooledCurve(stratum)
    judged, correct = curve.judged.cumsum(), curve.correct.cumsum()
    steps = [
        f"score {merit * stratum.search.direction + 0:g}: R rises by {found} / {n_reachable:,} at P = {right:,} / {n:,}"
        for merit, found, right, n in zip(curve.merits, curve.found, correct, judged, strict=True)
    ]
    if len(steps) > 2 * STEPS_SHOWN + 1:
        steps[STEPS_SHOWN:-STEPS_SHOWN] = [f"... {len(steps) - 2 * STEPS_SHOWN:,} more steps"]
    formula = [
        "AUPRC = sum over scores, best first, of (rise in R) x P; P = correct / judged calls, R = found / reachable.",
        f"{stratum.calls.is_judged.sum():,} of {len(stratum.calls):,} calls are judged, in {len(judged):,} steps:",
        *(f"  {step}" for step in steps),
        f"AUPRC = {curve.area * n_reachable:.6f} / {n_reachable:,} = {curve.area:.6f}",
    ]
    is_reachable = stratum.search.truth.is_reachable[stratum.found]
    step = np.searchsorted(-curve.merits, -stratum.calls.merit[stratum.is_correct][is_reachable])
    area = _per_protein(stratum, stratum.found[is_reachable], (correct / judged)[step] / n_reachable)
    counts = _counts(stratum)
    return Workings(formula, counts | {"area": area}, np.where(counts["reachable"] > 0, area, np.nan))


def _median_iou(stratum: Stratum) -> Workings:
    ious = correct_ious(stratum)
    formula = [f"Of {len(stratum.found):,} correct calls, {len(ious):,} match an annotation longer than one residue."]
    if not len(ious):
        return Workings(formula)
    low, high = ious[(len(ious) - 1) // 2], ious[len(ious) // 2]
    formula += [
        f"IoU = shared residues / residues in either. Theirs run from {ious[0]:.6f} to {ious[-1]:.6f}.",
        f"Median = ({low:.6f} + {high:.6f}) / 2 = {np.median(ious):.6f}",
    ]
    found = stratum.found[~np.isnan(stratum.search.iou[stratum.found])]
    n_found = _per_protein(stratum, found)
    mean = _per_protein(stratum, found, stratum.search.iou[found]) / np.where(n_found > 0, n_found, np.nan)
    return Workings(formula, {"true": stratum.n_true, "correct": n_found, "mean_iou": mean}, mean)


def _recall_reachable(stratum: Stratum) -> Workings:
    found = _per_protein(stratum, stratum.found[stratum.search.truth.is_reachable[stratum.found]])
    counts = _counts(stratum)
    formula = (
        f"With every call kept, reachable annotations found / reachable = {found.sum():,} / {len(stratum.reachable):,}"
    )
    return Workings([formula], counts | {"found": found}, np.where(counts["reachable"] > 0, found, np.nan))


def _count(column: str, what: str) -> Callable[[Stratum], Workings]:
    def workings(stratum: Stratum) -> Workings:
        counts = _counts(stratum)
        formula = f"The sum over the stratum's {len(stratum.proteins):,} proteins of {what} = {counts[column].sum():,}"
        return Workings([formula], counts, counts[column].astype(float))

    return workings


def _counts(stratum: Stratum) -> dict[str, Any]:
    return {
        "true": stratum.n_true,
        "reachable": _per_protein(stratum, stratum.reachable),
        "calls": np.bincount(stratum.position(stratum.calls.protein), minlength=len(stratum.proteins)),
        "correct": _per_protein(stratum, stratum.found),
    }


def _per_protein(stratum: Stratum, annotations: Integers, weights: Reals | None = None) -> Any:
    return np.bincount(stratum.position(stratum.search.truth.protein[annotations]), weights, len(stratum.proteins))


WORKINGS: dict[str, Callable[[Stratum], Workings]] = {
    **dict.fromkeys(("fmax", "fmax_precision", "fmax_recall", "fmax_cutoff"), _fmax),
    "auprc": _auprc,
    "median_iou": _median_iou,
    "n_true": _count("true", "their annotations in it"),
    "n_reachable": _count("reachable", "their reachable annotations in it"),
    "n_calls": _count("calls", "their calls, less those that found another stratum's annotation"),
    "n_correct": _count("correct", "their calls that are matched to an annotation in it"),
    "recall_reachable": _recall_reachable,
    "family_fmax": _family_fmax,
}
