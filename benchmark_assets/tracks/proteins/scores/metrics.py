"""The metrics of a stratum. Each is one record, from which the results, `explain` and the site are made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.tracks.proteins.scores import workings
from benchmark_assets.tracks.proteins.scores.curve import GroupedCurve, best_possible_f
from benchmark_assets.tracks.proteins.scores.judged import Scoring
from benchmark_assets.tracks.proteins.scores.pooled_curve import PooledCurve
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.workings import Workings

_NOTHING_REACHABLE = "no annotation is reachable"


@dataclass(slots=True)
class Value:
    value: float | None
    note: str | None = None
    # The value under each row of weights on the protein groups, for a metric that has an interval.
    weighted: Callable[[Reals], Reals] | None = None
    is_maximum: bool = False


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    meaning: str
    measure: Callable[[Stratum], Value]
    workings: Callable[[Stratum], Workings]
    kind: Literal["fraction", "count", "score"] = "fraction"
    formula: str | None = None  # In terms of other metrics, for the site to fill in.
    applies: Callable[[Scoring], bool] = lambda scoring: True


def _fmax(stratum: Stratum) -> Value:
    # The sums by group are only made if an interval is asked for.
    return Value(stratum.curve.fmax, weighted=lambda weights: stratum.grouped_curve.fmax(weights), is_maximum=True)


def _at_fmax(stratum: Stratum, values: Reals, sign: int = 1) -> Value:
    best = stratum.curve.best
    return Value(None, "no calls") if best is None else Value(float(values[best]) * sign + 0.0)


def _auprc(stratum: Stratum) -> Value:
    if not len(stratum.reachable):
        return Value(None, _NOTHING_REACHABLE)
    curve = PooledCurve(stratum)
    return Value(curve.area, weighted=curve.weighted_area if stratum.axis == "all" else None)


def _median_iou(stratum: Stratum) -> Value:
    if n := len(ious := stratum.correct_ious()):
        return Value(float(ious[(n - 1) // 2] + ious[n // 2]) / 2)
    return Value(None, "correct calls only on single residues" if len(stratum.found) else "no correct calls")


def _recall_reachable(stratum: Stratum) -> Value:
    if not len(stratum.reachable):
        return Value(None, _NOTHING_REACHABLE)
    return Value(int(stratum.search.truth.is_reachable[stratum.found].sum()) / len(stratum.reachable))


def _precision_at_cutoff(stratum: Stratum) -> Value:
    curve = stratum.cutoff_curve
    return Value(float(curve.precision[0])) if curve.n_kept[0] else Value(None, "no call passes the cutoff")


def _f_at_cutoff(stratum: Stratum) -> Value:
    curve = stratum.cutoff_curve
    return Value(curve.fmax, weighted=lambda weights: GroupedCurve(curve, stratum.group).fmax(weights))


def _has_cutoff(scoring: Scoring) -> bool:
    return scoring.cutoff is not None


_METRICS = (
    Metric(
        "fmax",
        "Fmax",
        "The harmonic mean of precision and recall, at the score cutoff where it is highest.",
        _fmax,
        workings.of_fmax,
        formula="2 × {fmax_precision} × {fmax_recall} / ({fmax_precision} + {fmax_recall})",
    ),
    Metric(
        "fmax_precision",
        "Precision",
        "At Fmax's cutoff, the mean of correct / kept calls over the proteins that have a kept call.",
        lambda stratum: _at_fmax(stratum, stratum.curve.precision),
        workings.of_fmax,
    ),
    Metric(
        "fmax_recall",
        "Recall",
        "At Fmax's cutoff, the mean of found / true annotations over the subset's proteins.",
        lambda stratum: _at_fmax(stratum, stratum.curve.recall),
        workings.of_fmax,
    ),
    Metric(
        "fmax_cutoff",
        "Cutoff",
        "The score, in the tool's own unit, at which F is highest.",
        lambda stratum: _at_fmax(stratum, stratum.curve.cutoffs, stratum.search.direction),
        workings.of_fmax,
        kind="score",
    ),
    Metric(
        "fmax_ceiling",
        "Ceiling",
        "The Fmax of a tool that finds every reachable annotation and nothing else.",
        lambda stratum: Value(float(best_possible_f((stratum.members.n_reachable / stratum.n_true).mean()))),
        workings.of_ceiling,
        applies=lambda scoring: scoring.is_domains,
    ),
    Metric(
        "auprc",
        "AUPRC",
        "The area under the precision-recall curve of all judged calls, with recall over the reachable annotations.",
        _auprc,
        workings.of_auprc,
    ),
    Metric(
        "median_iou",
        "Median IoU",
        "The median overlap of the correct calls with their annotations: shared residues / residues in either.",
        _median_iou,
        workings.of_median_iou,
    ),
    Metric(
        "n_true",
        "Annotations",
        "The true annotations in the subset.",
        lambda stratum: Value(len(stratum.annotations)),
        workings.of_count("true", "their annotations in it"),
        kind="count",
    ),
    Metric(
        "n_reachable",
        "Reachable",
        "The subset's annotations that a hit in this relative could have supplied.",
        lambda stratum: Value(len(stratum.reachable)),
        workings.of_count("reachable", "their reachable annotations in it"),
        kind="count",
    ),
    Metric(
        "n_calls",
        "Calls",
        "The calls on the subset's proteins, less those that found an annotation of another subset.",
        lambda stratum: Value(len(stratum.calls)),
        workings.of_count("calls", "their calls, less those that found another stratum's annotation"),
        kind="count",
    ),
    Metric(
        "n_correct",
        "Correct calls",
        "The calls that are matched to an annotation of the subset.",
        lambda stratum: Value(len(stratum.found)),
        workings.of_count("correct", "their calls that are matched to an annotation in it"),
        kind="count",
    ),
    Metric(
        "recall_reachable",
        "Recall of reachable",
        "The share of the reachable annotations that are found when every call is kept.",
        _recall_reachable,
        workings.of_recall_reachable,
    ),
    Metric(
        "family_fmax",
        "Family Fmax",
        "Fmax over pairs of a protein and a family, wherever on the protein the call lies.",
        lambda stratum: Value(stratum.family_curve.fmax),
        workings.of_family_fmax,
    ),
    Metric(
        "precision_at_cutoff",
        "Precision at cutoff",
        "Precision at the threshold that the study gives for the tool.",
        _precision_at_cutoff,
        workings.of_own_cutoff,
        applies=_has_cutoff,
    ),
    Metric(
        "recall_at_cutoff",
        "Recall at cutoff",
        "Recall at the threshold that the study gives for the tool.",
        lambda stratum: Value(float(stratum.cutoff_curve.recall[0])),
        workings.of_own_cutoff,
        applies=_has_cutoff,
    ),
    Metric(
        "f_at_cutoff",
        "F at cutoff",
        "The harmonic mean of precision and recall at the threshold that the study gives for the tool.",
        _f_at_cutoff,
        workings.of_own_cutoff,
        formula="2 × {precision_at_cutoff} × {recall_at_cutoff} / ({precision_at_cutoff} + {recall_at_cutoff})",
        applies=_has_cutoff,
    ),
)
METRICS = {metric.name: metric for metric in _METRICS}
