"""The leaderboard that `run` prints."""

from collections import defaultdict
from typing import Any

import pyarrow.compute as pc

from benchmark_assets.cli.cluster_commands import print_headlines
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import text_table

HEADLINES = ("fmax", "auprc", "median_iou")


def print_leaderboard(snapshot: Snapshot) -> None:
    if snapshot.study.has_domains:
        _print_domains(snapshot)
    if snapshot.study.clusters:
        _print_clusters(snapshot)


def _print_clusters(snapshot: Snapshot) -> None:
    scopes: dict[str, dict[str, Any]] = defaultdict(dict)
    for shard in snapshot.shards("cluster_scores"):
        scopes[str(shard.labels["scope"])][str(shard.labels["tool"])] = shard.facts
    for scope, tools in scopes.items():
        print(f"\n{snapshot.study.name}: gene clusters in {scope}")
        print_headlines(tools)


def _print_domains(snapshot: Snapshot) -> None:
    results = snapshot.table("results").filter((pc.field("stratum_axis") == "all") & pc.field("metric").isin(HEADLINES))
    names = ("truth_set", "relative", "tool", "setting", "dedup_or_raw", "metric")
    scores = {tuple(row[name] for name in names): row for row in results.to_pylist()}
    boards = defaultdict(list)
    for row in snapshot.table("rankings").filter(pc.field("stratum_axis") == "all").to_pylist():
        if row["dedup_or_raw"] == "raw":
            boards[row["truth_set"], row["relative"]].append(row)
    for (truth_set, relative), tools in boards.items():
        print(f"\n{snapshot.study.name}: {truth_set}, {f'against {relative}' if relative else 'direct tools'}")
        rows = []
        for tool in tools:
            search = truth_set, relative, tool["tool"], tool["best_setting"]
            fmax, auprc, iou = (scores[*search, "raw", metric] for metric in HEADLINES)
            dedup = scores.get((*search, "dedup", "fmax"))
            tried = f" (best of {tool['n_settings']})" if tool["n_settings"] > 1 else ""
            rows.append(
                {
                    "#": f"{tool['rank']}{'=' if tool['rank'] > 1 and tool['is_distinguishable'] is False else ''}",
                    "tool": tool["tool"],
                    "setting": tool["best_setting"] + tried,
                    "Fmax": _shown(fmax),
                    "95% interval": "-" if fmax["ci_low"] is None else f"{fmax['ci_low']:.3f}-{fmax['ci_high']:.3f}",
                    "AUPRC": _shown(auprc),
                    "IoU": _shown(iou),
                    "dedup Fmax": _shown(dedup) if dedup else "not run",
                }
            )
        print(text_table(rows))
    if boards:
        print("\nScores are of raw calls on all annotations, at each tool's best setting.")
        print("A rank with = cannot be told from the leader's. A dash is undefined.")


def _shown(score: dict[str, Any]) -> str:
    return "-" if score["value"] is None else f"{score['value']:.3f}"
