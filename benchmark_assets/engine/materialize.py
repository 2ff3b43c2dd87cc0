"""Bringing one asset up to date: plan its shards, reuse those that exist, build the rest."""

import errno
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import as_completed, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import duckdb
from pydantic import ValidationError

from benchmark_assets.engine.building import BUILT_JSON, RECORD, Built, Job, build_shards
from benchmark_assets.engine.chain import unbroken_chain
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.sql import OFFLINE, DuckDBSettings
from benchmark_assets.engine.step import Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.workers import Workers
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.folder import Store
from benchmark_assets.store.generations import publish
from benchmark_assets.store.records import FORMAT_VERSION, Labels, Manifest, Shard, describe, digest

Progress = Callable[[str, int, int], None]


def no_progress(asset: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Run:
    """What the steps of one run share."""

    graph: Graph
    store: Store
    db: duckdb.DuckDBPyConnection
    workers: Workers = Workers(None, 1, 1)  # noqa: RUF009 (frozen)
    duckdb_settings: DuckDBSettings = field(default_factory=lambda: OFFLINE)
    run_id: str | None = None
    settle_seconds: float = 0
    progress: Progress = no_progress


def materialize(
    run: Run, step: Step[Any], only: Collection[str] = (), force: bool = False, selected: Collection[str] = ()
) -> list[Manifest]:
    """The manifests of the step's assets, or of those `selected`, which alone are recorded.

    `only` limits new work to the shards that have one of these labels. `force` rebuilds what is cached.
    """
    with plain_failures(run, step.name):
        manifests = {name: _required(run.store, name, step) for name in run.graph.inputs(step)}
        tasks = list(step.plan(Planner(run.graph, run.store, dict(manifests), run.settle_seconds)))
        built = _shards(run, step, tasks, only, force)
        for at, asset in enumerate(step.assets):
            dependencies = run.graph.dependencies(asset.name)
            manifests[asset.name] = Manifest(
                asset=asset.name,
                description=asset.table.description(),
                columns={field.name: str(field.type) for field in asset.table.arrow_schema()},
                code_version=run.graph.code_versions[asset.name],
                study_version=run.graph.study_version,
                upstream={name: manifests[name].version for name in dependencies},
                run_id=run.run_id,
                shards=tuple(
                    _traced(shards, at, task, dependencies) for task, shards in zip(tasks, built, strict=True)
                ),
                format=FORMAT_VERSION,
            )
        recorded = [manifests[asset.name] for asset in step.assets if not selected or asset.name in selected]
        for manifest in recorded:
            run.store.save(manifest)
        if step.makes is Makes.PUBLICATION:
            publish(run.store, [*unbroken_chain(run.graph, run.store, step.name), *recorded])
    return recorded


def _shards(run: Run, step: Step[Any], tasks: Sequence[Task[Any]], only: Collection[str], force: bool) -> Built:
    cache = _Cache(run.store, step.name)
    shards: dict[int, list[Shard]] = {}
    batches: dict[Any, list[int]] = defaultdict(list)
    for index, task in enumerate(tasks):
        if task.not_run:
            shards[index] = [Shard(task.labels, "not_run", task.not_run)] * len(step.assets)
        else:
            batches[index if task.batch is None else ("batch", task.batch)].append(index)
    missing: dict[str, list[int]] = {}
    for batch in batches.values():
        key = digest(run.graph.code_versions[step.name], [tasks[index].content for index in batch])
        is_chosen = not only or any(_has_one_of(tasks[index].labels, only) for index in batch)
        if not (force and is_chosen) and (cached := cache.find(key)):
            shards.update(zip(batch, cached, strict=True))
        elif is_chosen:
            missing[key] = batch
        else:
            reason = "left out by the run's `only` setting"
            shards |= {index: [Shard(tasks[index].labels, "pending", reason)] * len(step.assets) for index in batch}

    _require_intact(run.store, (tasks[index] for batch in missing.values() for index in batch))
    threads = max(1, run.workers.cores // max(1, len(missing)))
    jobs = [
        Job(
            _portable(step), [tasks[index] for index in batch], key, run.store, run.run_id, run.duckdb_settings, threads
        )
        for key, batch in missing.items()
    ]
    run.progress(step.name, len(shards), len(tasks))
    with closing(_built(run, step, jobs)) as finished:
        for job, built in finished:
            shards.update(zip(missing[job.key], built, strict=True))
            for path, sha256 in run.store.files(shard for of_task in built for shard in of_task).items():
                run.store.checksums.remember(path, sha256)
            run.progress(step.name, len(shards), len(tasks))
    return [shards[index] for index in range(len(tasks))]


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
    except (run.workers.lost, MemoryError, duckdb.OutOfMemoryException) as error:
        if isinstance(error, BenchmarkError):
            raise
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


def _built(run: Run, step: Step[Any], jobs: Sequence[Job]) -> Generator[tuple[Job, Built]]:
    executor = run.workers.executor
    if not (step.on_workers and executor):
        yield from ((job, build_shards(job, run.db)) for job in jobs)
        return
    futures = {executor.submit(build_shards, job): job for job in jobs}
    try:
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        # No worker may write once the lock is released.
        wait([future for future in futures if not future.cancel()])


def _required(store: Store, asset: str, step: Step[Any]) -> Manifest:
    if manifest := store.manifest(asset):
        return manifest
    raise BenchmarkError(f"{step.name} is made from {asset}, which has not been materialized. Materialize it first.")


def _require_intact(store: Store, tasks: Iterable[Task[Any]]) -> None:
    for shard in {shard.key: shard for task in tasks for used in task.uses for shard in used}.values():
        if not store.is_intact(shard):
            raise BenchmarkError(
                f"The stored {shard.asset} of {describe(shard.labels) or 'the study'} is damaged. "
                f"Materialize {shard.asset} again to rebuild it."
            )


class _Cache:
    """What a step has built and is still sound, including what a run built before it was stopped."""

    def __init__(self, store: Store, step: str) -> None:
        self.store = store
        previous = store.manifest(step)
        # Of two folders with one key, that which is in use comes last.
        folders = [
            *(store.shards / step).glob("*"),
            *(store.shards / s.folder for s in (previous.shards if previous else ())),
        ]
        self.folders = {folder.name.partition("-")[0]: folder for folder in folders}

    def find(self, key: str) -> Built | None:
        try:
            built = BUILT_JSON.validate_json((self.folders[key] / RECORD).read_bytes())
        except (KeyError, OSError, ValidationError):
            return None
        files = self.store.files(shard for shards in built for shard in shards)
        return built if all(self.store.checksums.matches(path, sha256) for path, sha256 in files.items()) else None
