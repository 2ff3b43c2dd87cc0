"""What the assets of one Dagster run share: the output folder's lock, the workers and DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import dagster as dg
from dagster_duckdb import DuckDBResource
from pydantic import Field, PrivateAttr

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.orchestration.progress import progress_bars
from benchmark_assets.store.folder import Store
from benchmark_assets.store.materialize import Progress
from benchmark_assets.store.sql import OFFLINE
from benchmark_assets.store.workers import Workers, default_worker_count, open_workers

# For each process. Beyond it DuckDB spills to the output folder.
DUCKDB_MEMORY = "1GB"


@contextmanager
def as_failure() -> Iterator[None]:
    """Shows our messages in the UI as they are shown on a terminal."""
    try:
        yield
    except BenchmarkError as error:
        raise dg.Failure(str(error), allow_retries=False) from error


class OutputFolder(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that a run writes to, and the workers that build its shards."""

    path: str = Field(description="Where results, shards and manifests are kept.")
    workers: int = Field(default=0, ge=0, description="Local worker processes. 0 takes one a core, up to 8.")
    scheduler: str = Field(default="", description="The address of a Dask scheduler, to use in place of local workers.")
    settle_seconds: float = Field(default=0, ge=0, description="Leave alone the files written to this recently.")
    show_progress: bool = Field(default=False, description="Draw progress bars on a terminal.")
    _opened: tuple[Store, Workers, Progress] = PrivateAttr()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        store = Store(Path(self.path))
        with (
            as_failure(),
            store.locked(),
            open_workers(self.workers, self.scheduler) as workers,
            progress_bars(self.show_progress) as progress,
        ):
            self._opened = store, workers, progress
            yield self

    @property
    def opened(self) -> tuple[Store, Workers, Progress]:
        return self._opened


def in_memory_duckdb(store: Store, workers: int) -> DuckDBResource:
    """In memory, because a reader of a database file would block the next run."""
    settings = {
        **OFFLINE,
        "threads": workers or default_worker_count(),
        "memory_limit": DUCKDB_MEMORY,
        "temp_directory": str(store.scratch / "spill"),
    }
    return DuckDBResource(database=":memory:", connection_config=settings)
