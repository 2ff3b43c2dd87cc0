"""What the tool cards and the coverage page say about each tool of the protein track."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from benchmark_assets.pages.experiment import Experiment, Row, grouped
from benchmark_assets.pages.page import Covered
from benchmark_assets.study.search import Search

# Names along each of several dimensions. It stands for every combination of them.
Block = tuple[tuple[str | None, ...], ...]

_PLACE = itemgetter("setting", "relative", "truth_set", "dedup_or_raw")


@dataclass(frozen=True)
class Gap:
    status: str
    reason: str
    places: Block  # Settings, relatives, truth sets and call sets.


@dataclass(frozen=True)
class Tool:
    name: str
    experiment: Experiment
    entries: list[Search]
    coverage: list[Row]
    axes: set[str]
    costs: list[Row]

    @property
    def is_direct(self) -> bool:
        return all(entry.is_direct for entry in self.entries)

    @property
    def is_baseline(self) -> bool:
        return any(entry.run for entry in self.entries)

    @property
    def versions(self) -> list[str]:
        return sorted({row["version"] for row in self.coverage if row["version"]})

    @cached_property
    def settings(self) -> dict[str, str | None]:
        """Each with the arguments that it stands for, where the platform ran it."""
        given = {name: words for entry in self.entries for name, words in (entry.settings or {}).items()}
        names = sorted({row["setting"] for row in self.coverage})
        return {name: self.experiment.public(shlex.join(given.get(name, ()))) for name in names}

    @property
    def hardware(self) -> list[str]:
        return sorted({cost["hardware"] for cost in self.costs if cost["hardware"]})

    @property
    def costed(self) -> Covered:
        known = {cost["setting"] for cost in self.costs if cost["core_hours_per_1000_queries"] is not None}
        return Covered(len(known & self.settings.keys()), len(self.settings))

    def covered(self, calls: str = "raw") -> Covered:
        return _covered([row for row in self.coverage if row["dedup_or_raw"] == calls])

    def covered_on(self, truth_set: str, relative: str | None) -> Covered:
        return _covered(self._by_board[truth_set, relative, "raw"])

    @cached_property
    def _by_board(self) -> defaultdict[tuple[str | None, ...], list[Row]]:
        return grouped(self.coverage, itemgetter("truth_set", "relative", "dedup_or_raw"))

    @cached_property
    def gaps(self) -> list[Gap]:
        """What has no scores, by reason."""
        missing = (row for row in self.coverage if row["status"] != "scored")
        return [
            Gap(status, reason, block)
            for (status, reason), rows in grouped(missing, itemgetter("status", "reason")).items()
            for block in blocks(map(_PLACE, rows))
        ]


def _covered(rows: Sequence[Row]) -> Covered:
    return Covered(sum(row["status"] == "scored" for row in rows), len(rows))


def blocks(combinations: Iterable[Sequence[str | None]]) -> list[Block]:
    """A few blocks that hold these combinations and no other. Two are joined where they differ in one dimension."""
    found: list[Block] = [tuple((name,) for name in combination) for combination in combinations]
    for at in reversed(range(len(found[0]))):
        joined: dict[tuple[Block, Block], list[str | None]] = defaultdict(list)
        for block in found:
            joined[block[:at], block[at + 1 :]] += block[at]
        found = [(*before, tuple(sorted(names, key=str)), *after) for (before, after), names in joined.items()]
    return found


def tools(experiment: Experiment) -> list[Tool]:
    """By name, direct tools last."""
    coverage, rankings, costs = (
        grouped(rows, itemgetter("tool"))
        for rows in (experiment.coverage, experiment.rankings, experiment.costs_of("proteins"))
    )
    found = [
        Tool(
            name,
            experiment,
            [entry for entry in experiment.study.searches if entry.tool == name],
            coverage[name],
            {row["stratum_axis"] for row in rankings[name]},
            costs[name],
        )
        for name in {entry.tool for entry in experiment.study.searches}
    ]
    return sorted(found, key=lambda tool: (tool.is_direct, tool.name))
