"""Where shards are built, when not in this process: what local processes and a Dask cluster have in common."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from benchmark_assets.errors import UsageError

# Beyond this, memory and the disk limit a run before the cores do.
MAX_DEFAULT_WORKERS = 8
_WATCH_INTERVAL_S = 1


class WorkerDiedError(Exception):
    """The system ended a worker, most often for want of memory."""


@dataclass(frozen=True)
class Started[Job, Result]:
    """Jobs under way. Iterating gives each with its result, as it finishes."""

    results: Iterator[tuple[Job, Result]]
    is_done: Callable[[], bool] = lambda: False  # Whether the workers wait for nothing but more to do.

    def __iter__(self) -> Iterator[tuple[Job, Result]]:
        return self.results


class Workers(ABC):
    cores: int  # To share among the jobs that run at once.
    is_local: bool

    def start[Job, Result](
        self, build: Callable[[Job], Result], jobs: Sequence[Job], cores_of: Callable[[Job], int] = lambda job: 1
    ) -> Started[Job, Result]:
        # A worker takes one job at a time, so only jobs of several cores need holding back.
        are_held_back = self.is_local and any(cores_of(job) > 1 for job in jobs)
        waiting = deque(jobs)
        running: dict[Any, Job] = {}
        finished: SimpleQueue[Any] = SimpleQueue()

        def has_room() -> bool:
            return not (are_held_back and running) or sum(map(cores_of, [*running.values(), waiting[0]])) <= self.cores

        def submit() -> None:
            while waiting and has_room():
                future = self._submit(build, waiting[0])
                running[future] = waiting.popleft()
                future.add_done_callback(finished.put)

        def results() -> Generator[tuple[Job, Result]]:
            try:
                while running:
                    future = self._next(finished)
                    yield running.pop(future), self._result(future)
                    submit()
            except Exception:
                self._abandon(list(running))
                raise

        submit()
        return Started(results(), lambda: all(future.done() for future in running))

    def _next(self, finished: SimpleQueue[Any]) -> Any:
        while True:
            with suppress(Empty):
                return finished.get(timeout=_WATCH_INTERVAL_S)
            self._watch()

    @abstractmethod
    def _submit(self, build: Callable[[Any], Any], job: Any) -> Any:
        """A future."""

    @abstractmethod
    def _result(self, future: Any) -> Any: ...

    @abstractmethod
    def _abandon(self, futures: Sequence[Any]) -> None:
        """Called with the unfinished jobs when one has failed."""

    def _watch(self) -> None:  # noqa: B027 (optional)
        """Called while nothing finishes."""


def default_worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_DEFAULT_WORKERS)


@contextmanager
def open_workers(
    scratch: Path, count: int = 0, scheduler: str = "", may_fork: bool = False
) -> Iterator[Workers | None]:
    """None, if one worker is asked for: this process is then that worker.

    `may_fork` is for a process that has no other thread yet. Its workers then need import nothing.
    """
    count = count or default_worker_count()
    if scheduler:
        try:
            from benchmark_assets.engine.dask_workers import dask_workers
        except ImportError as error:
            raise UsageError('--scheduler needs the dask extra. Install it with: pip install ".[dask]"') from error
        with dask_workers(scheduler) as workers:
            yield workers
    elif count == 1:
        yield None
    else:
        from benchmark_assets.engine.local_workers import local_workers

        with local_workers(count, scratch, may_fork) as workers:
            yield workers
