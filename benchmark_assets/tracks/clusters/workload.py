"""Whose costs belong to the cluster track. A finder has no queries, so it is priced by its whole run."""

from benchmark_assets.costs.workload import ScoredSearch, Searched, Workload
from benchmark_assets.engine.planner import Planner
from benchmark_assets.study.model import Study
from benchmark_assets.study.search import DEFAULT_SETTING


def _finders(study: Study) -> list[str]:
    return [entry.tool for entry in study.clusters.predictions] if study.clusters else []


def _measure(planner: Planner) -> Searched:
    return Searched(None, [ScoredSearch(tool, DEFAULT_SETTING) for tool in _finders(planner.study)])


WORKLOAD = Workload("clusters", _finders, [], _measure)
