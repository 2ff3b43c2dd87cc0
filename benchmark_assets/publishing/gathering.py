"""What the assets that are made from the whole graph have in common."""

from typing import Any, Self

from benchmark_assets.engine.chain import unbroken_chain
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.task import Params
from benchmark_assets.store.folder import Store
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Study


class Gathered(Params, frozen=True):
    """With these params, a task is rebuilt when anything upstream has changed."""

    study: Study
    versions: dict[str, str]  # Of the assets upstream, in the order in which they are made.

    @classmethod
    def upstream_of(cls, asset: str, planner: Planner, **more: Any) -> Self:
        """Refuses when something there is stale."""
        chain = unbroken_chain(planner.graph, planner.store, asset)
        return cls(study=planner.study, versions={manifest.asset: manifest.version for manifest in chain}, **more)

    def snapshot(self, store: Store) -> Snapshot:
        return Snapshot(store, self.study, list(self.versions), store.manifests)
