"""The list of the cluster track's pages. Their templates and scripts are in the folder `site`."""

from collections.abc import Sequence
from pathlib import Path

from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.pages.page import Covered, Files, Page, Pages
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.tracks.clusters.outcomes import OUTCOMES
from benchmark_assets.tracks.clusters.pages.figures import filled_figures
from benchmark_assets.tracks.clusters.pages.known import known_clusters
from benchmark_assets.tracks.clusters.pages.scopes import Scope, scopes
from benchmark_assets.tracks.clusters.paired import p_text
from benchmark_assets.tracks.clusters.result import HEADLINES, METRICS


def _context(experiments: Sequence[Experiment], files: Files) -> Row:
    found = {experiment.name: scopes(experiment) for experiment in experiments}
    return {
        "scopes": found,
        "addresses_of_scopes": {
            (name, scope.name): files.add_data(_data(scope)) for name in found for scope in found[name]
        },
        "page_data": {
            "metrics": {name: vars(metric) for name, metric in METRICS.items()},
            "outcomes": list(OUTCOMES),
            "experiments": [experiment.cost_data("clusters", [], is_whole_run=True) for experiment in experiments],
        },
        "headlines": HEADLINES,
        "metrics": METRICS,
        "outcomes": OUTCOMES,
        "p_text": p_text,
        "min_contigs": MIN_GROUPS,
    }


def _data(scope: Scope) -> Row:
    data: Row = {
        "experiment": scope.experiment.name,
        "name": scope.name,
        "records": scope.records,
        "finders": [
            {"tool": finder.tool, "figures": finder.figures, "inputs": finder.inputs}
            | {"shown": {metric: finder.shown(metric) for metric in METRICS if finder.results}}
            for finder in scope.finders
        ],
        "figures": [figure.for_page() for figure in filled_figures(scope)],
    }
    if scope.scored:
        places, codes = known_clusters(scope)
        data["known"] = {"places": places.to_pydict(), "codes": [(tool, codes[tool].to_pylist()) for tool in codes]}
    return data


def _covered(experiment: Experiment) -> dict[str, Covered]:
    statuses: dict[str, list[str]] = {}
    for shard in experiment.snapshot.manifest("cluster_scores").shards:
        statuses.setdefault(str(shard.labels["tool"]), []).append(shard.status)
    return {tool: Covered(found.count("done"), len(found)) for tool, found in statuses.items()}


PAGES = Pages(
    "clusters", "Gene clusters", Path(__file__).with_suffix(""), [Page("clusters", "Gene clusters")], _context, _covered
)
