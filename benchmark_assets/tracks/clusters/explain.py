"""The lineage of a figure of the cluster track, down to its clusters and predictions."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, listed
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.clusters.matching import Matcher
from benchmark_assets.tracks.clusters.outcomes import of_class
from benchmark_assets.tracks.clusters.planning import clusters_of
from benchmark_assets.tracks.clusters.result import figures
from benchmark_assets.tracks.clusters.scoring import score

MAX_LISTED = 1000
_SLICES = {"class": ("cluster_class_recall", "cluster_class"), "min_p_bgc": ("cluster_sweep", "min_p_bgc")}

_MATCH = {
    "detection": "A prediction matches a cluster when they share {criterion.min_cluster_frac} of the cluster "
    "and {criterion.min_prediction_frac} of the prediction.",
    "reciprocal": "A prediction matches a cluster reciprocally when they share {reciprocal_frac} of each.",
}
_RECOVERY = {
    "recall": "recall = clusters with a match / clusters in scope = {@n_recovered} / {@n_clusters}",
    "matched_prediction_frac": "predictions with a match / kept predictions in scope "
    "= {@n_matched_predictions} / {@n_predictions}",
    "f1": "f1 = 2 x {@matched_prediction_frac} x {@recall} / ({@matched_prediction_frac} + {@recall})",
    "n_recovered": "{@n_recovered} of the {@n_clusters} clusters in scope have a match.",
    "n_clusters": "The scope's {scope.n_contigs} contigs hold {@n_clusters} known clusters.",
    "n_matched_predictions": "{@n_matched_predictions} of the {@n_predictions} kept predictions in scope have a match.",
    "n_predictions": "{@n_predictions} predictions in scope score {scope.min_p_bgc} or more.",
}
_FORMULAS = {
    "detection": _RECOVERY,
    "reciprocal": _RECOVERY,
    "nucleotide": {
        "": "On each contig, overlapping intervals are fused: {@gt_bp} bases are in clusters, {@predicted_bp} in kept "
        "predictions, and {@intersect_bp} in both.",
        "recall": "recall = {@intersect_bp} / {@gt_bp}",
        "precision": "precision = {@intersect_bp} / {@predicted_bp}",
        "jaccard": "jaccard = {@intersect_bp} / ({@gt_bp} + {@predicted_bp} - {@intersect_bp})",
    },
    "boundary": {
        "": _MATCH["detection"],
        "median_prediction_coverage": "The median of best_overlap_bp / length_bp over the "
        "{detection.n_matched_predictions} matched predictions.",
        "median_cluster_coverage": "The median of best_overlap_bp / length_bp over the {detection.n_recovered} "
        "recovered clusters.",
        "n_clusters_recovered_by_union_only": "The clusters whose covered_bp, but not best_overlap_bp, reaches "
        "{criterion.min_cluster_frac} of length_bp.",
        "n_merged_predictions": "The predictions that match two clusters or more.",
    },
    "scope": {
        "": "The scope has {@n_contigs} contigs, with {@n_clusters_in_scope} of {@n_clusters_total} known clusters. "
        "Of {@n_predictions_total} predictions, {@n_predictions_below_threshold} score under {@min_p_bgc}, and "
        "{@n_predictions_in_scope} of the others are in scope."
    },
}


def explainer(snapshot: Snapshot) -> Explainer:
    metrics = pc.unique(snapshot.published_table("cluster_results")["metric"]).to_pylist()
    return Explainer(metrics, explain_cluster_figure, options=("scope", "stratum"))


def explain_cluster_figure(snapshot: Snapshot, question: Question) -> Explanation:
    """With a stratum, a row of the class recall or of the sweep: the same figure, on one class or at one threshold."""
    wanted = {"tool": question.tool, "scope": question.scope, "metric": question.metric}
    published = choose(snapshot.published_table("cluster_results").to_pylist(), wanted)
    labels = {name: published[name] for name in ("scope", "tool")}
    shards = snapshot.shards("cluster_scores", **labels)
    used = snapshot.sound([shard for shard in snapshot.lineage(shards) if shard.asset == "cluster_predictions"])
    predictions = snapshot.store.read(used, snapshot.manifest("cluster_predictions").schema)
    clusters, criteria = snapshot.table("known_clusters"), clusters_of(snapshot.study).criteria
    axis, _, bin = question.stratum.partition("=")
    if question.stratum != "all":
        published |= _sliced(snapshot, labels, question.metric, axis, bin)
        shards = snapshot.shards(_SLICES[axis][0], **labels)
    if axis == "class":
        clusters = of_class(clusters, bin)
    elif axis == "min_p_bgc":
        criteria = criteria.model_copy(update={"min_p_bgc": published["min_p_bgc"]})
    matcher = Matcher(clusters, predictions, snapshot.table("cluster_contigs", **labels), criteria)
    overlaps = list(matcher.overlaps())
    judged = matcher.judge(overlaps)
    values = figures(score(matcher, *judged))
    return Explanation(
        {"experiment": published["experiment"], **labels, "stratum": question.stratum, "metric": question.metric},
        published["value"],
        values[question.metric],
        [*_formula(question.metric, values), *_how_uncertain(snapshot, published, labels)],
        _sections(*judged, [matcher.matches(batch) for batch in overlaps], question.metric.startswith("reciprocal")),
        published["note"],
        None if published.get("ci_low") is None else (published["ci_low"], published["ci_high"]),
        **lineage(snapshot, shards),
    )


def _sliced(snapshot: Snapshot, labels: Row, metric: str, axis: str, bin: str) -> Row:
    if axis not in _SLICES:
        raise UsageError("For a cluster figure, --stratum is class=NAME or min_p_bgc=THRESHOLD.")
    asset, bin_column = _SLICES[axis]
    columns = snapshot.manifest(asset).columns
    column = "reciprocal_recall" if metric == "reciprocal.recall" else metric.removeprefix("detection.")
    if column not in columns:
        raise UsageError(f"{metric} is not published by {axis}. Ask for detection.recall or reciprocal.recall.")
    rows = {str(row[bin_column] if row[bin_column] is not None else ""): row for row in snapshot.rows(asset, **labels)}
    if not (row := rows.get(bin) or rows.get(f"{bin}.0")):
        raise UsageError(f"{asset} has no {axis} {bin!r} for this tool. It has: {listed(rows, 20) or 'none'}.")
    return row | {"value": row[column], "ci_low": None}


def _formula(metric: str, values: dict[str, float]) -> list[str]:
    block, _, name = metric.partition(".")
    formulas = _FORMULAS.get(block, {"": "This is a setting of the study."})
    lines = [
        line.replace("@", f"{block}.") for line in (_MATCH.get(block), formulas.get(""), formulas.get(name)) if line
    ]
    for figure, value in values.items():
        lines = [
            line.replace(f"{{{figure}}}", f"{value:,}" if isinstance(value, int) else f"{value:g}") for line in lines
        ]
    return lines


def _how_uncertain(snapshot: Snapshot, published: Row, labels: Row) -> Iterator[str]:
    if published.get("ci_low") is None:
        return
    (note,) = snapshot.table("cluster_scores", ["note"], **labels, metric=published["metric"])["note"].to_pylist()
    bootstrap = snapshot.study.bootstrap
    resampled = f"The interval is from {bootstrap.resamples:,} resamples of the contigs, with seed {bootstrap.seed}."
    yield "The interval is Wilson's, from those two counts." if note else resampled


def _sections(clusters: pa.Table, predictions: pa.Table, pairs: list[pa.Table], is_reciprocal: bool) -> list[Section]:
    flag, count = ("is_reciprocal_match", "n_reciprocal_matches") if is_reciprocal else ("is_match", "n_matches")
    matches = [batch.filter(pc.field("is_kept") & pc.field(flag)) for batch in pairs]

    def listing(judged: pa.Table, own_id: str, other_id: str, *columns: str) -> list[Row]:
        first = judged.sort_by([(count, "descending"), (own_id, "ascending")]).slice(0, MAX_LISTED)
        partners = defaultdict(list)
        for batch in matches:
            for match in batch.filter(pc.is_in(batch[own_id], first[own_id].combine_chunks())).to_pylist():
                partners[match[own_id]].append(match[other_id])
        shown = [own_id, "contig", "start", "end", "length_bp", "best_overlap_bp", *columns, "file", "line"]
        return [
            row | {"matches": ", ".join(sorted(partners[row[own_id]])) or None}
            for row in first.select(shown).to_pylist()
        ]

    predictions = predictions.filter(pc.field("is_kept"))
    return [
        Section(
            "clusters",
            f"The {len(clusters):,} known clusters in scope, recovered ones first",
            listing(clusters, "cluster_id", "region_id", "covered_bp"),
        ),
        Section(
            "predictions",
            f"The {len(predictions):,} kept predictions in scope, matched ones first",
            listing(predictions, "region_id", "cluster_id", "p_bgc"),
        ),
    ]
