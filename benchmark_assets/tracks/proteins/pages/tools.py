"""What the tool cards and the coverage page say about each tool of the protein track."""

from dataclasses import dataclass
from operator import itemgetter

from benchmark_assets.pages.experiment import Experiment, Row, grouped, shown_name
from benchmark_assets.pages.page import Covered
from benchmark_assets.study.search import Search


@dataclass(frozen=True)
class Tool:
    name: str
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

    @property
    def settings(self) -> dict[str, str]:
        """Each with the arguments that it stands for, where the platform ran it."""
        given = {name: words for entry in self.entries for name, words in (entry.settings or {}).items()}
        names = sorted({row["setting"] for row in self.coverage})
        return {name: " ".join(map(shown_name, given.get(name, ()))) for name in names}

    @property
    def hardware(self) -> list[str]:
        return sorted({cost["hardware"] for cost in self.costs if cost["hardware"]})

    @property
    def costed(self) -> Covered:
        known = {cost["setting"] for cost in self.costs if cost["core_hours_per_1000_queries"] is not None}
        return Covered(len(known & self.settings.keys()), len(self.settings))

    def covered(self, **labels: str | None) -> Covered:
        rows = [row for row in self.coverage if labels.items() <= row.items()]
        return Covered(sum(row["status"] == "scored" for row in rows), len(rows))

    @property
    def gaps(self) -> list[Row]:
        """What has no scores, by reason."""
        missing = (row for row in self.coverage if row["status"] != "scored")
        return [
            {"status": status, "reason": reason}
            | {name: sorted({row[name] for row in rows} - {None}) for name in _PLACE}
            for (status, reason), rows in grouped(missing, itemgetter("status", "reason")).items()
        ]


_PLACE = ("setting", "relative", "truth_set", "dedup_or_raw")


def tools(experiment: Experiment) -> list[Tool]:
    """By name, direct tools last."""
    coverage, rankings, costs = (
        grouped(rows, itemgetter("tool")) for rows in (experiment.coverage, experiment.rankings, experiment.costs)
    )
    found = [
        Tool(
            name,
            [entry for entry in experiment.study.searches if entry.tool == name],
            coverage[name],
            {row["stratum_axis"] for row in rankings[name]},
            costs[name],
        )
        for name in {entry.tool for entry in experiment.study.searches}
    ]
    return sorted(found, key=lambda tool: (tool.is_direct, tool.name))
