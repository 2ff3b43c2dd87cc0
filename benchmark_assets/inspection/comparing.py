"""Finding who compares two tools."""

from dataclasses import replace
from typing import Any

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.explain.choosing import refuse_other_options
from benchmark_assets.explain.entrants import known_tool, tool_of
from benchmark_assets.explain.versus import Comparer, Comparison, Matchup
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.registry import tracks_of


def versus(
    snapshot: Snapshot, a: str, b: str | None, before: Snapshot | None, metric: str | None, **options: Any
) -> Comparison:
    """`options` are the other fields of a `Matchup`."""
    if not (b or before):
        raise UsageError("Name a second tool, or give --before with the folder of an earlier run.")
    comparer = _comparer(snapshot, a, a if before else b or a, metric, options.get("level"))
    matchup = Matchup(a, b or a, metric or comparer.metrics[0], **options)
    refuse_other_options(matchup, comparer.options)
    return replace(comparer.compare(snapshot, before or snapshot, matchup), is_before=bool(before))


def comparers(snapshot: Snapshot) -> list[Comparer]:
    return [comparer for track in tracks_of(snapshot.study) for comparer in track.comparers(snapshot)]


def _comparer(snapshot: Snapshot, typed: str, rival: str, metric: str | None, level: str | None) -> Comparer:
    every = comparers(snapshot)
    tool = known_tool(typed, {tool for comparer in every for tool in comparer.tools})
    able = [comparer for comparer in every if tool in comparer.tools]
    if metric is None:
        # A rival without positions can be compared only on pairs.
        able = [comparer for comparer in able if tool_of(rival, comparer.tools)] or able
        return next((comparer for comparer in able if level and "level" in comparer.options), able[0])
    for comparer in able:
        if metric in comparer.metrics:
            return comparer
    known = dict.fromkeys(name for comparer in able for name in comparer.metrics)
    hint = near_match(metric, known)
    raise UsageError(f"{typed} cannot be compared by --metric {metric!r}{hint}. The choices are: {listed(known, 20)}.")
