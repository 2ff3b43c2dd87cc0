"""Keeping the workers busy during the seconds that Dagster takes to load and to write its history."""

import sys
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from threading import Event

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import Run, materialize
from benchmark_assets.engine.step import Step
from benchmark_assets.store.records import Manifest

# A thread hands over Python's lock at every file and kernel call, and by default waits 5 ms to get it back.
SWITCH_INTERVAL_S = 0.0002


class HeadStart:
    """Materializes a whole graph in threads. Each of Dagster's assets then collects its manifest, or its error."""

    def __init__(self, run: Run) -> None:
        self.run, self.store = run, run.store
        self._started: dict[str, Future[list[Manifest]]] = {}

    def materialize(self, graph: Graph, step: Step, only: Collection[str], force: bool) -> list[Manifest]:
        if step.name in self._started:
            return self._started[step.name].result()
        wait(self._started.values())
        return materialize(self.run, step)

    @contextmanager
    def running(self) -> Iterator[None]:
        is_over = Event()

        def progress(asset: str, done: int, total: int) -> None:
            if is_over.is_set():
                raise CancelledError
            self.run.progress(asset, done, total)

        def after_its_dependencies(step: Step) -> list[Manifest]:
            for name in self.run.graph.inputs(step):
                self._started[self.run.graph.steps[name].name].result()
            return materialize(replace(self.run, progress=progress), step)

        sys.setswitchinterval(SWITCH_INTERVAL_S)
        threads = ThreadPoolExecutor(len(self.run.graph.steps))
        try:
            for step in takewhile(_may_start_early, self.run.graph if self.run.workers.executor else ()):
                self._started[step.name] = threads.submit(after_its_dependencies, step)
            yield
        finally:
            is_over.set()
            threads.shutdown()


def _may_start_early(step: Step) -> bool:
    """What is timed must not share the machine with Dagster's start-up. What is published must be in its history."""
    return step.name not in ("baseline_runs", "provenance")
