"""The finders' headline figures side by side, as `run` and `compare` print them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from benchmark_assets.explain.explanation import Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import shown
from benchmark_assets.tracks.clusters.result import HEADLINES


def leaderboards(snapshot: Snapshot) -> Iterator[Section]:
    scopes: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    intervals: dict[str, dict[str, str]] = defaultdict(dict)
    for row in snapshot.rows("cluster_scores"):
        scopes[row["scope"]][row["tool"]][row["metric"]] = row["value"]
        if row["metric"] == HEADLINES[0].metrics[0] and row.get("ci_low") is not None:
            intervals[row["scope"]][row["tool"]] = f"{row['ci_low']:.3f}-{row['ci_high']:.3f}"
    for scope, tools in scopes.items():
        yield headlines(tools, f"{snapshot.study.name}: gene clusters in {scope}", intervals[scope])


def headlines(results: Mapping[str, Mapping[str, Any]], title: str = "", intervals: Mapping[str, str] = {}) -> Section:
    """`intervals` are those of the first headline."""
    rows = [{"": line.title} | {shown(name): line.text(one) for name, one in results.items()} for line in HEADLINES]
    if intervals:
        rows.insert(1, {"": "Its 95% interval"} | {shown(name): text for name, text in intervals.items()})
    n_clusters = next(iter(results.values()))["scope.n_clusters_in_scope"]
    note = f"Known clusters in scope: {n_clusters:,.0f}. Recall counts only these, and none that lacks bounds in MIBiG."
    return Section("cluster_results", title, rows, notes=[note])
