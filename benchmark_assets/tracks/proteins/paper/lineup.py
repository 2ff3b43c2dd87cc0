"""Which setting stands for each tool. It is the same in every figure and table, so that no row mixes settings."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from statistics import fmean

from benchmark_assets.pages.experiment import Row, grouped

CHOSEN = "the best by mean Fmax on all annotations, of those run on the most relatives"


@dataclass(frozen=True)
class Entry:
    tool: str
    setting: str
    is_direct: bool
    name: str  # In a figure or a table.


def entries(coverage: Iterable[Row]) -> list[Entry]:
    """Every tool and setting, by name. A tool's only setting goes unnamed."""
    searches = sorted({(row["tool"], row["setting"], row["relative"] is None) for row in coverage})
    n_settings = Counter((tool, is_direct) for tool, _, is_direct in searches)
    return [
        Entry(tool, setting, is_direct, f"{name} (direct)" if is_direct else name)
        for tool, setting, is_direct in searches
        for name in [f"{tool} · {setting}" if n_settings[tool, is_direct] > 1 else tool]
    ]


def lineup(among: Sequence[Entry], fmax: Sequence[Row], asked: Mapping[str, Sequence[str]] = {}) -> list[Entry]:
    """Each tool's `CHOSEN` setting, or those asked for; best first, and direct tools last.

    `fmax` is the rows of `results` with that metric on all annotations, for one truth set and call set.
    """
    by_relative = grouped(fmax, itemgetter("relative"))
    highest = {relative: max(map(itemgetter("value"), rows)) for relative, rows in by_relative.items()}
    scores = grouped(fmax, lambda row: (row["tool"], row["setting"], row["relative"] is None))

    def merit(entry: Entry) -> tuple[int, float]:
        values = [row["value"] for row in scores[entry.tool, entry.setting, entry.is_direct]]
        return -len(values), -fmean(values or [0])

    def lag(entry: Entry) -> float:
        """Behind each relative's best, since a plain mean would favour a tool that was run only on near relatives."""
        rows = scores[entry.tool, entry.setting, entry.is_direct]
        return fmean([highest[row["relative"]] - row["value"] for row in rows] or [math.inf])

    chosen: dict[tuple[str, bool, str | None], Entry] = {}
    for entry in sorted(among, key=merit):
        settings = asked.get(entry.tool)
        if not settings or entry.setting in settings:
            chosen.setdefault((entry.tool, entry.is_direct, entry.setting if settings else None), entry)
    return sorted(chosen.values(), key=lambda entry: (entry.is_direct, lag(entry), entry.name))
