"""The list of the protein track's pages. Their templates and scripts are in the folder `site`."""

from collections.abc import Sequence
from pathlib import Path

from benchmark_assets.pages.experiment import Experiment, Row, cited
from benchmark_assets.pages.page import Covered, Files, Page, Pages
from benchmark_assets.tracks.proteins.pages.boards import MAX_CURVES, boards
from benchmark_assets.tracks.proteins.pages.methods import worked_example
from benchmark_assets.tracks.proteins.pages.tools import tools

# A stratum with fewer annotations than this is greyed.
MIN_ANNOTATIONS = 30
AXES = {"length": "Length", "identity": "Identity", "plddt": "pLDDT", "feature_type": "Feature type"}


def _context(experiments: Sequence[Experiment], files: Files) -> Row:
    index = [_index(experiment, files) for experiment in experiments]
    return {
        "site": {"experiments": index, "axes": AXES, "min_annotations": MIN_ANNOTATIONS, "max_curves": MAX_CURVES},
        "tools": {experiment.name: tools(experiment) for experiment in experiments},
        "worked_example": worked_example,
    }


def _index(experiment: Experiment, files: Files) -> Row:
    """What a page knows of an experiment before it loads a board. The boards are added to `files`."""
    study = experiment.study
    return {
        "name": study.name,
        "truth_sets": [{"name": name, "release": truth.release} for name, truth in study.truth_sets.items()],
        "relatives": [{"name": name, "mya": relative.mya} for name, relative in study.relatives.items()],
        "prices": study.compute.prices.model_dump(),
        "costs": experiment.costs,
        "tools": sorted({entry.tool for entry in study.searches}),
        "baselines": [entry.tool for entry in study.searches if entry.run],
        "traces": cited(experiment.snapshot.inputs(experiment.snapshot.shards("trace_files"))),
        "boards": [
            {
                "truth_set": board.truth_set,
                "relative": board.relative,
                "scores": files.add_data(board.scores),
                "curves": files.add_data(board.curves),
            }
            for board in boards(experiment)
        ],
    }


def _covered(experiment: Experiment) -> dict[str, Covered]:
    return {tool.name: tool.covered(dedup_or_raw="raw") for tool in tools(experiment)}


PAGES = Pages(
    "proteins",
    "Annotation",
    Path(__file__).with_suffix(""),
    [Page("leaderboard", "Leaderboard"), Page("plots", "Plots"), Page("tools", "Tools")],
    _context,
    _covered,
)
