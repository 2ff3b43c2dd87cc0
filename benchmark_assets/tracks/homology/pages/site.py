"""The data of the Homology page. Its templates and its script are in the folder `site`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmark_assets.figures.figure import Figure
from benchmark_assets.pages.experiment import Experiment, Row, cited
from benchmark_assets.pages.page import Covered, Files, Page, Pages
from benchmark_assets.tracks.homology.figures import BY_ERRORS, BY_QUERY, EVALUES, RANKING, Figures
from benchmark_assets.tracks.homology.pairs import families, scop
from benchmark_assets.tracks.homology.pairs.metrics import METRICS
from benchmark_assets.tracks.homology.published import Board, Published
from benchmark_assets.tracks.homology.searching import SPACE
from benchmark_assets.tracks.homology.sources import Versioned

_SCORE = ("value", "ci_low", "ci_high", "note")


def _context(experiments: Sequence[Experiment], files: Files) -> Row:
    return {
        "scop_searches": {experiment.name: _scop_searches(experiment) for experiment in experiments},
        "metrics": METRICS,
        "scop_levels": scop.DEFINITIONS,
        "protein_level": families.DEFINITION,
    }


def _scop_searches(experiment: Experiment) -> list[Row]:
    snapshot = experiment.snapshot
    return [
        {**shard.labels, "reason": experiment.public(shard.reason)}
        | {"version": experiment.public(Versioned.of(shard).version) if shard.status == "done" else None}
        for shard in (snapshot.manifest("scop_pairs").shards if "scop_pairs" in snapshot.assets else ())
    ]


def _covered(experiment: Experiment) -> dict[str, Covered]:
    searches = Published(experiment.snapshot).searches
    settings = {(str(tool), setting, relative is None) for tool, setting, relative in searches}
    possible = Counter(
        tool for tool, _, is_scop in settings for _ in ([None] if is_scop else experiment.study.relatives)
    )
    scored = Counter(tool for (tool, _, _), shard in searches.items() if shard.status == "done")
    return {tool: Covered(scored[tool], count) for tool, count in possible.items()}


def _page(experiments: Sequence[Experiment], files: Files) -> Row:
    return {
        "data": {
            "experiments": [_experiment(experiment, files) for experiment in experiments],
            "metrics": {name: {"title": each.title, "meaning": each.definition} for name, each in METRICS.items()},
            "figures": {figure.name: figure.for_page() for figure in (RANKING, BY_QUERY, BY_ERRORS, EVALUES)},
        }
    }


def _experiment(experiment: Experiment, files: Files) -> Row:
    """Each truth has a data file of its own, which the page loads when it is chosen."""
    published = Published(experiment.snapshot)
    boards = list(published.boards())
    figures, truths = Figures(published, boards), []
    for truth_set in dict.fromkeys(board.truth_set for board in boards):
        alike = [board for board in boards if board.truth_set == truth_set]
        bins = dict.fromkeys(board.stratum_bin for board in alike)
        overviews = {bin: _filling(figures.ranking([b for b in alike if b.stratum_bin == bin])) for bin in bins}
        shared = {"truth_set": truth_set, "overviews": files.add_data(overviews)}
        for relative in dict.fromkeys(board.relative for board in alike):
            data = {
                "boards": [_board(experiment, published, figures, b) for b in alike if b.relative == relative],
                "chance": [row for row in published.chance_of(relative) if row["truth_set"] in (None, truth_set)],
                "inputs": _inputs(published, relative, truth_set),
            }
            truths.append(shared | {"relative": relative, "address": files.add_data(data)})
    baselines = [entry.tool for entry in SPACE.entries(experiment.study).values() if entry.run]
    return experiment.cost_data(SPACE.track, baselines) | {"truths": truths}


def _board(experiment: Experiment, published: Published, figures: Figures, board: Board) -> Row:
    return board.labels | {
        "definition": families.DEFINITION if board.relative else scop.DEFINITIONS[board.level],
        "figures": [_filling(draw(board)) for draw in (figures.by_query, figures.by_errors, figures.evalues)],
        "shown": board.shown,
        "standings": board.standings,
        "searches": [
            {"tool": tool, "setting": setting}
            | {"scores": {metric: {name: row[name] for name in _SCORE} for metric, row in scores.items()}}
            for (tool, setting), scores in board.scores.items()
        ],
        "not_run": [[tool, experiment.public(reason)] for tool, reason in published.not_run(board).items()],
    }


def _inputs(published: Published, relative: str | None, truth_set: str | None) -> Row:
    """The files of the truth, and those of each search."""
    snapshot = published.snapshot
    truth = snapshot.shards("scop_domains")
    if relative:
        truth = [
            shard
            for side in (None, relative)
            for shard in snapshot.shards("annotations", relative=side, truth_set=truth_set)
        ]
        truth += snapshot.shards("families", truth_set=truth_set)
    searches = [
        {"tool": tool, "setting": setting, **cited(shard.inputs)}
        for (tool, setting, other), shard in published.searches.items()
        if other == relative
    ]
    return {"truth": cited(snapshot.inputs(truth)), "searches": searches}


def _filling(figure: Figure) -> Row:
    """The page has each figure's definition once."""
    return {"name": figure.name, "rows": figure.rows, "words": figure.words}


PAGES = Pages(
    "homology",
    "Pairs",
    Path(__file__).with_suffix(""),
    [Page("homology", "Homology", _page, lambda experiment: "homology" in experiment.snapshot.assets)],
    _context,
    _covered,
)
