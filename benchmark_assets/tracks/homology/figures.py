"""The figures of the homology track, for its page and for the export."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from benchmark_assets.figures import charts
from benchmark_assets.figures.figure import Figure, Row, Spec
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.study.search import DEFAULT_SETTING
from benchmark_assets.tracks.homology.pairs.tally import CLAIMED_EVALUES
from benchmark_assets.tracks.homology.published import Board, Published, lineup
from benchmark_assets.tracks.homology.rows import numbers, split

MAX_POINTS = 200
# For each table of curves: the further columns that tell one from another, and those of its points.
_CURVES = {
    "query_sensitivities": ([], ["query", "sensitivity"]),
    "homology_curves": (["stratum_bin"], ["errors_per_query", "sensitivity", "is_lower_bound"]),
}
_SETTINGS = "Each tool is at its best setting.{is_at_best}"
_GREY = "The other tools are in grey.{has_others}"
_LEFT_OUT = "Not run: {not_run}."


def _evalue_chart() -> Spec:
    honest = {
        "data": {"values": [{"claimed": end, "observed": end} for end in (CLAIMED_EVALUES[0], CLAIMED_EVALUES[-1])]},
        "mark": {"type": "line", "color": charts.MUTED, "strokeWidth": 0.8, "strokeDash": [3, 3]},
    }
    line = {"mark": {"type": "line", "color": charts.ACCENT, "strokeWidth": 1.6}}
    layers = [honest, *(charts.only("datum.observed > 0", layer) for layer in (line, charts.dot()))]
    x, y = (
        charts.number_axis("claimed", None, type="log"),
        charts.number_axis("observed", "Pairs per query", type="log"),
    )
    chart = {"width": 112, "height": 104, "encoding": {"x": x, "y": y}, "layer": layers}
    return charts.in_panels(chart, 5, letters=22, foot="Claimed E-value")


RANKING = Figure(
    "homology_ranking",
    "Sensitivity to the first false positive, by {panels}",
    [
        "A dot is the mean, over the n asked queries, of the share of a query's true pairs that rank above its first "
        "false one.",
        f"Bars are 95% bootstrap intervals, which need {MIN_GROUPS} {{groups}}.",
        "Each tool has the one of its settings that is best over all the panels.{has_chosen}",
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
        "A dot is where a tool's hits end. Beyond it, the curve is a lower bound.{has_ends}",
        _SETTINGS,
        _GREY,
        _LEFT_OUT,
    ],
    charts.curves(
        charts.number_axis("x", "Errors per query", type="log", domain=[0.001, 10]),
        charts.number_axis("y", "Sensitivity", zero=True),
    ),
)
EVALUES = Figure(
    "homology_evalues",
    "Observed against claimed E-values",
    [
        "How many {pairs} reach each E-value, for each of {n} queries.",
        "Honest E-values lie on the dashed line. Above it, a tool's hits are less significant than it claims.",
        "An E-value that no such pair reaches has no dot.",
        "A hollow dot may be too low, as the tool's output ends before it.",
        "Not run, or without E-values: {not_run}.",
    ],
    _evalue_chart(),
)


def _detail(setting: str) -> str:
    return "" if setting == DEFAULT_SETTING else setting


def _dot(board: Board, search: tuple[str, str]) -> Row:
    if search not in board.scores:
        return {"missing": "not run"}
    score = board.sensitivity(*search)
    hover = score["note"] if score["value"] is None else f"{score['value']:.4f}"
    return {
        "value": score["value"],
        "low": score["ci_low"],
        "high": score["ci_high"],
        "missing": "undefined",
        "hover": hover,
    }


def _is_at_best(board: Board) -> bool:
    return all(board.standing(*search) for search in board.shown)


class Figures:
    """The filled figures of one experiment, for the tools and settings that `has` accepts."""

    def __init__(
        self,
        published: Published,
        boards: Sequence[Board],
        has: Callable[[str, str | None], bool] = lambda tool, setting: True,
    ) -> None:
        self._published, self._snapshot, self._boards, self._has = published, published.snapshot, boards, has
        self._tables: dict[tuple[str, str | None], dict[tuple[str | None, ...], pa.Table]] = {}

    def ranking(self, boards: Sequence[Board]) -> Figure:
        """A panel for each level of SCOP, or for each relative."""
        rows, first, searches = [], boards[0], lineup(boards)
        scored = {tool for tool, _ in searches.values()}
        for board in boards:
            panel = {"panel": board.relative or board.level, "detail": f"n = {board.n_queries:,}"}
            for name, search in searches.items():
                rows.append(panel | {"name": name} | _dot(board, search))
            rows += [
                panel | {"name": tool, "missing": "not run"} for tool in self._not_run(board) if tool not in scored
            ]
        return RANKING.of(
            rows,
            subject=f"{self._snapshot.study.name} · {first.truth_set or f'SCOP domains · {first.stratum}'}",
            has_chosen=any(len(board.scores) > len(board.shown) for board in boards),
            panels="relative" if first.relative else "level",
            groups="protein groups" if first.relative else "superfamilies",
        )

    def by_query(self, board: Board) -> Figure:
        rows = []
        for tool, setting in board.shown if board.standings else ():
            stored = self._stored("query_sensitivities", board)[tool, setting, board.truth_set, board.level]
            values = stored["sensitivity"].to_numpy()
            if board.stratum != "all":
                values = values[self._class_of(stored["query"]) == board.stratum_bin]
            places = np.unique(np.linspace(0, len(values) - 1, MAX_POINTS).astype(int))
            steps = places[np.diff(values[places], prepend=2) != 0]
            panel = {
                "panel": tool,
                "detail": _detail(setting),
                "hover": f"{tool} ({setting}): mean {values.mean():.3f}",
            }
            rows += [panel | {"x": round(at / len(values), 4), "y": round(values[at], 4)} for at in steps.tolist()]
            rows.append(rows[-1] | {"x": 1})
        return self._of(BY_QUERY, rows, board, n=f"{board.n_queries:,}", why_empty="No query is asked.")

    def by_errors(self, board: Board) -> Figure:
        rows = []
        for tool, setting in board.shown if board.n_possible else ():
            curves = self._stored("homology_curves", board)
            points = curves[tool, setting, board.truth_set, board.level, board.stratum_bin].to_pylist()
            panel = {"panel": tool, "detail": _detail(setting), "hover": f"{tool} ({setting})"}
            own = [panel | {"x": point["errors_per_query"], "y": round(point["sensitivity"], 6)} for point in points]
            ends = [
                row | {"is_marked": True} for row, point in zip(own, points, strict=True) if point["is_lower_bound"]
            ]
            rows += [*own, *ends[:1]]
        has_ends = any("is_marked" in row for row in rows)
        return self._of(
            BY_ERRORS, rows, board, n=f"{board.n_possible:,}", has_ends=has_ends, why_empty="No pair is possible."
        )

    def evalues(self, board: Board) -> Figure:
        """On all queries, whatever the board's level and stratum."""
        study, best = self._snapshot.study, dict(board.shown)
        has_several = list(study.decoys.values()).count(board.relative or "") > 1
        points: dict[tuple[str, str | None], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self._published.chance_of(board.relative):
            if not row["truth_set"] and self._has(row["tool"], row["setting"]):
                points[row["tool"], row["relative"]][row["setting"]].append(row)
        rows = []
        for (tool, decoy), settings in points.items():
            setting = best[tool] if best.get(tool) in settings else min(settings)
            rows += [
                {
                    "panel": f"{tool}, {decoy}" if has_several else tool,
                    "detail": _detail(setting),
                    "is_small": bool(row["note"]),
                }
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
        without_rows = f"{remedy} with a tool that gives E-values, to see whether they are honest."
        return EVALUES.of(
            rows if any(row["observed"] for row in rows) else [],
            subject=f"{study.name} · {f'decoy of {board.relative}' if board.relative else 'SCOP domains'}",
            pairs=f"pairs with a decoy of {board.relative}" if board.relative else "pairs of different folds",
            n=f"{queries[0].rows:,}",
            not_run=", ".join(tool for tool in best if all(tool != own for own, _ in points)),
            why_empty="No tool reports a chance pair with an E-value of 10 or less." if rows else without_rows,
        )

    def _of(self, figure: Figure, rows: list[Row], board: Board, **words: object) -> Figure:
        subject = [self._snapshot.study.name, board.against, *([] if board.relative else [board.level, board.stratum])]
        return figure.of(
            rows,
            subject=" · ".join(subject),
            not_run=", ".join(self._not_run(board)),
            is_at_best=_is_at_best(board),
            has_others=len(board.shown) > 1,
            **words,
        )

    def _not_run(self, board: Board) -> list[str]:
        return [tool for tool in self._published.not_run(board) if self._has(tool, None)]

    def _stored(self, asset: str, board: Board) -> dict[tuple[str | None, ...], pa.Table]:
        """A relative's curves. Of hundreds of settings, only those that some board shows are read."""
        if (key := (asset, board.relative)) not in self._tables:
            shown = {search for other in self._boards if other.relative == board.relative for search in other.shown}
            every = self._snapshot.shards(asset, relative=board.relative)
            shards = self._snapshot.sound([s for s in every if (s.labels["tool"], s.labels["setting"]) in shown])
            by = ["tool", "setting", "truth_set", "level", *_CURVES[asset][0]]
            parts = self._snapshot.store.read_parts(shards, [*by, *_CURVES[asset][1]], True)
            self._tables[key] = {curve: rows for part in parts for curve, rows in split(part, by)}
        return self._tables[key]

    def _class_of(self, queries: pa.ChunkedArray) -> np.ndarray:
        names, letters = self._classes
        return np.asarray(letters[numbers(queries, names)])

    @cached_property
    def _classes(self) -> tuple[pa.Array, np.ndarray]:
        domains = self._snapshot.table("scop_domains", ["protein", "scop_class"])
        letters = [own.partition(".")[0] for own in domains["scop_class"].to_pylist()]
        return domains["protein"].combine_chunks(), np.array(letters)
