"""Worker processes on this machine. None of them, and no program that one has started, outlives the run."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmark_assets.engine.workers import WorkerDiedError, Workers


@dataclass(frozen=True)
class LocalWorkers(Workers):
    pool: ProcessPoolExecutor
    cores: int
    scratch: Path
    is_local: bool = True

    def _submit(self, build: Callable[[Any], Any], job: Any) -> Future[Any]:
        try:
            return self.pool.submit(_build_to_file, build, job, self.scratch)
        except BrokenProcessPool as error:
            raise WorkerDiedError from error

    def _result(self, future: Future[Any]) -> Any:
        try:
            file = future.result()
        except BrokenProcessPool as error:
            raise WorkerDiedError from error
        result = pickle.loads(file.read_bytes())
        file.unlink()
        return result

    def _abandon(self, futures: Sequence[Future[Any]]) -> None:
        # What is under way is left to finish, for the next run to reuse.
        wait([future for future in futures if not future.cancel()])


@contextmanager
def local_workers(count: int, scratch: Path, may_fork: bool) -> Iterator[Workers]:
    multiprocessing.set_forkserver_preload(["benchmark_assets.steps", "benchmark_assets.engine.building"])
    context = multiprocessing.get_context("fork" if may_fork and sys.platform == "linux" else "forkserver")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, context, _start_worker) as pool:
        try:
            # The first task starts the workers.
            pool.submit(int)
            yield LocalWorkers(pool, count, scratch)
        finally:
            # No worker may write once the folder's lock is released, and an interrupted run waits for none.
            for worker in set(multiprocessing.active_children()) - others:
                _kill_with_descendants(worker.pid)


def _build_to_file(build: Callable[[Any], Any], job: Any, scratch: Path) -> Path:
    """A large result would cross the pool's pipe in pieces, and the pool waits for ever for a killed worker's rest."""
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
        pickle.dump(build(job), file)
    return Path(file.name)


def _start_worker() -> None:
    # At once, before the end of a program that Ctrl-C has also reached can be stored as that program's failure.
    signal.signal(signal.SIGINT, lambda *_: _kill_with_descendants(os.getpid()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.enable()  # It may be forked from a process that is still loading.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_with_descendants(os.getpid())


def _kill_with_descendants(pid: int | None) -> None:
    with suppress(psutil.NoSuchProcess):
        worker = psutil.Process(pid)
        descendants = worker.children(recursive=True)
        # The worker first, if it can be, so that it never sees its programs die.
        for process in [*descendants, worker] if pid == os.getpid() else [worker, *descendants]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
