"""The homology track's part of the export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmark_assets.figures.figure import Figure, Row
from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.citations import cite
from benchmark_assets.paper.parts import Cell, Number, Paper, Selection, Table
from benchmark_assets.paper.wording import in_words, tool_in_words
from benchmark_assets.tracks.homology.figures import Figures
from benchmark_assets.tracks.homology.pairs import families, scop
from benchmark_assets.tracks.homology.pairs.metrics import (
    AT_ERRORS,
    LOWER_BOUND,
    ON_FOLDSEEKS_SCALE,
    TO_FIRST_FALSE,
    Metric,
)
from benchmark_assets.tracks.homology.published import Board, Published, lineup, row_name
from benchmark_assets.tracks.homology.searching import SPACE
from benchmark_assets.tracks.homology.sources import Versioned


def paper(experiment: Experiment, selection: Selection) -> Paper:
    published = Published(experiment.snapshot)
    every = [board.narrowed(selection.has) for board in published.boards()]
    boards = [board for board in every if board.scores and board.stratum == selection.stratum]
    truth_set = selection.truth_set or next((board.truth_set for board in boards if board.relative), None)
    relatives = selection.relatives or list(experiment.study.relatives)
    chosen = {
        "scop": [board for board in boards if not board.relative],
        "proteins": [board for board in boards if board.truth_set == truth_set and board.relative in relatives],
    }
    parts = {name: own for name, own in chosen.items() if own}
    figures = Figures(published, boards, selection.has)
    return Paper(
        [figure for name, own in parts.items() for figure in _figures(figures, name, own, selection) if figure.rows],
        [_table(published, f"homology_{name}", own, selection) for name, own in parts.items()],
        list(_methods(published, parts)) if parts else [],
        strata=list(dict.fromkeys(board.stratum for board in every if board.stratum_axis != "all")),
    )


def _figures(figures: Figures, name: str, boards: Sequence[Board], selection: Selection) -> Iterator[Figure]:
    """Curves are drawn for each level of SCOP, and for the relatives that were asked for, or else the first."""

    def named(figure: Figure, suffix: str) -> Figure:
        return replace(figure, name=f"{figure.name}_{suffix}")

    yield named(figures.ranking(boards), name)
    for board in boards if name == "scop" or selection.relatives else boards[:1]:
        suffix = board.relative or f"scop_{board.level}"
        yield from (named(figure, suffix) for figure in (figures.by_query(board), figures.by_errors(board)))
    for board in boards[:1] if name == "scop" else boards:
        yield named(figures.evalues(board), board.relative or name)


def _table(published: Published, name: str, boards: Sequence[Board], selection: Selection) -> Table:
    """Its CSV file has every metric of every setting."""
    records = [record for board in boards for record in _records(published, board, selection)]
    marks = "The leader is in bold, and † marks a tool that cannot be told from it."
    start = "Mean sensitivity to the first false positive, with its 95% bootstrap interval"
    if boards[0].relative:
        cells: list[dict[str, Cell]] = [
            {"Tool": row} | {str(board.relative): _number(board, search, TO_FIRST_FALSE) for board in boards}
            for row, search in lineup(boards).items()
        ]
        sizes: dict[str, Cell] = {str(board.relative): Number(board.n_queries, form=",") for board in boards}
        caption = f"{start}. Each tool has one setting for all relatives. {marks}"
        title = f"Homology detection on pairs that share a {boards[0].truth_set} family"
        return Table(name, title, caption, cells, records, [{"Tool": "Asked queries", **sizes}])
    columns = {"First false positive": TO_FIRST_FALSE, "Foldseek's scale": ON_FOLDSEEKS_SCALE}
    columns |= {f"{rate} EPQ": metric for rate, metric in AT_ERRORS.items()}
    cells = [
        {"Tool (level)": f"{row_name(*search)} ({board.level})"}
        | {title: _number(board, search, metric) for title, metric in columns.items()}
        for board in boards
        for search in board.shown
    ]
    asked = in_words(f"{board.n_queries:,} ({board.level})" for board in boards)
    caption = (
        f"{start}, and sensitivity at 0.1, 1 and 10 errors per query (EPQ), where + marks a lower bound because the "
        f"hits end before that many errors. {marks} Asked queries: {asked}."
    )
    return Table(name, f"Homology detection on SCOP domains ({boards[0].stratum})", caption, cells, records)


def _records(published: Published, board: Board, selection: Selection) -> Iterator[Row]:
    for (tool, setting), scores in board.scores.items():
        first, standing = board.sensitivity(tool, setting), board.standing(tool, setting)
        yield (
            {"tool": tool, "setting": setting, **board.labels}
            | {metric: row["value"] for metric, row in scores.items()}
            | {"ci_low": first["ci_low"], "ci_high": first["ci_high"]}
            | {key: standing.get(key) for key in ("rank", "n_settings", "is_distinguishable")}
            | {"notes": "; ".join(f"{metric}: {row['note']}" for metric, row in scores.items() if row["note"])}
        )
    for tool in filter(selection.has_tool, published.not_run(board)):
        yield {"tool": tool, **board.labels, "notes": "not run"}


def _number(board: Board, search: tuple[str, str], metric: Metric) -> Cell:
    if search not in board.scores:
        return Number(None, missing="not run")
    if not (score := board.scores[search].get(metric.name)):
        return "-"
    if metric is TO_FIRST_FALSE:
        standing = board.standing(*search)
        is_leader = standing.get("rank") == 1
        mark = "†" if not is_leader and standing.get("is_distinguishable") is False else ""
        return Number(score["value"], score["ci_low"], score["ci_high"], ".4f", is_leader, mark)
    return Number(score["value"], form=".4f", mark="+" if score["note"] == LOWER_BOUND else "")


def _methods(published: Published, parts: dict[str, list[Board]]) -> Iterator[str]:
    snapshot = published.snapshot
    if "scop" in parts:
        n_domains, tools = snapshot.manifest("scop_domains").rows, _scop_tools(published, parts["scop"][0])
        yield f"{n_domains:,} SCOP domains {cite('scope')} were searched against themselves with {tools}."
        yield from (f"Level {level}: {text[0].lower()}{text[1:]}" for level, text in scop.DEFINITIONS.items())
        yield "A query was asked at the first three levels if it had a true pair at each; at the last, if it had one."
    if "proteins" in parts:
        truth_set = parts["proteins"][0].truth_set
        yield f"Searches of a relative were also scored as pairs of proteins, by their {truth_set} families."
        yield f"{families.DEFINITION} A query was asked if it had a true pair."
    yield "A pair had the best score of its hits, and self-hits were left out."
    yield (
        "A query's sensitivity to the first false positive is the share of its true pairs that score strictly better "
        "than its best false pair. It was averaged over the asked queries, counting a query without a hit as 0."
    )
    if "scop" in parts:
        yield f"Foldseek's scale {cite('foldseek')} adds one to a query's true pairs at superfamily and fold level."
    yield (
        f"Sensitivity at x errors per query {cite('reseek')} is the share of all true pairs kept by the most lenient "
        "cutoff that keeps at most x false pairs for each query, with equal scores kept together."
    )
    units = " or ".join(
        "superfamilies" if name == "scop" else "groups of queries with the same families" for name in parts
    )
    bootstrap = snapshot.study.bootstrap
    resamples = f"{bootstrap.resamples:,} bootstrap resamples {cite('bootstrap')}"
    yield f"Intervals are from {resamples} of {units} (seed {bootstrap.seed})."
    if any(row["relative"] for row in published.chance) and "proteins" in parts:
        yield "Chance pairs were counted by searching decoys of the relatives, in which every pair is false."


def _scop_tools(published: Published, board: Board) -> str:
    entries = SPACE.entries(published.snapshot.study).values()

    def described(tool: str) -> str:
        settings = [setting for own, setting in board.scores if own == tool]
        versions = (Versioned.of(published.searches[tool, setting, None]).version for setting in settings)
        return tool_in_words([entry for entry in entries if entry.tool == tool], versions, settings)

    return in_words(described(tool) for tool, _ in board.shown)
