"""The figures and the table of outcomes."""

from collections.abc import Sequence

from benchmark_assets.explain.explanation import Row
from benchmark_assets.figures import charts
from benchmark_assets.figures.figure import Figure
from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.parts import Cell, Number, Paper, Selection, Table
from benchmark_assets.tracks.proteins.diagnosis.outcomes import OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.published import tool_outcomes

_KEPT = "Each tool is at its best setting on that relative, and keeps the calls that give its Fmax on all annotations."
_METHOD = (
    "At each tool's Fmax cutoff on all annotations, every true annotation and every kept call was given the first "
    "outcome that applied to it."
)
_COUNTED = {"annotation": "true annotations", "call": "kept calls"}
FIGURES = {
    side: Figure(
        f"{side}_outcomes",
        f"What became of the {counted}",
        [
            f"Each bar divides a tool's {counted} by outcome (n = {{n}}).",
            _KEPT,
            "Left out, for having none: {left_out}.",
        ],
        charts.stacked_rows("Share", [outcome.title for outcome in OUTCOMES[side]], domain=[0, 1]),
    )
    for side, counted in _COUNTED.items()
}


def errors(
    experiment: Experiment, truth_set: str, relatives: Sequence[str | None], calls: str, selection: Selection
) -> Paper:
    """Nothing, for results that have no outcomes."""
    rows = tool_outcomes(experiment).get((truth_set, calls), [])
    rows = [row for row in rows if selection.has(row["tool"], row["setting"]) and row["relative"] in (*relatives, None)]
    if not rows:
        return Paper()
    rows = in_order(rows, relatives)
    return Paper(figures(experiment, truth_set, calls, rows), [_table(truth_set, calls, rows)], [_METHOD])


def in_order(rows: Sequence[Row], relatives: Sequence[str | None]) -> list[Row]:
    return sorted(rows, key=lambda row: [*relatives, None].index(row["relative"]))


def figures(experiment: Experiment, truth_set: str, calls: str, rows: Sequence[Row]) -> list[Figure]:
    """From rows of `tool_outcomes`."""
    return [_figure(side, rows, f"{experiment.name} · {truth_set} · {calls} calls") for side in FIGURES]


def _figure(side: str, rows: Sequence[Row], subject: str) -> Figure:
    """A direct tool stands in every relative's panel."""
    totals = [sum(row[side]) for row in rows]
    panels = dict.fromkeys(row["relative"] for row in rows if row["relative"]) or [""]
    parts = [
        {
            "panel": panel,
            "name": _name(row),
            "part": outcome.title,
            "value": n / total,
            "hover": f"{row['tool']} ({row['setting']}): {outcome.title.lower()}, {n:,} of {total:,}",
        }
        for panel in panels
        for row, total in zip(rows, totals, strict=True)
        if row["relative"] in (panel, None)
        for outcome, n in zip(OUTCOMES[side], row[side], strict=True)
        if n
    ]
    sizes = " to ".join(f"{n:,}" for n in dict.fromkeys([min(totals), max(totals)]))
    left_out = ", ".join(_full_name(row) for row, total in zip(rows, totals, strict=True) if not total)
    return FIGURES[side].of(parts, subject=subject, n=sizes, left_out=left_out)


def _table(truth_set: str, calls: str, rows: Sequence[Row]) -> Table:
    def printed(row: Row) -> dict[str, Cell]:
        counts = zip(OUTCOMES["annotation"], row["annotation"], strict=True)
        return {"Tool": _full_name(row)} | {outcome.title: Number(n, form=",.0f") for outcome, n in counts}

    records = [
        {name: row[name] for name in ("tool", "setting", "relative", "fmax")}
        | {"side": side, "outcome": outcome.name, "n": row[side][at]}
        | {"fmax_without": row["fmax_without"][at] if side == "call" else None}
        for row in rows
        for side, outcomes in OUTCOMES.items()
        for at, outcome in enumerate(outcomes)
    ]
    caption = (
        f"The {sum(rows[0]['annotation']):,} true annotations of {truth_set} by outcome, on {calls} calls. {_KEPT}"
    )
    return Table("outcomes", "What became of the true annotations", caption, list(map(printed, rows)), records)


def _name(row: Row) -> str:
    setting = f" · {row['setting']}" if row["n_settings"] > 1 else ""
    return f"{row['tool']}{setting}{'' if row['relative'] else ' (direct)'}"


def _full_name(row: Row) -> str:
    return f"{_name(row)} against {row['relative']}" if row["relative"] else _name(row)
