"""Ranking tools by any score of which more is better: best settings, gaps to the leader, and cross-fitting."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from benchmark_assets.engine.task import Params
from benchmark_assets.statistics import resampling
from benchmark_assets.statistics.resampling import Groups, Reals
from benchmark_assets.study.model import Bootstrap

# Scores that are equal as fractions can differ in their last bits.
TIE_TOLERANCE = 1e-12


class Resampling(Params, frozen=True):
    """Of a step that ranks."""

    bootstrap: Bootstrap


class Entry(NamedTuple):
    """One setting's score in one stratum."""

    tool: str
    setting: str
    value: float
    halves: Sequence[float] | None  # Its scores under `half_weights`. None when the groups are too few to halve.


@dataclass(frozen=True)
class Standing:
    """A tool's place in one stratum, at its best setting."""

    tool: str
    best_setting: str
    n_settings: int
    value: float
    cross_fitted: float | None
    rank: int
    gap_to_leader: float
    note: str | None  # Why the gap has no interval.
    gap_ci_low: float | None = None
    gap_ci_high: float | None = None
    is_distinguishable: bool | None = None

    def row(self, value_column: str, cross_fitted_column: str) -> dict[str, Any]:
        return vars(self) | {value_column: self.value, cross_fitted_column: self.cross_fitted}


def rank(entries: Iterable[Entry], n_groups: int) -> list[Standing]:
    """Best first. Of equal tools or settings, the first by name comes first. Without a note, call `with_intervals`."""
    settings = defaultdict(list)
    for entry in sorted(entries):
        settings[entry.tool].append(entry)
    best = sorted((max(own, key=lambda entry: entry.value) for own in settings.values()), key=lambda e: -e.value)
    return [
        Standing(
            tool,
            setting,
            n_settings=len(settings[tool]),
            value=value,
            cross_fitted=sum(score for _, score in cross_fit(settings[tool])) / 2 if halves else None,
            rank=1 + sum(other.value > value + TIE_TOLERANCE for other in best),
            gap_to_leader=best[0].value - value,
            note="no interval: no other tool" if len(best) == 1 else resampling.too_few_groups(n_groups),
        )
        for tool, setting, value, halves in best
    ]


def cross_fit(settings: Iterable[Entry]) -> list[tuple[str, float]]:
    """For each half of the groups: the one of a tool's settings that is best there, and its score on the other half."""
    halves = {entry.setting: entry.halves for entry in sorted(settings) if entry.halves}
    picks = (max(halves, key=lambda setting: halves[setting][half]) for half in (0, 1))
    return [(setting, halves[setting][1 - half]) for half, setting in enumerate(picks)]


def with_intervals(standings: Sequence[Standing], replicates: Sequence[Reals], groups: Groups) -> list[Standing]:
    """`replicates` has each best setting's scores under the same resamples of the groups."""
    values = np.array([standing.value for standing in standings])
    margins = resampling.gap_margins(values, np.array(replicates), groups.effective)
    return [
        replace(
            standing,
            gap_ci_low=standing.gap_to_leader - margin,
            gap_ci_high=standing.gap_to_leader + margin,
            is_distinguishable=standing.gap_to_leader - margin > TIE_TOLERANCE,
        )
        for standing, margin in zip(standings, margins.tolist(), strict=True)
    ]
