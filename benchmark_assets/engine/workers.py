"""Where shards are built: local processes, or a Dask cluster on a shared file system."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from benchmark_assets.errors import BenchmarkError, UsageError

# Beyond this, memory and the disk limit a run before the cores do.
MAX_DEFAULT_WORKERS = 8
SCHEDULER_TIMEOUT_S = 15


@dataclass(frozen=True)
class Workers:
    executor: Executor | None  # None builds in this process.
    count: int
    cores: int  # To share among the tasks that run at once.
    lost: type[Exception] = BenchmarkError  # What the executor raises when a worker has died.


def default_worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_DEFAULT_WORKERS)


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None, may_fork: bool = False) -> Iterator[Workers]:
    """`may_fork` is for a process that has no other thread yet. Its workers then need import nothing."""
    count = count or default_worker_count()
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
    elif count == 1:
        yield Workers(None, 1, 1)
    else:
        from concurrent.futures.process import BrokenProcessPool

        multiprocessing.set_forkserver_preload(["benchmark_assets.steps", "benchmark_assets.engine.building"])
        context = multiprocessing.get_context("fork" if may_fork and sys.platform == "linux" else "forkserver")
        pool = ProcessPoolExecutor(count, context, _start_worker)
        try:
            # The first task starts the workers.
            pool.submit(int)
            yield Workers(pool, count, count, BrokenProcessPool)
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UsageError('--scheduler needs the dask extra. Install it with: pip install ".[dask]"') from error
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BenchmarkError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from error
    with client:
        yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())), 1, KilledWorker)


def _start_worker() -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A killed run must not leave workers that go on writing without the lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
