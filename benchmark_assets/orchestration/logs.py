"""Our messages and errors in Dagster's run log, as they are shown on a terminal."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from benchmark_assets.engine.materialize import Progress
from benchmark_assets.errors import BenchmarkError

PROGRESS_INTERVAL_S = 15

log = logging.getLogger(__name__)


@contextmanager
def as_failure() -> Iterator[None]:
    try:
        yield
    except BenchmarkError as error:
        raise dg.Failure(str(error), allow_retries=False) from error


class _Forwarder(logging.Handler):
    def __init__(self, run_log: logging.Logger) -> None:
        super().__init__()
        self.run_log = run_log

    def emit(self, record: logging.LogRecord) -> None:
        self.run_log.log(record.levelno, record.getMessage())


@contextmanager
def logging_to(run_log: logging.Logger) -> Iterator[None]:
    ours, forwarder = logging.getLogger("benchmark_assets"), _Forwarder(run_log)
    ours.setLevel(logging.INFO)
    ours.addHandler(forwarder)
    try:
        yield
    finally:
        ours.removeHandler(forwarder)


@contextmanager
def logging_progress(also: Progress) -> Iterator[Progress]:
    """Says now and then how far a step has come, from a thread, because one shard can take an hour."""
    latest: list[tuple[str, int, int]] = []
    started: dict[str, float] = {}
    is_over = threading.Event()

    def progress(step: str, done: int, total: int) -> None:
        started.setdefault(step, time.monotonic())
        latest[:] = [(step, done, total)]
        also(step, done, total)

    def report() -> None:
        while not is_over.wait(PROGRESS_INTERVAL_S):
            for step, done, total in latest[:]:
                if done < total and (seconds := time.monotonic() - started[step]) >= PROGRESS_INTERVAL_S:
                    log.info("%s: %s of %s shards are ready, after %d s.", step, f"{done:,}", f"{total:,}", seconds)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield progress
    finally:
        is_over.set()
