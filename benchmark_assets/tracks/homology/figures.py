"""The figures of the homology track, for its page and for the export."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from benchmark_assets.figures import charts
from benchmark_assets.figures.figure import Figure, Row, Spec
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.tracks.homology.pairs.metrics import N_POSSIBLE, N_QUERIES, TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.tally import CLAIMED_EVALUES
from benchmark_assets.tracks.homology.published import Board, Published
from benchmark_assets.tracks.homology.rows import numbers, split

MAX_POINTS = 200
_SETTINGS = "Each tool is at its best setting."
_GREY = "The other tools are in grey."
_LEFT_OUT = "Not run: {not_run}."


def _evalue_chart() -> Spec:
    def axis(field: str, title: str) -> Spec:
        encoding = charts.number_axis(field, title, type="log")
        return encoding | {"axis": encoding["axis"] | {"format": "~g"}}

    x = axis("claimed", "Claimed E-value")
    honest = {
        "data": {"values": [{"claimed": end, "observed": end} for end in (CLAIMED_EVALUES[0], CLAIMED_EVALUES[-1])]},
        "mark": {"type": "line", "color": charts.MUTED, "strokeWidth": 0.8, "strokeDash": [3, 3]},
    }
    line = {"mark": {"type": "line", "color": charts.ACCENT, "strokeWidth": 1.6}}
    layers = [honest, *(charts.only("datum.observed > 0", layer) for layer in (line, charts.dot()))]
    encoding = {"x": x, "y": axis("observed", "Chance pairs per query")}
    return charts.in_panels({"width": 112, "height": 104, "encoding": encoding, "layer": layers}, 5, letters=22)


def _error_axis() -> Spec:
    encoding = charts.number_axis("x", "Errors per query", type="log", domain=[0.001, 10])
    return encoding | {"axis": encoding["axis"] | {"values": [0.001, 0.01, 0.1, 1, 10], "format": "~g"}}


RANKING = Figure(
    "homology_ranking",
    "Sensitivity to the first false positive, by {panels}",
    [
        "A dot is the mean, over the n asked queries, of the share of a query's true pairs that rank above its first "
        "false one.",
        f"Bars are 95% bootstrap intervals, which need {MIN_GROUPS} {{groups}}.",
        _SETTINGS,
    ],
    charts.dot_rows("Sensitivity", domain=[0, 1]),
)
BY_QUERY = Figure(
    "homology_by_query",
    "Sensitivity by query",
    [
        "The {n} asked queries, from the one with the highest sensitivity to the first false positive to the one with "
        "the lowest. The area under a curve is the tool's mean sensitivity.",
        _SETTINGS,
        _GREY,
        _LEFT_OUT,
    ],
    charts.curves(
        charts.number_axis("x", "Share of the queries", domain=[0, 1]),
        charts.number_axis("y", "Sensitivity", domain=[0, 1]),
        interpolate="step-after",
    ),
)
BY_ERRORS = Figure(
    "homology_errors",
    "Sensitivity against errors per query",
    [
        "The share of the {n} true pairs that one cutoff for all queries keeps, as it lets in more false pairs.",
        "{ends}",
        _SETTINGS,
        _GREY,
        _LEFT_OUT,
    ],
    charts.curves(_error_axis(), charts.number_axis("y", "Sensitivity", zero=True)),
)
EVALUES = Figure(
    "homology_evalues",
    "Observed against claimed E-values",
    [
        "How many {pairs} reach each E-value, for each of {n} queries.",
        "Honest E-values lie on the dashed line. Above it, a tool's hits are less significant than it claims.",
        "An E-value that no such pair reaches has no dot.",
        "A hollow dot may be too low, as the tool's output ends before it.",
        "Without E-values: {not_run}.",
    ],
    _evalue_chart(),
)


class Figures:
    """The filled figures of one experiment, for the tools that `has_tool` accepts."""

    def __init__(self, published: Published, has_tool: Callable[[str], bool] = lambda tool: True) -> None:
        self._published, self._snapshot, self._has_tool = published, published.snapshot, has_tool
        self._tables: dict[tuple[str | None, ...], dict[tuple[str, ...], pa.Table]] = {}

    def ranking(self, boards: Sequence[Board]) -> Figure:
        """A panel for each level of SCOP, or for each relative."""
        rows, first = [], boards[0]
        for board in boards:
            panel = {"panel": board.relative or board.level, "detail": f"n = {board.count(N_QUERIES.name):,}"}
            for tool, setting in self._shown(board):
                score = board.scores[tool, setting][TO_FIRST_FALSE.name]
                ends = {"value": score["value"], "low": score["ci_low"], "high": score["ci_high"]}
                hover = (
                    f"{tool} ({setting}): {score['note'] if score['value'] is None else format(score['value'], '.3f')}"
                )
                rows.append(panel | ends | {"name": tool, "missing": "undefined", "hover": hover})
            rows += [panel | {"name": tool, "missing": "not run"} for tool in self._not_run(board)]
        return RANKING.of(
            rows,
            subject=f"{self._snapshot.study.name} · {first.truth_set or f'SCOP domains · {first.stratum}'}",
            panels="relative" if first.relative else "level",
            groups="protein groups" if first.relative else "superfamilies",
        )

    def by_query(self, board: Board) -> Figure:
        rows = []
        for tool, setting in self._shown(board) if board.standings else ():
            stored = self._stored("query_sensitivities", board, ["level"])[tool, setting, board.level]
            values = stored["sensitivity"].to_numpy()
            if board.stratum != "all":
                values = values[self._class_of(stored["query"]) == board.stratum_bin]
            places = np.unique(np.linspace(0, len(values) - 1, MAX_POINTS).astype(int))
            steps = places[np.diff(values[places], prepend=2) != 0]
            panel = {"panel": tool, "detail": setting, "hover": f"{tool} ({setting}): mean {values.mean():.3f}"}
            rows += [panel | {"x": round(at / len(values), 4), "y": round(values[at], 4)} for at in steps.tolist()]
            rows.append(rows[-1] | {"x": 1})
        return self._of(BY_QUERY, rows, board, n=f"{board.count(N_QUERIES.name):,}", why_empty="No query is asked.")

    def by_errors(self, board: Board) -> Figure:
        rows = []
        for tool, setting in self._shown(board) if board.count(N_POSSIBLE.name) else ():
            curves = self._stored("homology_curves", board, ["level", "stratum_bin"])
            for point in curves[tool, setting, board.level, board.stratum_bin].to_pylist():
                place = {"x": point["errors_per_query"], "y": round(point["sensitivity"], 6)}
                rows.append({"panel": tool, "detail": setting, "hover": f"{tool} ({setting})", **place})
                if point["is_lower_bound"]:
                    rows.append(rows[-1] | {"is_marked": True})
                    break
        ends = "A dot is where a tool's hits end." if any("is_marked" in row for row in rows) else ""
        n_possible = f"{board.count(N_POSSIBLE.name):,}"
        return self._of(BY_ERRORS, rows, board, n=n_possible, ends=ends, why_empty="No pair is possible.")

    def evalues(self, board: Board) -> Figure:
        """On all queries, whatever the board's level and stratum."""
        study, best = self._snapshot.study, dict(board.shown)
        decoys = [name for name, real in study.decoys.items() if real == board.relative] if board.relative else [None]
        points: dict[tuple[str, str | None], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self._published.chance:
            if row["relative"] in decoys and not row["truth_set"] and self._has_tool(row["tool"]):
                points[row["tool"], row["relative"]][row["setting"]].append(row)
        rows = []
        for (tool, decoy), settings in points.items():
            setting = best[tool] if best.get(tool) in settings else min(settings)
            rows += [
                {"panel": f"{tool}, {decoy}" if decoys[1:] else tool, "detail": setting, "is_small": bool(row["note"])}
                | {"claimed": row["cutoff"], "observed": row["pairs_per_query"]}
                | {"hover": f"E-value {row['cutoff']:g}: {row['pairs_per_query']:.3g} pairs a query"}
                for row in settings[setting]
            ]
        queries = (
            self._snapshot.shards("proteins", relative=None)
            if board.relative
            else self._snapshot.shards("scop_domains")
        )
        remedy = (
            f"Search a decoy of {board.relative} (decoy_of in the study)" if board.relative else "Search the domains"
        )
        return EVALUES.of(
            rows,
            subject=f"{study.name} · {f'decoy of {board.relative}' if board.relative else 'SCOP domains'}",
            pairs=f"pairs with a decoy of {board.relative}" if board.relative else "pairs of different folds",
            n=f"{queries[0].rows:,}",
            not_run=", ".join(tool for tool in best if self._has_tool(tool) and all(tool != own for own, _ in points)),
            why_empty=f"{remedy} with a tool that gives E-values, to see whether they are honest.",
        )

    def _of(self, figure: Figure, rows: list[Row], board: Board, **words: str) -> Figure:
        subject = [self._snapshot.study.name, board.against, *([] if board.relative else [board.level, board.stratum])]
        return figure.of(rows, subject=" · ".join(subject), not_run=", ".join(self._not_run(board)), **words)

    def _shown(self, board: Board) -> list[tuple[str, str]]:
        return [(tool, setting) for tool, setting in board.shown if self._has_tool(tool)]

    def _not_run(self, board: Board) -> list[str]:
        return [tool for tool in self._published.not_run(board) if self._has_tool(tool)]

    def _stored(self, asset: str, board: Board, by: Sequence[str]) -> dict[tuple[str, ...], pa.Table]:
        """The rows of a board's truth, by tool, setting and further columns."""
        if (key := (asset, board.relative, board.truth_set)) not in self._tables:
            # Of hundreds of settings only the best are drawn. SCOP's differ from one board to the next.
            searches = [{"tool": tool, "setting": setting} for tool, setting in board.shown] if board.relative else [{}]
            labels = {"relative": board.relative, "truth_set": board.truth_set}
            rows = pa.concat_tables(self._snapshot.table(asset, **search, **labels) for search in searches)
            self._tables[key] = dict(split(rows, ["tool", "setting", *by]))
        return self._tables[key]

    def _class_of(self, queries: pa.ChunkedArray) -> np.ndarray:
        names, letters = self._classes
        return letters[numbers(queries, names)]

    @cached_property
    def _classes(self) -> tuple[pa.Array, np.ndarray]:
        domains = self._snapshot.table("scop_domains", ["protein", "scop_class"])
        letters = [own.partition(".")[0] for own in domains["scop_class"].to_pylist()]
        return domains["protein"].combine_chunks(), np.array(letters)
