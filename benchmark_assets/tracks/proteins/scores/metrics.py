"""The metrics of a stratum. A new one is a function and a line in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from benchmark_assets.statistics import resampling
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.scores.curve import Reals
from benchmark_assets.tracks.proteins.scores.pooled_curve import PooledCurve
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

_NOTHING_REACHABLE = "no annotation is reachable"


@dataclass(frozen=True)
class Value:
    value: float | None
    note: str | None = None
    # The value under each row of weights on the protein groups, for a metric that has an interval.
    weighted: Callable[[Reals], Reals] | None = None
    is_maximum: bool = False


def fmax(stratum: Stratum) -> Value:
    # The sums by group are only made if an interval is asked for.
    return Value(stratum.curve.fmax, weighted=lambda weights: stratum.grouped_curve.fmax(weights), is_maximum=True)


def _at_fmax(stratum: Stratum, values: Reals) -> Value:
    best = stratum.curve.best
    return Value(None, "no calls") if best is None else Value(float(values[best]) + 0.0)


def auprc(stratum: Stratum) -> Value:
    if not len(stratum.reachable):
        return Value(None, _NOTHING_REACHABLE)
    curve = PooledCurve(stratum)
    return Value(curve.area, weighted=curve.weighted_area if stratum.axis == "all" else None)


def correct_ious(stratum: Stratum) -> Reals:
    ious = stratum.search.iou[stratum.found]
    return np.asarray(np.sort(ious[~np.isnan(ious)]))


def median_iou(stratum: Stratum) -> Value:
    if len(ious := correct_ious(stratum)):
        return Value(float(np.median(ious)))
    return Value(None, "correct calls only on single residues" if len(stratum.found) else "no correct calls")


def recall_reachable(stratum: Stratum) -> Value:
    if not len(stratum.reachable):
        return Value(None, _NOTHING_REACHABLE)
    return Value(int(stratum.search.truth.is_reachable[stratum.found].sum()) / len(stratum.reachable))


METRICS: dict[str, Callable[[Stratum], Value]] = {
    "fmax": fmax,
    "fmax_precision": lambda stratum: _at_fmax(stratum, stratum.curve.precision),
    "fmax_recall": lambda stratum: _at_fmax(stratum, stratum.curve.recall),
    "fmax_cutoff": lambda stratum: _at_fmax(stratum, stratum.curve.cutoffs * stratum.search.direction),
    "auprc": auprc,
    "median_iou": median_iou,
    "n_true": lambda stratum: Value(len(stratum.annotations)),
    "n_reachable": lambda stratum: Value(len(stratum.reachable)),
    "n_calls": lambda stratum: Value(len(stratum.calls)),
    "n_correct": lambda stratum: Value(len(stratum.found)),
    "recall_reachable": recall_reachable,
    "family_fmax": lambda stratum: Value(stratum.family_curve.fmax),
}


def measure(stratum: Stratum, metric: str, bootstrap: Bootstrap) -> dict[str, float | str | None]:
    """A metric's value, interval and note."""
    measured = METRICS[metric](stratum)
    low, high, note = None, None, measured.note
    if measured.weighted and measured.value is not None and not (note := resampling.too_few_groups(stratum.n_groups)):
        replicates = measured.weighted(resampling.resample_weights(bootstrap, stratum.n_groups))
        n_groups = resampling.effective_groups(stratum.group)
        low, high = resampling.interval(measured.value, replicates, n_groups, measured.is_maximum)
    return {"metric": metric, "value": measured.value, "ci_low": low, "ci_high": high, "note": note}
