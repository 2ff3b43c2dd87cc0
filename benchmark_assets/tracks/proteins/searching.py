"""What the protein track's searches are run on, and what their cost is divided by."""

from benchmark_assets.costs.workload import ScoredSearch, Searched, Workload
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.table import Table
from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.study.model import Study
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.tables import Hits
from benchmark_assets.tracks.proteins.reference.tables import Proteins

SPACE = SearchSpace("proteins", None, Proteins, lambda study: list(study.relatives_and_decoys), content="md5")


def workload(space: SearchSpace, searches: type[Table]) -> Workload:
    """Of the searches that are shards of this table."""

    def tools(study: Study) -> list[str]:
        return [entry.tool for entry in space.entries(study).values()]

    def measure(planner: Planner) -> Searched:
        scored = [
            ScoredSearch(
                str(shard.labels["tool"]),
                str(shard.labels["setting"]),
                shard.labels.get("relative"),
                has_foreign_queries=bool(HitFacts.of(shard).n_foreign_queries),
            )
            for shard in planner.select(searches)
        ]
        return Searched(space.select(planner, None).rows, scored)

    return Workload(space.track, tools, [searches, space.sequences], measure)


WORKLOAD = workload(SPACE, Hits)
