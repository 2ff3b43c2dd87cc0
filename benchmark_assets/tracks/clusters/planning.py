"""What the plans of the track's steps have in common."""

from collections.abc import Callable, Iterator, Sequence

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Task
from benchmark_assets.store.records import Labels
from benchmark_assets.study.clusters import Clusters, Predictions
from benchmark_assets.study.model import Study


def clusters_of(study: Study) -> Clusters:
    assert study.clusters
    return study.clusters


def entries_of(planner: Planner, labels: Labels) -> dict[str, Predictions]:
    """The study's entries that give a tool's predictions for a scope, by their label."""
    return {
        str(index): entry
        for index, entry in enumerate(clusters_of(planner.study).predictions)
        if entry.tool == labels["tool"] and (not entry.scopes or labels["scope"] in entry.scopes)
    }


def tasks_after[P](planner: Planner, tables: Sequence[type[Table]], params: Callable[[Labels], P]) -> Iterator[Task[P]]:
    """A task for each scope and tool, on its shards of one step's tables. A reason for having none is passed on."""
    for shard in planner.all_shards(tables[0]):
        if shard.status == "done":
            uses = [planner.select(table, **shard.labels) for table in tables]
            yield Task(shard.labels, uses, params=params(shard.labels))
        else:
            yield Task(shard.labels, not_run=shard.reason)
