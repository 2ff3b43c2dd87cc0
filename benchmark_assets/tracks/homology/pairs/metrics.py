"""The metrics of pairs. The results, `explain` and the site are all made from these records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmark_assets.statistics import resampling
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.homology.pairs.sensitivity import Stratum
from benchmark_assets.tracks.homology.pairs.truth import Level

NONE_ASKED = "no query is asked"
NONE_POSSIBLE = "no pair is possible"
LOWER_BOUND = "a lower bound: the hits end before that many errors"


@dataclass(frozen=True)
class Measurement:
    value: float | None
    workings: str
    note: str | None = None
    by_query: Reals | None = None  # Where the value is their mean. It then has an interval.


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    definition: str
    measure: Callable[[Stratum], Measurement]
    applies: Callable[[Level], bool] = lambda level: True

    def row(self, stratum: Stratum, bootstrap: Bootstrap) -> dict[str, Any]:
        measured, groups = self.measure(stratum), stratum.scope.groups
        row = {"metric": self.name, "value": measured.value, "note": measured.note}
        if measured.value is None or measured.by_query is None:
            return row
        if note := resampling.too_few_groups(groups.count):
            return row | {"note": note}
        replicates = groups.means(measured.by_query, groups.weights(bootstrap))
        low, high = resampling.interval(measured.value, replicates, groups.effective, is_maximum=False)
        return row | {"ci_low": low, "ci_high": high}


def _to_first_false(stratum: Stratum, extra: int = 0) -> Measurement:
    if not len(each := stratum.sensitivities(extra)):
        return Measurement(None, "No query is asked, so there is nothing to average.", NONE_ASKED)
    workings = f"sum of the queries' sensitivities / asked queries = {each.sum():.6f} / {len(each)} = {each.mean():.6f}"
    return Measurement(float(each.mean()), workings, by_query=each)


def _at_errors(per_query: float, stratum: Stratum) -> Measurement:
    scope = stratum.scope
    if not scope.n_possible:
        return Measurement(None, "No pair is possible, so there is nothing to find.", NONE_POSSIBLE)
    kept = stratum.at_errors([per_query])
    value = int(kept.n_true[0]) / scope.n_possible
    workings = (
        f"{scope.n_members} queries allow {kept.n_allowed[0]} false pairs: "
        f"true pairs kept / possible pairs = {kept.n_true[0]} / {scope.n_possible} = {value:.6f}"
    )
    return Measurement(value, workings, LOWER_BOUND if kept.is_lower_bound[0] else None)


TO_FIRST_FALSE = Metric(
    "sensitivity_to_first_fp",
    "Sensitivity to the first false positive",
    "For each asked query, the share of its possible pairs that score strictly better than its best false pair. "
    "These are averaged, and a query with no hit counts as 0.",
    _to_first_false,
)
ON_FOLDSEEKS_SCALE = Metric(
    "sensitivity_to_first_fp_foldseek",
    "Sensitivity on Foldseek's scale",
    "The sensitivity to the first false positive, with one added to each query's possible pairs at the levels "
    "superfamily and fold, as Foldseek's benchmark script does. Published tables are on this scale.",
    lambda stratum: _to_first_false(stratum, stratum.scope.level.foldseek_extra or 0),
    lambda level: level.foldseek_extra is not None,
)
AT_ERRORS = {
    rate: Metric(
        f"sensitivity_at_{rate}_epq",
        f"Sensitivity at {rate} error{'s' * (rate != 1)} per query",
        "The pairs of all queries, asked or not, are pooled. It is the share of the possible pairs that is kept by the "
        f"most lenient cutoff with at most {rate} false pair{'s' * (rate != 1)} per query. Equal scores stay together.",
        partial(_at_errors, rate),
    )
    for rate in (0.1, 1, 10)
}
N_QUERIES = Metric(
    "n_queries",
    "Asked queries",
    "The queries that have a possible pair. For SCOP's family, superfamily and fold, those that have one at all three.",
    lambda stratum: Measurement(n := len(stratum.scope.asked), f"{n} of {stratum.scope.n_members} queries are asked"),
)
N_POSSIBLE = Metric(
    "n_possible",
    "Possible pairs",
    "The true pairs of all queries, asked or not, whether or not the tool reported them.",
    lambda stratum: Measurement(
        n := stratum.scope.n_possible, f"{stratum.scope.n_members} queries have {n} true pairs"
    ),
)
METRICS = {
    metric.name: metric for metric in (TO_FIRST_FALSE, ON_FOLDSEEKS_SCALE, *AT_ERRORS.values(), N_QUERIES, N_POSSIBLE)
}
