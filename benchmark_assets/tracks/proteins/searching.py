"""What the protein track's searches are run on, and what their cost is divided by."""

from benchmark_assets.costs.workload import ScoredSearch, Searched, Workload
from benchmark_assets.engine.planner import Planner
from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.tables import Hits
from benchmark_assets.tracks.proteins.reference.tables import Proteins

SPACE = SearchSpace("proteins", None, Proteins, lambda study: list(study.relatives_and_decoys), content="md5")


def _measure(planner: Planner) -> Searched:
    searches = [
        ScoredSearch(
            str(shard.labels["tool"]),
            str(shard.labels["setting"]),
            shard.labels["relative"],
            has_foreign_queries=bool(HitFacts.of(shard).n_foreign_queries),
        )
        for shard in planner.select(Hits)
    ]
    return Searched(planner.select(Proteins, relative=None).rows, searches)


WORKLOAD = Workload(SPACE.track, lambda study: [entry.tool for entry in study.searches], [Hits, Proteins], _measure)
