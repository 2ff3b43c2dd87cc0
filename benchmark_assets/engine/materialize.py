"""Bringing a step's assets up to date: plan their shards, reuse those that exist, build the rest."""

import errno
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import duckdb

from benchmark_assets.engine.building import Built, Job, build_shards
from benchmark_assets.engine.cache import Cache
from benchmark_assets.engine.chain import complete_manifest
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.sql import OFFLINE, DuckDBSettings
from benchmark_assets.engine.step import Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.workers import Started, WorkerDiedError, Workers
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import FORMAT_VERSION, Labels, Manifest, Shard, describe, digest

# Takes a step's name, how many of its shards are ready, and how many it has.
Progress = Callable[[str, int, int], None]


def no_progress(step: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Run:
    """What the steps of one run share."""

    graph: Graph
    store: Store
    db: duckdb.DuckDBPyConnection
    workers: Workers | None = None
    duckdb_settings: DuckDBSettings = field(default_factory=lambda: OFFLINE)
    run_id: str | None = None
    settle_seconds: float = 0
    progress: Progress = no_progress


class Materialization:
    """A step under way. Making one plans its shards and sets the workers going.

    `force` rebuilds what is cached, and `only` limits that to the shards with one of these labels. Where a step can
    do without some of its inputs, `only` also leaves the other new ones pending. `in_background` gives local workers
    even a small step, for a caller that has something else to do meanwhile.
    """

    def __init__(
        self, run: Run, step: Step[Any], only: Collection[str] = (), force: bool = False, in_background: bool = False
    ) -> None:
        self.run, self.step = run, step
        self._shards: dict[int, list[Shard]] = {}  # By the index of their task.
        self._missing: dict[str, list[int]] = {}  # The tasks of each job, by its key.
        with plain_failures(run, step.name):
            self._inputs = {name: complete_manifest(run.store, name, step.name) for name in run.graph.inputs(step)}
            self._tasks = list(step.plan(Planner(run.graph, run.store, self._inputs, run.settle_seconds)))
            self._look_up(only, force)
            run.progress(step.name, len(self._shards), len(self._tasks))
            self._jobs = self._start_jobs(in_background)

    def is_built(self) -> bool:
        """Whether `finish` would not have to wait for a worker, or to build a shard itself."""
        return not self._missing or self._jobs.is_done()

    def finish(self, selected: Collection[str] = ()) -> list[Manifest]:
        """The manifests of the step's assets, or of those `selected`, which alone are recorded."""
        run, step = self.run, self.step
        with plain_failures(run, step.name):
            for job, built in self._jobs:
                self._shards.update(zip(self._missing[job.key], built, strict=True))
                for path, sha256 in run.store.files(shard for of_task in built for shard in of_task).items():
                    run.store.checksums.remember(path, sha256)
                run.progress(step.name, len(self._shards), len(self._tasks))
            manifests = dict(self._inputs)
            for at, asset in enumerate(step.assets):
                manifests[asset.name] = self._manifest(at, manifests)
            recorded = [manifests[asset.name] for asset in step.assets if not selected or asset.name in selected]
            for manifest in recorded:
                run.store.save(manifest)
            if step.then:
                step.then(run.graph, run.store)
        return recorded

    def _look_up(self, only: Collection[str], force: bool) -> None:
        step, tasks = self.step, self._tasks
        batches: dict[Hashable, list[int]] = defaultdict(list)
        for index, task in enumerate(tasks):
            if task.not_run:
                self._shards[index] = [Shard(task.labels, "not_run", task.not_run)] * len(step.assets)
            elif task.refused:
                self._shards[index] = [Shard(task.labels, "refused", task.refused)] * len(step.assets)
            else:
                batches[index if task.batch is None else ("batch", task.batch)].append(index)
        cache = Cache(self.run.store, step.name)
        for batch in batches.values():
            key = digest(self.run.graph.code_versions[step.name], [tasks[index].content for index in batch])
            is_chosen = not only or any(_has_one_of(tasks[index].labels, only) for index in batch)
            if not (force and is_chosen) and (cached := cache.find(key)):
                self._shards.update(zip(batch, cached, strict=True))
            elif is_chosen or not step.survives_refusals:
                self._missing[key] = batch
            else:
                for index in batch:
                    reason = f"{describe(tasks[index].labels)} was left out by the run's `only` setting."
                    self._shards[index] = [Shard(tasks[index].labels, "pending", reason)] * len(step.assets)

    def _start_jobs(self, in_background: bool) -> Started[Job, Built]:
        run, step, workers = self.run, _portable(self.step), self.run.workers
        batches = {key: [self._tasks[index] for index in batch] for key, batch in self._missing.items()}
        _require_intact(run.store, (task for tasks in batches.values() for task in tasks))
        threads = max(1, workers.cores // max(1, len(batches))) if workers else 1
        jobs = [
            Job(step, tasks, key, run.store, run.run_id, run.duckdb_settings, threads) for key, tasks in batches.items()
        ]
        if workers and (step.on_workers or (in_background and workers.is_local and not step.then)):
            if jobs and step.makes is Makes.FILES:  # It checks every shard, which a worker would otherwise hash again.
                run.store.checksums.save()
            return workers.start(build_shards, jobs, lambda job: max(task.cores for task in job.tasks))
        return Started((job, build_shards(job, run.db)) for job in jobs)

    def _manifest(self, at: int, earlier: Mapping[str, Manifest]) -> Manifest:
        graph, asset = self.run.graph, self.step.assets[at]
        dependencies = graph.dependencies(asset.name)
        return Manifest(
            asset=asset.name,
            description=asset.table.description(),
            columns={field.name: str(field.type) for field in asset.table.arrow_schema()},
            code_version=graph.code_versions[asset.name],
            study_version=graph.study_version,
            upstream={name: earlier[name].version for name in dependencies},
            run_id=self.run.run_id,
            shards=tuple(
                _traced(self._shards[index], at, task, dependencies) for index, task in enumerate(self._tasks)
            ),
            format=FORMAT_VERSION,
        )


def _has_one_of(labels: Labels, wanted: Collection[str]) -> bool:
    return not labels or any(label in wanted for label in labels.values())


def _traced(shards: Sequence[Shard], at: int, task: Task[Any], dependencies: Collection[str]) -> Shard:
    """One of a task's shards, with what it was made from."""
    sources = [*shards[:at], *(shard for used in task.uses for shard in used)]
    parents = tuple(source.name for source in sources if source.asset in dependencies)
    if at:
        return replace(shards[at], parents=parents)
    facts = {**shards[0].facts, **(task.facts.model_dump(mode="json") if task.facts else {})}
    return replace(shards[0], parents=parents, facts=facts, inputs=tuple(task.files))


@contextmanager
def plain_failures(run: Run, asset: str) -> Iterator[None]:
    """Turns what the machine can do to a run into a message."""
    kept = "The last published results are untouched, and finished shards will be reused."
    try:
        yield
    except (WorkerDiedError, MemoryError, duckdb.OutOfMemoryException) as error:
        raise BenchmarkError(
            f"A worker died or ran out of memory while building {asset}. Run again with fewer --workers, "
            f"or with more memory. {kept}"
        ) from error
    except (OSError, duckdb.IOException, duckdb.TransactionException) as error:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error)
        remedy = f"Free some space in {run.store.out}" if is_full else "Check the disk and its permissions"
        raise BenchmarkError(f"Could not build {asset}: {error}. {remedy}, and run again. {kept}") from error


def _portable(step: Step[Any]) -> Step[Any]:
    """Without the functions that only planning needs, which may not pickle."""
    return replace(step, plan=list, is_needed=bool)  # type: ignore[arg-type]


def _require_intact(store: Store, tasks: Iterable[Task[Any]]) -> None:
    for shard in {shard.key: shard for task in tasks for used in task.uses for shard in used}.values():
        if not store.is_intact(shard):
            raise BenchmarkError(
                f"The stored {shard.asset} of {describe(shard.labels) or 'the study'} is damaged. "
                f"Materialize {shard.asset} again to rebuild it."
            )
