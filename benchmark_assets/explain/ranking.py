"""The workings of a tool's gap to the leader, and of its cross-fitted score, for any ranking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmark_assets.explain.explanation import Explanation, Row, Section
from benchmark_assets.statistics.ranking import Entry, cross_fit
from benchmark_assets.statistics.resampling import MIN_GROUPS

GAP = "gap_to_leader"


@dataclass(frozen=True)
class Ranking:
    """One stratum's ranking, and the means to work it out again."""

    metric: str
    title: str  # The metric, as it stands in a sentence.
    standings: Sequence[Row]  # The published rows, best first.
    settings: Callable[[str], Sequence[Entry]]  # Those of a tool, with their halves.
    rescore: Callable[[str, str], Entry]  # A tool and setting, from its calls or pairs.


def explain_standing(ranking: Ranking, number: Row) -> Explanation:
    """`number` names the tool and the metric, which is the gap or the column of the cross-fitted score."""
    (own,) = (row for row in ranking.standings if row["tool"] == number["tool"])
    return _gap(ranking, own, number) if number["metric"] == GAP else _cross_fitted(ranking, own, number)


def _gap(ranking: Ranking, own: Row, number: Row) -> Explanation:
    leader, tool = (ranking.rescore(row["tool"], row["best_setting"]) for row in (ranking.standings[0], own))
    gap = leader.value - tool.value
    names = f"{ranking.title} of {leader.tool} - {ranking.title} of {tool.tool}"
    columns = ("rank", "tool", "best_setting", ranking.metric, "gap_ci_low", "gap_ci_high", "is_distinguishable")
    return Explanation(
        number,
        own[GAP],
        gap,
        [
            f"{names} = {leader.value:.6f} - {tool.value:.6f} = {gap:.6f}",
            "The interval is from paired resamples, and holds for every pair of tools at once.",
        ],
        [Section("tools", "The tools", [{name: row[name] for name in columns} for row in ranking.standings])],
        own["note"],
        None if own["note"] else (own["gap_ci_low"], own["gap_ci_high"]),
    )


def _cross_fitted(ranking: Ranking, own: Row, number: Row) -> Explanation:
    settings = sorted(ranking.settings(own["tool"]))
    tried = [
        {"setting": setting, f"{ranking.metric}_first_half": halves[0], f"{ranking.metric}_second_half": halves[1]}
        for _, setting, _, halves in settings
        if halves
    ]
    if not tried:
        too_few = f"The stratum has fewer than {MIN_GROUPS} groups of proteins, which are too few to halve."
        return Explanation(number, own[number["metric"]], None, [too_few], [])
    picks = cross_fit(ranking.rescore(own["tool"], setting) for setting in dict(cross_fit(settings)))
    (_, first), (_, second) = picks
    formula = [
        f"{setting} is best on half {half}, and has {ranking.title} {score:.6f} on the other."
        for half, (setting, score) in enumerate(picks, 1)
    ]
    return Explanation(
        number,
        own[number["metric"]],
        (first + second) / 2,
        [*formula, f"({first:.6f} + {second:.6f}) / 2 = {(first + second) / 2:.6f}"],
        [Section("settings", "The settings that were tried", tried)],
    )
