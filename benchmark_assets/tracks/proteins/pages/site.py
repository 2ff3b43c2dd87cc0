"""The list of the protein track's pages. Their templates and scripts are in the folder `site`."""

from collections.abc import Sequence
from functools import cache, partial
from operator import itemgetter
from pathlib import Path

from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.pages.page import Covered, Files, Page, Pages
from benchmark_assets.tracks.proteins.pages import plots
from benchmark_assets.tracks.proteins.pages.boards import add_boards
from benchmark_assets.tracks.proteins.pages.errors import errors_context, has_outcomes, has_pairs, versus_context
from benchmark_assets.tracks.proteins.pages.methods import CALL_SETS, call_sets, flawless_scores, worked_example
from benchmark_assets.tracks.proteins.pages.reach import reaches
from benchmark_assets.tracks.proteins.pages.tools import tools
from benchmark_assets.tracks.proteins.reference.axes import AXES, MIN_ANNOTATIONS
from benchmark_assets.tracks.proteins.reference.family_names import FamilyNames
from benchmark_assets.tracks.proteins.scores.metrics import METRICS


def _context(experiments: Sequence[Experiment], files: Files) -> Row:
    return {
        "site": {
            "experiments": [_index(experiment, files) for experiment in experiments],
            "axes": {
                name: {"title": axis.title, "label": axis.label, "needs_relative": axis.needs_relative}
                for name, axis in AXES.items()
            },
            "metrics": {
                name: {"title": metric.title, "meaning": metric.meaning, "kind": metric.kind, "formula": metric.formula}
                for name, metric in METRICS.items()
            },
            "bins": {stratum: title for each in experiments for stratum, title in _bin_titles(each).items()},
            "min_annotations": MIN_ANNOTATIONS,
        },
        "axes": [axis for axis in AXES.values() if axis.name != "all"],
        "tools": {experiment.name: tools(experiment) for experiment in experiments},
        "call_sets": CALL_SETS,
        "flawless_scores": flawless_scores,
        "reaches": reaches,
        "worked_example": worked_example,
    }


def _bin_titles(experiment: Experiment) -> dict[str, str]:
    strata = sorted(set(map(itemgetter("truth_set", "stratum_axis", "stratum_bin"), experiment.rankings)))
    names = cache(partial(FamilyNames.of, experiment.snapshot))
    return {
        f"{axis}={bin}": names(truth_set).label(bin) if AXES[axis].trait == "family" else AXES[axis].bin_title(bin)
        for truth_set, axis, bin in strata
    }


def _index(experiment: Experiment, files: Files) -> Row:
    """What a page knows of an experiment before it loads a board. The boards are added to `files`."""
    study = experiment.study
    return {
        **experiment.cost_data("proteins", (entry.tool for entry in study.searches if entry.run)),
        "truth_sets": [
            {"name": name, "release": experiment.public(truth.release)} for name, truth in study.truth_sets.items()
        ],
        "relatives": [{"name": name, "mya": relative.mya} for name, relative in study.relatives.items()],
        "odd_proteomes": [row for row in experiment.rows("proteome_coverage") if row["outlier"]],
        "call_sets": call_sets(experiment),
        "tools": sorted({entry.tool for entry in study.searches}),
        "boards": list(add_boards(experiment, files)),
    }


def _covered(experiment: Experiment) -> dict[str, Covered]:
    return {tool.name: tool.covered() for tool in tools(experiment)}


PAGES = Pages(
    "proteins",
    "Annotation",
    Path(__file__).with_suffix(""),
    [
        Page("leaderboard", "Leaderboard"),
        Page("plots", "Plots", plots.context),
        Page("errors", "Errors", errors_context, has_outcomes),
        Page("versus", "Versus", versus_context, has_pairs),
        Page("tools", "Tools"),
    ],
    _context,
    _covered,
)
