"""Each metric's formula with a stratum's numbers filled in, and what each protein adds to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.proteins.scores.curve import Curve, best_possible_f, share
from benchmark_assets.tracks.proteins.scores.pooled_curve import PooledCurve
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

STEPS_SHOWN = 3


@dataclass(frozen=True)
class Workings:
    formula: Sequence[str]
    by_protein: Mapping[str, Any] = field(default_factory=dict)  # Columns, with a row per protein of the stratum.
    contribution: Reals = field(default_factory=lambda: np.zeros(0))  # NaN for a protein that plays no part.


def of_fmax(stratum: Stratum) -> Workings:
    return _of_best_point(stratum, stratum.curve, "calls", "annotations")


def of_family_fmax(stratum: Stratum) -> Workings:
    return _of_best_point(stratum, stratum.family_curve, "(protein, family) pairs", "pairs")


def of_own_cutoff(stratum: Stratum) -> Workings:
    return _of_point(stratum, stratum.cutoff_curve, 0, ["The study's cutoff is"], "calls", "annotations", "F")


def of_ceiling(stratum: Stratum) -> Workings:
    shares = stratum.members.n_reachable / stratum.n_true
    recall = shares.mean()
    formula = [
        "A tool that finds every reachable annotation, and nothing else, has P = 1.",
        f"R = sum of (reachable / true annotations) / proteins = {shares.sum():.6f} / {len(shares):,} = {recall:.6f}",
        f"Ceiling = 2R / (1 + R) = {best_possible_f(recall):.6f}",
    ]
    return Workings(formula, {"true": stratum.n_true, "reachable": stratum.members.n_reachable}, shares)


def _of_best_point(stratum: Stratum, curve: Curve, calls: str, truths: str) -> Workings:
    if curve.best is None:
        return Workings([f"The stratum's {len(curve.n_true):,} proteins have no {calls}, so Fmax is 0 at no cutoff."])
    quantiles = f"The quantiles of the scores of {curve.n_kept[0]:,} {calls} give {len(curve.cutoffs)} cutoffs."
    return _of_point(stratum, curve, curve.best, [quantiles, "F is highest at"], calls, truths, "Fmax")


def _of_point(stratum: Stratum, curve: Curve, at: int, opening: list[str], calls: str, truths: str, f: str) -> Workings:
    kept, correct = curve.by_protein(at)
    precisions, recalls = share(correct, kept), correct / curve.n_true
    precision, recall = curve.precision[at], curve.recall[at]
    cutoff = f"{'>=' if stratum.search.direction > 0 else '<='} {curve.cutoffs[at] * stratum.search.direction + 0:g}"
    formula = [
        *opening[:-1],
        f"{opening[-1]} score {cutoff}, which keeps {kept.sum():,} {calls}; {correct.sum():,} are correct.",
        f"P = sum of (correct / kept {calls}) / proteins that have one kept"
        f" = {precisions.sum():.6f} / {np.count_nonzero(kept):,} = {precision:.6f}",
        f"R = sum of (found / true {truths}) / proteins = {recalls.sum():.6f} / {len(kept):,} = {recall:.6f}",
        f"{f} = 2PR / (P + R) = 2 x {precision:.6f} x {recall:.6f} / ({precision:.6f} + {recall:.6f})"
        f" = {curve.f[at]:.6f}",
    ]
    by_protein = {
        "true": curve.n_true,
        "kept": kept,
        "correct": correct,
        "precision": np.where(kept > 0, precisions, np.nan),
        "recall": recalls,
    }
    return Workings(formula, by_protein, precisions + recalls)


def of_auprc(stratum: Stratum) -> Workings:
    if not (n_reachable := len(stratum.reachable)):
        return Workings([f"None of the {len(stratum.annotations):,} annotations is reachable, so recall is 0 / 0."])
    curve = PooledCurve(stratum)
    judged, correct = curve.judged_so_far, curve.correct_so_far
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


def of_median_iou(stratum: Stratum) -> Workings:
    ious = stratum.correct_ious()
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


def of_recall_reachable(stratum: Stratum) -> Workings:
    found = _per_protein(stratum, stratum.found[stratum.search.truth.is_reachable[stratum.found]])
    counts = _counts(stratum)
    formula = (
        f"With every call kept, reachable annotations found / reachable = {found.sum():,} / {len(stratum.reachable):,}"
    )
    return Workings([formula], counts | {"found": found}, np.where(counts["reachable"] > 0, found, np.nan))


def of_count(column: str, what: str) -> Callable[[Stratum], Workings]:
    def workings(stratum: Stratum) -> Workings:
        counts = _counts(stratum)
        formula = f"The sum over the stratum's {len(stratum.proteins):,} proteins of {what} = {counts[column].sum():,}"
        return Workings([formula], counts, counts[column].astype(float))

    return workings


def _counts(stratum: Stratum) -> dict[str, Any]:
    return {
        "true": stratum.n_true,
        "reachable": stratum.members.n_reachable,
        "calls": np.bincount(stratum.call_position, minlength=len(stratum.proteins)),
        "correct": _per_protein(stratum, stratum.found),
    }


def _per_protein(stratum: Stratum, annotations: Integers, weights: Reals | None = None) -> Any:
    return np.bincount(stratum.position(stratum.search.truth.protein[annotations]), weights, len(stratum.proteins))
