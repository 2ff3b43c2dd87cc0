"""The finders' headline figures side by side, as `run` and `compare` print them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from benchmark_assets.explain.explanation import Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import shown
from benchmark_assets.tracks.clusters.result import HEADLINES


def leaderboards(snapshot: Snapshot) -> Iterator[Section]:
    scopes: dict[str, dict[str, Any]] = defaultdict(dict)
    for shard in snapshot.shards("cluster_scores"):
        scopes[str(shard.labels["scope"])][str(shard.labels["tool"])] = shard.facts
    for scope, tools in scopes.items():
        yield headlines(tools, f"{snapshot.study.name}: gene clusters in {scope}")


def headlines(results: Mapping[str, Mapping[str, Any]], title: str = "") -> Section:
    rows = [{"": line.title} | {shown(name): line.text(one) for name, one in results.items()} for line in HEADLINES]
    n_clusters = next(iter(results.values()))["scope.n_clusters_in_scope"]
    note = f"Known clusters in scope: {n_clusters:,}. Recall counts only these, and none that lacks bounds in MIBiG."
    return Section("cluster_results", title, rows, notes=[note])
