"""The refresh job as `run` executes it: in its own process, and into the output folder's history."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import dagster as dg
from sqlalchemy import Engine, event
from sqlalchemy.exc import OperationalError

from benchmark_assets.engine.graph import Graph
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.orchestration.automation import REFRESH
from benchmark_assets.orchestration.instance import ensure_home, event_log_held_open
from benchmark_assets.orchestration.keys import run_tags
from benchmark_assets.orchestration.project import refreshable
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.orchestration.summary import RefusedInputs
from benchmark_assets.store.folder import Store

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_FROM_COMMAND = {"started_by": "benchmark-assets run"}
_UNFINISHED = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]


def execute(graph: Graph, instance: dg.DagsterInstance, output: OutputFolder) -> None:
    job = refreshable(graph, output).resolve_job_def(REFRESH)
    with suppress(RefusedInputs):  # The command lists them after the leaderboard.
        job.execute_in_process(_QUIET, instance, tags=_FROM_COMMAND | run_tags(graph.study))


@contextmanager
def history_of(store: Store) -> Iterator[dg.DagsterInstance]:
    """For a process that holds the folder's lock. Dagster's errors come out of it as the ones that caused them."""
    try:
        home = ensure_home(store)
        with dg.DagsterInstance.from_config(str(home)) as instance, event_log_held_open(home):
            event.listen(Engine, "connect", _without_waiting_for_the_disk)
            # With the lock free, these are not running any more, but Dagster would show them so for ever.
            for killed in instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED, tags=_FROM_COMMAND)):
                instance.report_run_failed(killed, "The command was killed.")
            yield instance
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except (dg.Failure, dg.DagsterError, OperationalError) as failure:
        cause: BaseException | None = failure
        while cause and not isinstance(cause, BenchmarkError | OSError | OperationalError):
            cause = cause.__cause__
        if isinstance(cause, OperationalError):
            raise BenchmarkError(
                f"Could not write Dagster's history: {cause.orig}. Check the free space and the permissions of "
                f"{store.out}, and run again. The published results are one complete set."
            ) from cause
        raise cause or failure from None


def _without_waiting_for_the_disk(connection: object, _: object) -> None:
    """With SQLite's write-ahead log, a power cut can then lose the last events, and never the file."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("pragma synchronous = normal")
