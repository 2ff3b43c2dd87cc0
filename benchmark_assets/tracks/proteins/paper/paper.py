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
    require_among("--metric", [selection.metric], METRICS)
    calls = selection.calls or call_sets(experiment)[0]
    truth_sets = [selection.truth_set] if selection.truth_set else experiment.study.truth_sets
    comparisons = [Comparison(experiment, selection, truth_set, calls) for truth_set in truth_sets]
    strata = {each: each.named_strata for each in comparisons if each.lineup}
    if selection.stratum != "all":
        require_among("--stratum", [selection.stratum], dict.fromkeys(s for known in strata.values() for s in known))
    # Only some truth sets have a subset such as a type of feature.
    shown = [each for each, known in strata.items() if selection.stratum in ("all", *known)]
    if not shown:
        return Paper()
    return Paper(
        [figure for each in shown for figure in filled_figures(each)],
        [table for each in shown for table in tables(each)],
        list(methods(shown)),
    )
