"""The protein track's answer to the export."""

from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.parts import Paper, Selection, require_among
from benchmark_assets.tracks.proteins.pages.methods import call_sets
from benchmark_assets.tracks.proteins.paper.comparison import Comparison
from benchmark_assets.tracks.proteins.paper.figure_rows import filled_figures
from benchmark_assets.tracks.proteins.paper.methods import methods
from benchmark_assets.tracks.proteins.paper.tables import tables
from benchmark_assets.tracks.proteins.scores.metrics import METRICS


def paper(experiment: Experiment, selection: Selection) -> Paper:
    require_among("--calls", [selection.calls], call_sets(experiment))
    if selection.metric:
        published = experiment.snapshot.table("results", ["metric"])["metric"].unique().to_pylist()
        require_among("--metric", [selection.metric], [name for name in METRICS if name in published])
    calls = selection.calls or call_sets(experiment)[0]
    truth_sets = [selection.truth_set] if selection.truth_set else experiment.study.truth_sets
    comparisons = [Comparison(experiment, selection, truth_set, calls) for truth_set in truth_sets]
    if selection.stratum != "all":
        strata = dict.fromkeys(stratum for each in comparisons for stratum in each.named_strata)
        require_among("--stratum", [selection.stratum], strata)
    shown = [each for each in comparisons if each.has_scores]
    if not shown:
        return Paper()
    return Paper(
        [figure for each in shown for figure in filled_figures(each)],
        [table for each in shown for table in tables(each)],
        list(methods(shown)),
    )
