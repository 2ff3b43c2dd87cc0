"""What a track tells the costs: whose searches it scored, and how many queries they answered."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.table import Table
from benchmark_assets.errors import UsageError
from benchmark_assets.study.model import Study


@dataclass(frozen=True)
class ScoredSearch:
    tool: str
    setting: str
    relative: str | None = None
    has_foreign_queries: bool = False  # Its hits name queries outside the study.


@dataclass(frozen=True)
class Searched:
    n_queries: int | None  # None in a track without queries, whose tools are priced by the whole run.
    searches: Iterable[ScoredSearch]


@dataclass(frozen=True)
class Workload:
    """A track may have several, one for each table that holds some of its searches."""

    track: str
    tools: Callable[[Study], Collection[str]]  # Empty in a study without the track.
    reads: Sequence[type[Table]]
    measure: Callable[[Planner], Searched]


ToolsByTrack = Mapping[str, Sequence[str]]


def tools_by_track(workloads: Iterable[Workload], study: Study) -> dict[str, list[str]]:
    """Of the tracks that the study has."""
    return {workload.track: tools for workload in workloads if (tools := sorted(set(workload.tools(study))))}


def track_of(tool: str, stated: str | None, tools: ToolsByTrack, key: str) -> str:
    """Where a rule's or a report's figures belong. Those of an unknown tool go to the first track."""
    if stated and stated not in tools:
        raise UsageError(f"In the study, {key} names the track {stated!r}. The study has {', '.join(tools)}.")
    tracks = [stated] if stated else [track for track, names in tools.items() if tool in names]
    if len(tracks) > 1:
        choices = " or ".join(f"`track: {track}`" for track in tracks)
        raise UsageError(f"In the study, {key} is about {tool!r}, which is in several tracks. Add {choices}.")
    return next(iter(tracks or tools))
