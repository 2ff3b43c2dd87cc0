"""Which settings of two tools are compared, and on which relatives."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from benchmark_assets.errors import UsageError, listed, near_match

_TIE_DIGITS = 12

# A tool's score on `all`, by setting and relative. The relative is None where it has none.
Runs = Mapping[str, Mapping[str | None, float]]


@dataclass(frozen=True)
class Entrant:
    tool: str
    setting: str | None
    best_of: int = 1  # How many settings it was picked from.
    passed_over: tuple[str, ...] = ()  # The settings that were not run on all the compared relatives.


def runs_by_tool(scores: Iterable[Mapping[str, Any]]) -> dict[str, Runs]:
    """From rows with `tool`, `setting`, `relative` and `value`."""
    tools: dict[str, dict[str, dict[str | None, float]]] = defaultdict(lambda: defaultdict(dict))
    for row in scores:
        tools[row["tool"]][row["setting"]][row["relative"]] = row["value"]
    return {tool: dict(runs) for tool, runs in sorted(tools.items())}


def tool_of(typed: str, tools: Iterable[str]) -> str | None:
    """The tool in TOOL or TOOL:SETTING. Either name may itself hold a colon."""
    return max((tool for tool in tools if typed == tool or typed.startswith(f"{tool}:")), key=len, default=None)


def known_tool(typed: str, tools: Collection[str], where: str = "here") -> str:
    if (tool := tool_of(typed, tools)) is None:
        name, choices = typed.partition(":")[0], listed(sorted(tools), 20) or "none"
        raise UsageError(f"No tool {name!r} is scored {where}{near_match(name, tools)}. There are: {choices}.")
    return tool


def named_runs(typed: str, tools: Mapping[str, Runs]) -> tuple[str, Runs]:
    """The tool that was typed, with all its settings or just the one that was named."""
    if typed == (tool := known_tool(typed, tools)):
        return tool, tools[tool]
    if (setting := typed.removeprefix(f"{tool}:")) not in tools[tool]:
        hint, choices = near_match(setting, tools[tool]), listed(sorted(tools[tool]), 20)
        raise UsageError(f"{tool} has no setting {setting!r} that is scored here{hint}. It has: {choices}.")
    return tool, {setting: tools[tool][setting]}


def choose_entrants(
    a: tuple[str, Runs], b: tuple[str, Runs], relatives: Sequence[str], asked: Sequence[str] = ()
) -> tuple[Entrant, Entrant, list[str | None]]:
    """Each tool's best setting, and the relatives: those asked for, or all of the study's that both were run on."""
    for relative in asked:
        if relative not in relatives:
            hint = near_match(relative, relatives)
            raise UsageError(f"There is no --relative {relative!r}{hint}. The choices are: {listed(relatives, 20)}.")
    shared = _shared_relatives(a[1], b[1], relatives)
    if asked and shared == [None]:
        raise UsageError(f"Neither {a[0]} nor {b[0]} searches a relative. Leave --relative out.")
    compared: list[str | None] = [*dict.fromkeys(asked)] or shared
    if not compared:
        raise UsageError(f"{a[0]} and {b[0]} were not scored on any relative in common.")
    return _best(*a, compared), _best(*b, compared), compared


def _shared_relatives(a: Runs, b: Runs, relatives: Sequence[str]) -> list[str | None]:
    """The most relatives on which one setting of each tool was run."""
    if all(None in scores for runs in (a, b) for scores in runs.values()):
        return [None]
    reaches = (
        dict.fromkeys(frozenset(relatives if None in runs[s] else runs[s]) for s in sorted(runs)) for runs in (a, b)
    )
    of_a, of_b = reaches
    most = max((one & other for one in of_a for other in of_b), key=len)
    return [relative for relative in relatives if relative in most]


def _best(tool: str, runs: Runs, relatives: Sequence[str | None]) -> Entrant:
    means = {
        setting: scores[None] if None in scores else fmean(scores[relative] for relative in relatives)
        for setting, scores in sorted(runs.items())
        if None in scores or scores.keys() >= set(relatives)
    }
    if not means:
        places = listed((f"{setting} on {listed(runs[setting], 20)}" for setting in sorted(runs)), 5)
        raise UsageError(f"No setting of {tool} was scored on all of {listed(relatives, 20)}. It has {places}.")
    best = max(means, key=lambda setting: round(means[setting], _TIE_DIGITS))
    return Entrant(tool, best, len(means), tuple(sorted(runs.keys() - means.keys())))
