"""What the assets that are made from the whole graph have in common."""

from typing import Any

from benchmark_assets.engine.chain import unbroken_chain
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.store.snapshot import Snapshot


def gathering_task(planner: Planner, asset: str, **params: Any) -> Task:
    """A task that is rebuilt when anything upstream has changed, and refused when something there is stale."""
    versions = {manifest.asset: manifest.version for manifest in unbroken_chain(planner.graph, planner.store, asset)}
    return Task(params={"study": planner.study, "versions": versions, **params})


def snapshot_of(work: Work) -> Snapshot:
    return Snapshot(work.store, work.params["study"], list(work.params["versions"]), work.store.manifests)
