"""What SCOP's searches are run on, and what their cost is divided by."""

from benchmark_assets.costs.workload import ScoredSearch, Searched, Workload
from benchmark_assets.engine.planner import Planner
from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.study.model import Study
from benchmark_assets.tracks.homology.tables import ScopDomains, ScopPairs
from benchmark_assets.tracks.proteins.calls.facts import HitFacts

SPACE = SearchSpace("homology", "homology", ScopDomains)


def _tools(study: Study) -> list[str]:
    return [entry.tool for entry in SPACE.entries(study).values()]


def _measure(planner: Planner) -> Searched:
    searches = [
        ScoredSearch(
            str(shard.labels["tool"]),
            str(shard.labels["setting"]),
            has_foreign_queries=bool(HitFacts.of(shard).n_foreign_queries),
        )
        for shard in planner.select(ScopPairs)
    ]
    return Searched(planner.select(ScopDomains).rows, searches)


WORKLOAD = Workload(SPACE.track, _tools, [ScopPairs, ScopDomains], _measure)
