"""Each known cluster of a scope, with what every finder made of it."""

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.tracks.clusters.outcomes import PLACE
from benchmark_assets.tracks.clusters.pages.scopes import Scope


def known_clusters(scope: Scope) -> tuple[pa.Table, dict[str, pa.ChunkedArray]]:
    """The clusters by id, and each finder's places among the `OUTCOMES`: null where its own scope lacks a cluster."""
    every = scope.experiment.snapshot.table("known_clusters", PLACE)
    ids = {tool: outcomes.clusters["cluster_id"].combine_chunks() for tool, outcomes in scope.outcomes.items()}
    clusters = every.filter(pc.is_in(every["cluster_id"], pa.concat_arrays(list(ids.values())))).sort_by("cluster_id")
    return clusters, {
        tool: pc.take(outcomes.codes, pc.index_in(clusters["cluster_id"], ids[tool]))
        for tool, outcomes in scope.outcomes.items()
    }
