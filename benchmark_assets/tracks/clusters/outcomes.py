"""What became of each known cluster under each finder, read from published results."""

from dataclasses import dataclass
from functools import cached_property

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.engine.sql import run_model
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.clusters.paired import PairedRecall, paired_recall

PLACE = ["cluster_id", "contig", "start", "end", "cluster_class"]
# The recalls of counted clusters, and the column of `judged_clusters` that says which were recovered.
RECALLS = {"detection.recall": "n_matches", "reciprocal.recall": "n_reciprocal_matches"}
# In the order in which they are tried.
OUTCOMES = {
    "found": "One prediction matches it.",
    "split": "Several predictions together cover enough of it, but no single one does.",
    "overlapped": "A prediction overlaps it, but not enough for a match.",
    "missed": "No kept prediction overlaps it.",
}


@dataclass(frozen=True)
class Outcomes:
    """One finder's rows of `judged_clusters` in one scope, by id, each with the contig that its name means."""

    clusters: pa.Table

    @staticmethod
    def of(snapshot: Snapshot, scope: str, tool: str) -> Outcomes:
        judged = snapshot.table("judged_clusters", scope=scope, tool=tool).sort_by("cluster_id").combine_chunks()
        names = snapshot.table("cluster_contigs", ["name", "contig"], scope=scope, tool=tool)
        meant = names["contig"].take(pc.index_in(judged["contig"], names["name"].combine_chunks()))
        return Outcomes(judged.append_column("meant_contig", meant))

    def shared_with(self, other: Outcomes) -> Outcomes:
        return Outcomes(self.clusters.filter(pc.is_in(self.clusters["cluster_id"], other.clusters["cluster_id"])))

    def is_recovered(self, metric: str) -> NDArray[np.bool_]:
        return np.asarray(self.clusters[RECALLS[metric]]) > 0

    @cached_property
    def codes(self) -> NDArray[np.int64]:
        """Each cluster's place among the `OUTCOMES`."""
        is_split, is_overlapped = (np.asarray(self.clusters[name]) > 0 for name in ("is_split", "best_overlap_bp"))
        return np.select([self.is_recovered("detection.recall"), is_split, is_overlapped], [0, 1, 2], 3)

    def against(self, other: Outcomes, metric: str, bootstrap: Bootstrap) -> PairedRecall | None:
        """The paired test, on the clusters that both were scored on, if there are any."""
        own, other = self.shared_with(other), other.shared_with(self)
        if not len(own.clusters):
            return None
        contig = np.asarray(own.clusters["meant_contig"].combine_chunks().dictionary_encode().indices, np.int64)
        return paired_recall(contig, own.is_recovered(metric), other.is_recovered(metric), bootstrap)


def of_class(clusters: pa.Table, name: str) -> pa.Table:
    """The clusters of one biosynthetic class. The empty name stands for those that have none."""
    with duckdb.connect() as db:
        classes = run_model(db, "cluster_classes", {"judged_clusters": clusters})
    members = classes["cluster_id"].filter(pc.equal(classes["cluster_class"].fill_null(""), name))
    return clusters.filter(pc.is_in(clusters["cluster_id"], members.combine_chunks()))
