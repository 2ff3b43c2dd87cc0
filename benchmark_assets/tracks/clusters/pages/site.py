"""The list of the cluster track's pages. Their templates and scripts are in the folder `site`."""

from collections.abc import Sequence
from pathlib import Path

from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.pages.page import Covered, Files, Page, Pages
from benchmark_assets.tracks.clusters.pages.scopes import scopes
from benchmark_assets.tracks.clusters.result import HEADLINES


def _context(experiments: Sequence[Experiment], files: Files) -> Row:
    return {"scopes": {experiment.name: scopes(experiment) for experiment in experiments}, "headlines": HEADLINES}


def _covered(experiment: Experiment) -> dict[str, Covered]:
    statuses: dict[str, list[str]] = {}
    for shard in experiment.snapshot.manifest("cluster_scores").shards:
        statuses.setdefault(str(shard.labels["tool"]), []).append(shard.status)
    return {tool: Covered(found.count("done"), len(found)) for tool, found in statuses.items()}


PAGES = Pages(
    "clusters", "Gene clusters", Path(__file__).with_suffix(""), [Page("clusters", "Gene clusters")], _context, _covered
)
