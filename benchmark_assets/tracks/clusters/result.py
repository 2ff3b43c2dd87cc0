"""A `benchmark.json`: its figures by dotted name, the headline among them, and when two can be compared."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

    from benchmark_assets.study.clusters import Clusters

Result = dict[str, Any]

# The truth is incomplete, so an unmatched prediction may be a real cluster.
LOWER_BOUNDS = tuple(
    f"{block}.{name}" for block in ("detection", "reciprocal") for name in ("matched_prediction_frac", "f1")
)
LOWER_BOUND_NOTE = "lower bound: an unmatched prediction is unvalidated, not wrong"
MUST_AGREE = (
    "scope.n_clusters_in_scope",
    "criterion.min_cluster_frac",
    "criterion.min_prediction_frac",
    "reciprocal_frac",
    "scope.min_p_bgc",
    "provenance.scope",
)


@dataclass(frozen=True)
class Metric:
    """A headline figure, as readers meet it."""

    name: str
    title: str
    meaning: str
    part: str | None = None  # The figures that are divided. A median has only what it is taken over.
    whole: str | None = None
    when_nothing: str | None = None  # What it means when `whole` is 0.

    def text(self, value: float) -> str:
        return f"{value:{',.0f' if is_count(self.name) else '.3f'}}"


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "detection.recall",
            "Detection recall",
            "The known clusters in scope that one prediction covers enough of, over all those in scope.",
            "detection.n_recovered",
            "detection.n_clusters",
        ),
        Metric(
            "reciprocal.recall",
            "Reciprocal recall",
            "The known clusters in scope whose overlap with one prediction is enough of both, over all those in scope.",
            "reciprocal.n_recovered",
            "reciprocal.n_clusters",
        ),
        Metric(
            "detection.matched_prediction_frac",
            "Matched prediction fraction",
            "The predictions in scope that match a known cluster, over all those in scope. It is not a precision.",
            "detection.n_matched_predictions",
            "detection.n_predictions",
            "no prediction in scope",
        ),
        Metric(
            "nucleotide.precision",
            "Nucleotide precision",
            "The predicted bases that lie in a known cluster, over all predicted bases in scope.",
            "nucleotide.intersect_bp",
            "nucleotide.predicted_bp",
            "no prediction in scope",
        ),
        Metric(
            "boundary.median_prediction_coverage",
            "Median prediction coverage",
            "The median, over matched predictions, of the largest overlap with one known cluster over the "
            "prediction's length.",
            whole="detection.n_matched_predictions",
            when_nothing="no matched prediction",
        ),
        Metric(
            "boundary.n_clusters_recovered_by_union_only",
            "Splits",
            "The known clusters that several predictions together cover enough of, but no single one does.",
        ),
        Metric("boundary.n_merged_predictions", "Merges", "The predictions that match two or more known clusters."),
    )
}


@dataclass(frozen=True)
class Headline:
    metrics: tuple[str, ...]  # Shown together, with a slash between them.

    @property
    def label(self) -> str:
        return " / ".join(METRICS[name].title for name in self.metrics).capitalize()

    @property
    def is_lower_bound(self) -> bool:
        return self.metrics[0] in LOWER_BOUNDS

    @property
    def title(self) -> str:
        return f"{self.label} (lower bound)" if self.is_lower_bound else self.label

    def text(self, values: Mapping[str, Any]) -> str:
        """Its value among a result's figures, as a table shows it."""
        return " / ".join(METRICS[name].text(values[name]) for name in self.metrics)


def is_count(metric: str) -> bool:
    return ".n_" in metric


HEADLINES = (*(Headline((name,)) for name in METRICS if not is_count(name)), Headline(tuple(filter(is_count, METRICS))))


def fields(result: Result) -> dict[str, Any]:
    """Everything in a result, by dotted name."""
    flat: dict[str, Any] = {}
    for key, value in result.items():
        flat |= {f"{key}.{name}": inner for name, inner in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def figures(result: Result) -> dict[str, float]:
    """The numbers among the fields: the metrics of `cluster_results`."""
    return {name: value for name, value in fields(result).items() if type(value) in (int, float)}


def as_json(result: Result) -> bytes:
    return f"{json.dumps(result, indent=2)}\n".encode()


def recall_caveat(n_unbounded: int | None) -> str | None:
    if not n_unbounded:
        return None
    return f"recall counts only MIBiG loci with bounds: {n_unbounded:,} in all of MIBiG have none and were dropped"


def why_incomparable(results: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """What stands in the way of comparing results, given the `fields` of each by its name."""
    reasons = []
    if inferred := [name for name, values in results.items() if values["scope.source"] != "explicit"]:
        reasons.append(f"scope.source is not explicit in {', '.join(inferred)}, so the tool chose its own clusters")
    for field in MUST_AGREE:
        given = {name: values[field] for name, values in results.items() if values.get(field) is not None}
        if len(set(given.values())) > 1:
            reasons.append(f"{field} differs ({', '.join(f'{value} in {name}' for name, value in given.items())})")
    return reasons


def scope_caveat(scores: pa.Table, section: Clusters) -> str | None:
    """Why the tools in one scope of a study are not comparable, given that scope's rows of `cluster_scores`."""
    results: dict[str, dict[str, Any]] = {}
    for row in scores.select(["tool", "metric", "value"]).to_pylist():
        own = results.setdefault(row["tool"], {"scope.source": "explicit" if section.scopes else "inferred"})
        own[row["metric"]] = int(row["value"]) if is_count(row["metric"]) else row["value"]
    return "; ".join(why_incomparable(results)) or None
