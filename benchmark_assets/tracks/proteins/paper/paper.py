"""The protein track's answer to the export."""

from dataclasses import replace

from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.parts import Paper, Selection, require_among
from benchmark_assets.tracks.proteins.diagnosis.paper import errors
from benchmark_assets.tracks.proteins.pages.methods import call_sets
from benchmark_assets.tracks.proteins.paper.comparison import Comparison
from benchmark_assets.tracks.proteins.paper.figure_rows import filled_figures
from benchmark_assets.tracks.proteins.paper.methods import methods
from benchmark_assets.tracks.proteins.paper.tables import tables
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.scores.metrics import METRICS


def paper(experiment: Experiment, selection: Selection) -> Paper:
    require_among("--calls", [selection.calls], call_sets(experiment))
    if selection.metric:
        published = experiment.snapshot.table("results", ["metric"])["metric"].unique().to_pylist()
        require_among("--metric", [selection.metric], [name for name in METRICS if name in published])
    calls = selection.calls or call_sets(experiment)[0]
    truth_sets = [selection.truth_set] if selection.truth_set else experiment.study.truth_sets
    comparisons = [Comparison(experiment, selection, truth_set, calls) for truth_set in truth_sets]
    strata = [stratum for each in comparisons for stratum in each.named_strata]
    shown = [each for each in comparisons if each.has_scores]
    return sum(map(_exhibits, shown), Paper(methods=list(methods(shown)) if shown else (), strata=strata))


def _exhibits(comparison: Comparison) -> Paper:
    """Their files are named after the truth set."""
    truth_set, relatives = comparison.truth_set, list(filter(None, comparison.in_detail))
    paper = Paper(list(filled_figures(comparison)), list(tables(comparison)))
    if comparison.stratum == ALL:
        paper += errors(comparison.experiment, truth_set, relatives, comparison.calls, comparison.selection)
    return replace(
        paper,
        figures=[replace(figure, name=f"{truth_set}_{figure.name}") for figure in paper.figures],
        tables=[replace(table, name=f"{truth_set}_{table.name}") for table in paper.tables],
    )
