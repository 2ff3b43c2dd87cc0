"""What the assets of one Dagster run share: the output folder's lock, the workers and DuckDB."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import dagster as dg
from dagster_duckdb import DuckDBResource
from pydantic import Field, PrivateAttr

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import Progress, Run, no_progress
from benchmark_assets.engine.sql import duckdb_settings
from benchmark_assets.engine.workers import Workers, default_worker_count, open_workers
from benchmark_assets.store.folder import Store, store_of


class OutputFolder(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that a run writes to, and the workers that build its shards."""

    duckdb: DuckDBResource
    path: str = Field(description="Where results, shards and manifests are kept.")
    workers: int = Field(default=0, ge=0, description="Local worker processes. 0 takes one a core, up to 8.")
    scheduler: str = Field(default="", description="The address of a Dask scheduler, to use in place of local workers.")
    settle_seconds: float = Field(default=0, ge=0, description="Leave alone the files written to this recently.")
    _run_id: str | None = PrivateAttr(None)
    _run: Run | None = PrivateAttr(None)
    _held: ExitStack = PrivateAttr()

    @classmethod
    def at(cls, out: Path, workers: int = 0, scheduler: str = "") -> Self:
        settings = duckdb_settings(Store(out).scratch, workers or default_worker_count())
        # In memory, because a reader of a database file would block the next run.
        duckdb = DuckDBResource(database=":memory:", connection_config=dict(settings))
        return cls(duckdb=duckdb, path=str(out), workers=workers, scheduler=scheduler)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        self._run_id = context.run.run_id if context.run else None
        with ExitStack() as self._held:
            yield self

    @property
    def store(self) -> Store:
        return self._run.store if self._run else Store(Path(self.path))

    def run_of(self, graph: Graph) -> Run:
        """The first op to ask takes the lock, so that a run which only reads tables waits for no other."""
        if not self._run:
            with ExitStack() as held:
                store, workers, progress = self._take_folder(graph, held)
                db = held.enter_context(self.duckdb.get_connection())
                settings = self.duckdb.connection_config
                self._run = Run(graph, store, db, workers, settings, self._run_id, self.settle_seconds, progress)
                self._held.push(held.pop_all())
        return self._run

    def _take_folder(self, graph: Graph, held: ExitStack) -> tuple[Store, Workers | None, Progress]:
        store = store_of(graph.study, self.path)
        held.enter_context(store.locked())
        return store, held.enter_context(open_workers(store.scratch, self.workers, self.scheduler)), no_progress


def held_by_command(store: Store, workers: Workers | None, progress: Progress) -> type[OutputFolder]:
    """For `run`, which has the lock, and has started its workers before it loaded Dagster."""

    class HeldOutputFolder(OutputFolder):
        def _take_folder(self, graph: Graph, held: ExitStack) -> tuple[Store, Workers | None, Progress]:
            return store, workers, progress

    return HeldOutputFolder
