"""What the assets of one Dagster run share: the output folder's lock, the workers and DuckDB."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol, Self

import dagster as dg
from dagster_duckdb import DuckDBResource
from pydantic import Field, PrivateAttr

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import Run, materialize
from benchmark_assets.engine.sql import duckdb_settings
from benchmark_assets.engine.step import Step
from benchmark_assets.engine.workers import default_worker_count, open_workers
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Manifest


@contextmanager
def as_failure() -> Iterator[None]:
    """Shows our messages in the UI as they are shown on a terminal."""
    try:
        yield
    except BenchmarkError as error:
        raise dg.Failure(str(error), allow_retries=False) from error


class Output(Protocol):
    """What an asset needs: an `OutputFolder` or, under `run`, a `HeadStart`."""

    @property
    def store(self) -> Store: ...

    def materialize(self, graph: Graph, step: Step, only: Collection[str], force: bool) -> list[Manifest]: ...


class OutputFolder(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that a run writes to, and the workers that build its shards."""

    duckdb: DuckDBResource
    path: str = Field(description="Where results, shards and manifests are kept.")
    workers: int = Field(default=0, ge=0, description="Local worker processes. 0 takes one a core, up to 8.")
    scheduler: str = Field(default="", description="The address of a Dask scheduler, to use in place of local workers.")
    settle_seconds: float = Field(default=0, ge=0, description="Leave alone the files written to this recently.")
    _store: Store = PrivateAttr()
    _run: partial[Run] = PrivateAttr()

    @classmethod
    def at(cls, out: Path, workers: int = 0, scheduler: str = "") -> Self:
        settings = duckdb_settings(Store(out).scratch, workers or default_worker_count())
        # In memory, because a reader of a database file would block the next run.
        duckdb = DuckDBResource(database=":memory:", connection_config=dict(settings))
        return cls(duckdb=duckdb, path=str(out), workers=workers, scheduler=scheduler)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        self._store = Store(Path(self.path))
        with (
            as_failure(),
            self._store.locked(),
            open_workers(self.workers, self.scheduler) as workers,
            self.duckdb.get_connection() as db,
        ):
            self._run = partial(
                Run,
                store=self._store,
                db=db,
                workers=workers,
                duckdb_settings=self.duckdb.connection_config,
                run_id=context.run.run_id if context.run else None,
                settle_seconds=self.settle_seconds,
            )
            yield self

    @property
    def store(self) -> Store:
        return self._store

    def materialize(self, graph: Graph, step: Step, only: Collection[str], force: bool) -> list[Manifest]:
        return materialize(self._run(graph), step, only, force)
