"""Bringing one asset up to date: plan its shards, reuse those that exist, build the rest."""

import errno
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from concurrent.futures import as_completed, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace

import duckdb
from pydantic import ValidationError

from benchmark_assets.engine.building import RECORD, SHARD_JSON, Job, build_shard
from benchmark_assets.engine.chain import unbroken_chain
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.sql import OFFLINE, DuckDBSettings
from benchmark_assets.engine.step import Planner, Step, Task
from benchmark_assets.engine.workers import Workers
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.folder import Store
from benchmark_assets.store.generations import publish
from benchmark_assets.store.records import Manifest, Shard, describe, digest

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


def materialize(run: Run, step: Step, only: Collection[str] = (), force: bool = False) -> Manifest:
    """`only` limits new work to the shards that have one of these labels. `force` rebuilds what is cached."""
    with plain_failures(run, step.name):
        upstream = {name: _required(run.store, name, step) for name in run.graph.dependencies(step)}
        tasks = list(step.plan(Planner(run.graph, run.store, upstream, run.settle_seconds)))
        manifest = Manifest(
            asset=step.name,
            description=step.schema.description(),
            columns={field.name: str(field.type) for field in step.schema.arrow_schema()},
            code_version=run.graph.code_versions[step.name],
            study_version=run.graph.study_version,
            upstream={name: manifest.version for name, manifest in upstream.items()},
            run_id=run.run_id,
            shards=tuple(map_shards(run, step, tasks, only, force)),
        )
        run.store.save(manifest)
        if step.publishes:
            publish(run.store, [*unbroken_chain(run.graph, run.store, step.name), manifest])
    return manifest


def map_shards(run: Run, step: Step, tasks: Sequence[Task], only: Collection[str], force: bool) -> list[Shard]:
    cache = _Cache(run.store, step.name)
    shards: dict[int, Shard] = {}
    missing: dict[int, str] = {}
    for index, task in enumerate(tasks):
        key = _key(run.graph.code_versions[step.name], task)
        is_chosen = not only or not task.labels or any(label in only for label in task.labels.values())
        if task.not_run:
            shards[index] = Shard(task.labels, "not_run", task.not_run)
        elif not (force and is_chosen) and (cached := cache.find(key)):
            shards[index] = cached
        elif is_chosen:
            _require_intact(run.store, task)
            missing[index] = key
        else:
            shards[index] = Shard(task.labels, "pending", "left out by the run's `only` setting")

    threads = max(1, run.workers.cores // max(1, len(missing)))
    jobs = {
        index: Job(_portable(step), tasks[index], key, run.store, run.run_id, run.duckdb_settings, threads)
        for index, key in missing.items()
    }
    run.progress(step.name, len(shards), len(tasks))
    with closing(_built(run, step, jobs)) as built:
        for index, shard in built:
            shards[index] = shard
            for name, sha256 in shard.checksums.items():
                run.store.checksums.remember(f"{run.store.shards}/{shard.folder}/{name}", sha256)
            run.progress(step.name, len(shards), len(tasks))
    return [
        replace(
            shards[index],
            facts={**shards[index].facts, **task.facts},
            inputs=tuple(task.files),
            parents=tuple(shard.folder for used in task.uses for shard in used),
        )
        for index, task in enumerate(tasks)
    ]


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


def _key(code_version: str, task: Task) -> str:
    return digest(
        code_version,
        task.labels,
        task.params,
        [(file.name, file.sha256, file.labels) for file in task.files],
        [(used.schema.__name__, [(shard.labels, shard.checksums) for shard in used]) for used in task.uses],
    )


def _portable(step: Step) -> Step:
    """Without the functions that only planning needs, which may not pickle."""
    return replace(step, plan=list, is_needed=bool)  # type: ignore[arg-type]


def _built(run: Run, step: Step, jobs: Mapping[int, Job]) -> Generator[tuple[int, Shard]]:
    executor = run.workers.executor
    if not (step.on_workers and executor):
        yield from ((index, build_shard(job, run.db)) for index, job in jobs.items())
        return
    futures = {executor.submit(build_shard, job): index for index, job in jobs.items()}
    try:
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        # No worker may write once the lock is released.
        wait([future for future in futures if not future.cancel()])


def _required(store: Store, asset: str, step: Step) -> Manifest:
    if manifest := store.manifest(asset):
        return manifest
    raise BenchmarkError(f"{step.name} is made from {asset}, which has not been materialized. Materialize it first.")


def _require_intact(store: Store, task: Task) -> None:
    for shard in (shard for used in task.uses for shard in used):
        if not store.is_intact(shard):
            raise BenchmarkError(
                f"The stored {shard.asset} of {describe(shard.labels) or 'the study'} is damaged. "
                f"Materialize {shard.asset} again to rebuild it."
            )


class _Cache:
    """The asset's sound shards, including those that a run built before it was stopped."""

    def __init__(self, store: Store, asset: str) -> None:
        self.store = store
        previous = store.manifest(asset)
        self.recorded = {shard.key: shard for shard in previous.shards} if previous else {}
        self.folders = {folder.name.partition("-")[0]: folder for folder in (store.shards / asset).glob("*")}

    def find(self, key: str) -> Shard | None:
        shard = self.recorded.get(key)
        if shard is None and key in self.folders:
            try:
                shard = SHARD_JSON.validate_json((self.folders[key] / RECORD).read_bytes())
            except (OSError, ValidationError):
                return None
        return shard if shard and self.store.is_intact(shard) else None
