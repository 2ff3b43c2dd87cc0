"""Which predictions match which known clusters, and what becomes of each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.formats.clusters.tables import MAX_POSITION
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.tracks.clusters.intervals import Integers, Intervals, overlapping

CONTIG_SPACING = MAX_POSITION + 1


@dataclass(frozen=True)
class Overlaps:
    """Some pairs that share bases, as rows of a matcher's clusters and predictions."""

    cluster: Integers
    prediction: Integers
    overlap_bp: Integers
    is_match: NDArray[np.bool_]
    is_reciprocal_match: NDArray[np.bool_]


class Matcher:
    """Matches the clusters in a scope with one tool's predictions there, including those below the score threshold."""

    def __init__(self, clusters: pa.Table, predictions: pa.Table, contigs: pa.Table, criteria: Criteria) -> None:
        self.criteria = criteria
        self.all_clusters, self.all_predictions = clusters, predictions
        self.is_explicit = bool(pc.any(contigs["is_listed"]).as_py())
        in_scope = contigs.filter(contigs["is_in_scope"]).combine_chunks()
        self.contigs = pc.unique(in_scope["contig"])
        self.clusters, origin = self._placed(clusters, in_scope)
        self.cluster_spans = Intervals(
            origin + _numbers(self.clusters["start"]), origin + _numbers(self.clusters["end"])
        )
        self.predictions, origin = self._placed(predictions, in_scope)
        start, end = _numbers(self.predictions["start"]), _numbers(self.predictions["end"])
        record_length = _numbers(self.predictions["record_length"].fill_null(0))
        # A prediction is its head and, when it runs over the origin, the tail that goes on from base 0.
        self.heads = Intervals(origin + start, origin + np.where(record_length, record_length, end))
        self.tails = Intervals(origin, origin + np.where(record_length, end, 0))
        self.prediction_bp = self.heads.length + self.tails.length
        self.is_kept = _numbers(self.predictions["p_bgc"]) >= criteria.min_p_bgc

    @cached_property
    def predicted(self) -> Intervals:
        """The union of the kept predictions."""
        return (self.heads[self.is_kept] + self.tails[self.is_kept & (self.tails.length > 0)]).fused()

    def overlaps(self) -> Iterator[Overlaps]:
        wrapped = np.flatnonzero(self.tails.length)
        owners = np.append(np.arange(len(self.heads)), wrapped)
        for cluster, piece in overlapping(self.cluster_spans, self.heads + self.tails[wrapped]):
            prediction, spans = owners[piece], self.cluster_spans[cluster]
            shared = spans.shared_with(self.heads[prediction])
            if len(wrapped):
                # A cluster that meets both pieces of a prediction is found twice, and is one pair.
                is_new = (piece < len(self.heads)) | (shared == 0)
                shared = (shared + spans.shared_with(self.tails[prediction]))[is_new]
                cluster, prediction = cluster[is_new], prediction[is_new]
            of_cluster, of_prediction = (
                shared / self.cluster_spans.length[cluster],
                shared / self.prediction_bp[prediction],
            )
            is_match = of_cluster >= self.criteria.min_cluster_frac
            is_match &= of_prediction >= self.criteria.min_prediction_frac
            is_reciprocal = np.minimum(of_cluster, of_prediction) >= self.criteria.reciprocal_frac
            yield Overlaps(cluster, prediction, shared, is_match, is_reciprocal)

    def matches(self, overlaps: Overlaps) -> pa.Table:
        """Overlaps as rows of `cluster_matches`."""
        return pa.table(
            {
                "cluster_id": self.clusters["cluster_id"].take(overlaps.cluster),
                "region_id": self.predictions["region_id"].take(overlaps.prediction),
                "p_bgc": self.predictions["p_bgc"].take(overlaps.prediction),
                "is_kept": self.is_kept[overlaps.prediction],
                "overlap_bp": overlaps.overlap_bp,
                "is_match": overlaps.is_match,
                "is_reciprocal_match": overlaps.is_reciprocal_match,
            }
        )

    def judge(self, batches: Iterable[Overlaps]) -> tuple[pa.Table, pa.Table]:
        """The rows of `judged_clusters` and of `judged_predictions`."""
        clusters, predictions = _Tally(len(self.clusters)), _Tally(len(self.predictions))
        for overlaps in batches:
            clusters.add(overlaps.cluster, overlaps, self.is_kept[overlaps.prediction])
            predictions.add(overlaps.prediction, overlaps, np.True_)
        length, covered = self.cluster_spans.length, self.cluster_spans.covered_by(self.predicted)
        needed = self.criteria.min_cluster_frac
        is_split = (clusters.best_overlap_bp / length < needed) & (covered / length >= needed)
        return (
            _extended(self.clusters, length_bp=length, **vars(clusters), covered_bp=covered, is_split=is_split),
            _extended(self.predictions, length_bp=self.prediction_bp, **vars(predictions), is_kept=self.is_kept),
        )

    def _placed(self, rows: pa.Table, in_scope: pa.Table) -> tuple[pa.Table, Integers]:
        """The rows that are in scope, and where each one's contig begins on the axis."""
        at = pc.index_in(rows["contig"], in_scope["name"])
        if at.null_count:
            rows, at = rows.filter(at.is_valid()), at.drop_null()
        contig = _numbers(pc.index_in(in_scope["contig"], self.contigs))[_numbers(at)]
        return rows, contig.astype(np.int64) * CONTIG_SPACING


class _Tally:
    """What the overlaps add up to, for each cluster or for each prediction."""

    def __init__(self, size: int) -> None:
        self.best_overlap_bp, self.n_matches, self.n_reciprocal_matches = np.zeros((3, size), np.int64)

    def add(self, rows: Integers, overlaps: Overlaps, counts: NDArray[np.bool_] | np.bool_) -> None:
        np.maximum.at(self.best_overlap_bp, rows, overlaps.overlap_bp * counts)
        np.add.at(self.n_matches, rows[overlaps.is_match & counts], 1)
        np.add.at(self.n_reciprocal_matches, rows[overlaps.is_reciprocal_match & counts], 1)


def contig_of(intervals: Intervals) -> Integers:
    """The place of each interval's contig among a matcher's `contigs`."""
    return intervals.start // CONTIG_SPACING


def _numbers(column: pa.ChunkedArray) -> NDArray[Any]:
    return np.asarray(column)


def _extended(table: pa.Table, **columns: NDArray[Any]) -> pa.Table:
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **columns})
