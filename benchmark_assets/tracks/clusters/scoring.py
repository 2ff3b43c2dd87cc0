"""From judged clusters and predictions to the figures of a `benchmark.json`."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.study.clusters import Criteria
from benchmark_assets.tracks.clusters.matching import Matcher
from benchmark_assets.tracks.clusters.result import Result


def evaluate(clusters: pa.Table, predictions: pa.Table, contigs: pa.Table, criteria: Criteria) -> Result:
    """One result, from `known_clusters`, a tool's `cluster_predictions` and the `cluster_contigs` of its scope."""
    matcher = Matcher(clusters, predictions, contigs, criteria)
    return score(matcher, *matcher.judge(matcher.overlaps()))


def score(matcher: Matcher, clusters: pa.Table, predictions: pa.Table) -> Result:
    """`clusters` and `predictions` are the matcher's judged tables."""
    criteria = matcher.criteria
    predictions = predictions.select(
        ["region_id", "length_bp", "best_overlap_bp", "n_matches", "n_reciprocal_matches"]
    ).filter(predictions["is_kept"])
    is_recovered, is_matched = pc.greater(clusters["n_matches"], 0), pc.greater(predictions["n_matches"], 0)
    ids = {
        "recovered_cluster_ids": clusters["cluster_id"].filter(is_recovered),
        "missed_cluster_ids": clusters["cluster_id"].filter(pc.invert(is_recovered)),
        "matched_prediction_ids": predictions["region_id"].filter(is_matched),
        "unmatched_prediction_ids": predictions["region_id"].filter(pc.invert(is_matched)),
    }
    return {
        "scope": {
            "source": "explicit" if matcher.is_explicit else "inferred",
            "n_contigs": len(matcher.contigs),
            "n_clusters_in_scope": len(clusters),
            "n_clusters_total": len(matcher.all_clusters),
            "n_predictions_in_scope": len(predictions),
            "n_predictions_total": len(matcher.all_predictions),
            "n_predictions_below_threshold": _count(pc.less(matcher.all_predictions["p_bgc"], criteria.min_p_bgc)),
            "min_p_bgc": criteria.min_p_bgc,
        },
        "criterion": {
            "min_cluster_frac": criteria.min_cluster_frac,
            "min_prediction_frac": criteria.min_prediction_frac,
        },
        "reciprocal_frac": criteria.reciprocal_frac,
        "detection": _recovery(clusters["n_matches"], predictions["n_matches"]),
        "reciprocal": _recovery(clusters["n_reciprocal_matches"], predictions["n_reciprocal_matches"]),
        "nucleotide": _nucleotide(matcher),
        "boundary": {
            "median_prediction_coverage": _median_coverage(predictions, is_matched),
            "median_cluster_coverage": _median_coverage(clusters, is_recovered),
            "n_clusters_recovered_by_union_only": _count(clusters["is_split"]),
            "n_merged_predictions": _count(pc.greater(predictions["n_matches"], 1)),
        },
        **{key: _first(values, criteria.max_listed_ids) for key, values in ids.items()},
        "ids_truncated": any(0 < criteria.max_listed_ids < len(values) for values in ids.values()),
    }


def _recovery(cluster_matches: pa.ChunkedArray, prediction_matches: pa.ChunkedArray) -> dict[str, Any]:
    n_recovered, n_matched = _count(pc.greater(cluster_matches, 0)), _count(pc.greater(prediction_matches, 0))
    recall, matched_frac = _ratio(n_recovered, len(cluster_matches)), _ratio(n_matched, len(prediction_matches))
    return {
        "recall": recall,
        "n_recovered": n_recovered,
        "n_clusters": len(cluster_matches),
        "matched_prediction_frac": matched_frac,
        "n_matched_predictions": n_matched,
        "n_predictions": len(prediction_matches),
        "f1": _ratio(2 * matched_frac * recall, matched_frac + recall),
    }


def _nucleotide(matcher: Matcher) -> dict[str, Any]:
    known = matcher.cluster_spans.fused()
    known_bp, predicted_bp = int(known.length.sum()), int(matcher.predicted.length.sum())
    shared_bp = int(known.covered_by(matcher.predicted).sum())
    return {
        "recall": _ratio(shared_bp, known_bp),
        "precision": _ratio(shared_bp, predicted_bp),
        "jaccard": _ratio(shared_bp, known_bp + predicted_bp - shared_bp),
        "gt_bp": known_bp,
        "predicted_bp": predicted_bp,
        "intersect_bp": shared_bp,
    }


def _median_coverage(judged: pa.Table, is_counted: pa.ChunkedArray) -> float:
    overlap, length = (np.asarray(judged[name].filter(is_counted)) for name in ("best_overlap_bp", "length_bp"))
    return float(np.median(overlap / length)) if len(length) else 0.0


def _first(ids: pa.ChunkedArray, cap: int) -> list[str]:
    """Arrow orders UTF-8 by bytes, which is the order of code points."""
    return sorted((ids.take(pc.bottom_k_unstable(ids, cap)) if 0 < cap < len(ids) else ids).to_pylist())


def _count(is_true: pa.ChunkedArray) -> int:
    return int(pc.sum(is_true, min_count=0).as_py())


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
