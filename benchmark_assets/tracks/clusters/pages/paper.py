"""The cluster track's answer to the export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.citations import cite, work_of
from benchmark_assets.paper.parts import Cell, Number, Paper, Selection, Table
from benchmark_assets.paper.wording import counted, in_words
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.tracks.clusters.outcomes import OUTCOMES
from benchmark_assets.tracks.clusters.pages.figures import filled_figures
from benchmark_assets.tracks.clusters.pages.known import known_clusters
from benchmark_assets.tracks.clusters.pages.scopes import RESAMPLED, Finder, Scope, scopes
from benchmark_assets.tracks.clusters.paired import p_text
from benchmark_assets.tracks.clusters.planning import clusters_of
from benchmark_assets.tracks.clusters.result import LOWER_BOUNDS, METRICS, is_count
from benchmark_assets.tracks.clusters.uncertainty import WILSON


def paper(experiment: Experiment, selection: Selection) -> Paper:
    every = scopes(experiment, selection.has_tool)
    if not (shown := [scope for scope in every if scope.scored and selection.scope in (None, scope.name)]):
        return Paper()
    figures = [replace(each, name=f"{each.name}_{scope.name}") for scope in shown for each in filled_figures(scope)]
    tables = [table for scope in shown for table in (_headlines(scope), *_pairs(scope), _known(scope))]
    return Paper(figures, tables, list(_methods(shown)))


def _headlines(scope: Scope) -> Table:
    cells: list[dict[str, Cell]] = [
        {"Finder": finder.tool}
        | {"Known clusters": Number(finder.figures.get("scope.n_clusters_in_scope"), form=",.0f", missing="not run")}
        | {
            metric.title + " (lower bound)" * (name in LOWER_BOUNDS): _number(finder, name)
            for name, metric in METRICS.items()
        }
        for finder in scope.finders
    ]
    sentences = [
        f"{scope.subject}.",
        *([f"In brackets are {scope.intervals}."] if scope.intervals else []),
        "An unmatched prediction is unvalidated, not wrong.",
        *scope.caveats,
    ]
    return Table(f"cluster_headlines_{scope.name}", "Gene-cluster finders", " ".join(sentences), cells, scope.records)


def _number(finder: Finder, metric: str) -> Number:
    if not finder.results:
        return Number(None, missing="")
    shown = finder.shown(metric)
    return Number(shown["value"], shown["low"], shown["high"], ",.0f" if is_count(metric) else ".3f")


def _pairs(scope: Scope) -> Iterator[Table]:
    for metric, pairs in scope.pairs.items():
        if not pairs:
            continue
        cells: list[dict[str, Cell]] = [
            {
                "Finder A": pair.a,
                "Finder B": pair.b,
                "Only A": Number(pair.paired.n_only_a, form=",.0f"),
                "Only B": Number(pair.paired.n_only_b, form=",.0f"),
                "Difference": Number(pair.paired.difference, pair.paired.ci_low, pair.paired.ci_high),
                "Test": p_text(pair.paired.p_value),
                "Adjusted": p_text(pair.adjusted_p),
                "Recalls differ": "yes" if pair.differs else "not shown",
            }
            for pair in pairs
        ]
        tests = " or ".join(dict.fromkeys(pair.paired.test for pair in pairs))
        caption = (
            f"{scope.subject}. The known clusters that only one of two finders recovered, and the difference in "
            f"recall with its paired 95% interval. The test is the {tests}, adjusted by Holm's method for "
            f"{counted(len(pairs), 'pair')}."
        )
        assumptions = dict.fromkeys(filter(None, (pair.paired.assumption for pair in pairs)))
        yield Table(
            f"cluster_{metric.replace('.', '_')}_pairs_{scope.name}",
            f"Differences in {METRICS[metric].title.lower()}",
            " ".join([caption, *assumptions, *scope.caveats]),
            cells,
            [pair.record for pair in pairs],
        )


def _known(scope: Scope) -> Table:
    clusters, codes = known_clusters(scope)
    names = dict(enumerate(OUTCOMES))
    for tool, found in codes.items():
        clusters = clusters.append_column(f"{tool} outcome", [[names.get(code) for code in found.to_pylist()]])
    key = " ".join(f"{name.capitalize()}: {meaning[0].lower()}{meaning[1:]}" for name, meaning in OUTCOMES.items())
    caption = f"{scope.subject}. Positions are 0-based and half-open. {key}"
    return Table(f"cluster_outcomes_{scope.name}", "Who found each known cluster", caption, (), clusters.to_pylist())


def _methods(shown: Sequence[Scope]) -> Iterator[str]:
    experiment = shown[0].experiment
    section, bootstrap = clusters_of(experiment.study), experiment.study.bootstrap
    finders = {finder.tool: finder.version for scope in shown for finder in scope.scored}
    named = [
        " ".join(filter(None, [tool, cite(*filter(None, [work_of(tool)])), f"(version {version or 'not recorded'})"]))
        for tool, version in finders.items()
    ]
    mibig = " ".join(filter(None, ["MIBiG", experiment.public(section.truth.release), cite("mibig")]))
    source = f"the {in_words(section.truth.statuses)} entries of {mibig}" if section.truth.format == "mibig" else None
    sizes = [
        f"{scope.name} ({counted(int(scope.scored[0].figures['scope.n_clusters_in_scope']), 'cluster')} on "
        f"{counted(int(scope.scored[0].figures['scope.n_contigs']), 'contig')})"
        for scope in shown
    ]
    where = f"in the scope{'s' * (len(sizes) > 1)} {in_words(sizes)}"
    yield (
        f"Gene clusters predicted by {in_words(named)} were scored against known clusters from {source or 'a table'}, "
        f"{where if section.scopes else 'on the contigs where each finder made a prediction'}."
    )
    own_length = f" and {section.min_prediction_frac:g} of the prediction" if section.min_prediction_frac else ""
    yield (
        f"A cluster was recovered when a prediction that scored at least {section.min_p_bgc:g} shared at least "
        f"{section.min_cluster_frac:g} of the cluster{own_length}, and reciprocally when it shared "
        f"{section.reciprocal_frac:g} of both. The known clusters are incomplete, so the fraction of predictions that "
        "match one is a lower bound."
    )
    yield from dict.fromkeys(caveat for scope in shown for caveat in scope.caveats)
    kinds = {kind for scope in shown for kind in scope.interval_kinds}
    if RESAMPLED in kinds:
        yield (
            f"Where at least {MIN_GROUPS} contigs added to a figure, its 95% interval is from {bootstrap.resamples:,} "
            f"bootstrap resamples {cite('bootstrap')} of the contigs (seed {bootstrap.seed})."
        )
    if WILSON in kinds:
        yield (
            f"With fewer than {MIN_GROUPS} contigs, a fraction of counts has a 95% Wilson interval {cite('wilson')}, "
            "which takes the clusters or predictions on one contig as independent."
        )
    if tests := dict.fromkeys(pair.paired.test for scope in shown for each in scope.pairs.values() for pair in each):
        yield (
            f"Recalls were compared on the same clusters by the two-sided {' or '.join(tests)}, with Holm's adjustment "
            "for the pairs of finders in a scope."
        )
