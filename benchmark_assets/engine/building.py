"""Building the shards of one job: write under a temporary name, then rename. This is what a worker runs."""

import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb
from pydantic import TypeAdapter

from benchmark_assets.engine.sql import DuckDBSettings
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Outcome, Work
from benchmark_assets.errors import BenchmarkError, InputError
from benchmark_assets.store.checksums import sha256_of, signature_of
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Shard, digest, table_of_part

RECORD = "shards.json"
# For each task of a job, a shard of each of the step's assets.
Built = list[list[Shard]]
BUILT_JSON = TypeAdapter(Built)


@dataclass(frozen=True)
class Job:
    """A task, or a batch, with everything that another process needs to build it."""

    step: Step[Any]
    tasks: Sequence[Task[Any]]
    key: str
    store: Store
    run_id: str | None
    duckdb_settings: DuckDBSettings
    threads: int


def build_shards(job: Job, db: duckdb.DuckDBPyConnection | None = None) -> Built:
    started = time.perf_counter()
    draft = Path(tempfile.mkdtemp(dir=job.store.scratch))
    try:
        draft.chmod(job.store.scratch.stat().st_mode)
        db = db or _connection(tuple(job.duckdb_settings.items()), job.store.scratch)
        work = Work(job.step, job.tasks, [Outcome() for _ in job.tasks], job.store, db, draft, job.threads, job.run_id)
        try:
            if (rows := job.step.build(work)) is not None:
                work.write(job.step.assets[0].table, rows)
        except InputError as refusal:
            _require_unchanged(job)
            work.refuse(refusal)
            shutil.rmtree(draft)
            draft.mkdir()
        _require_unchanged(job)
        return _commit(job, work, time.perf_counter() - started)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@lru_cache(maxsize=1)
def _connection(settings: tuple[tuple[str, str | int | bool], ...], scratch: Path) -> duckdb.DuckDBPyConnection:
    """One for each worker. Parts, not DuckDB's threads, spread a search over the cores."""
    return duckdb.connect(config={**dict(settings), "threads": 1, "temp_directory": f"{scratch}/spill-{os.getpid()}"})


def _require_unchanged(job: Job) -> None:
    # A step that depends on no table only lists its files.
    opens_files = job.step.assets[0].reads or job.step.assets[0].models
    for file in (file for task in job.tasks for file in task.files) if opens_files else ():
        if not file.path.exists() or (
            signature_of(file.path) != file.signature and sha256_of(file.path) != file.sha256
        ):
            raise BenchmarkError(
                f"{file.path} has changed since the inputs were scanned, so nothing made from it was kept. "
                "Run again, from the source files on, once it is complete."
            )


def _commit(job: Job, work: Work[Any], seconds: float) -> Built:
    draft = work.folder
    checksums = {str(path.relative_to(draft)): sha256_of(path) for path in sorted(draft.rglob("*")) if path.is_file()}
    # The content is part of the name, so that a forced rebuild never alters what readers have open.
    folder = f"{job.step.name}/{job.key}-{digest(checksums)[:8]}"

    def shard(asset: Asset, task: Task[Any], outcome: Outcome) -> Shard:
        key = digest(job.key, asset.name, task.labels)
        if outcome.refusal:
            return Shard(task.labels, "refused", outcome.refusal, key, folder, run_id=job.run_id, asset=asset.name)
        return Shard(
            task.labels,
            "done",
            key=key,
            folder=folder,
            checksums={
                name: checksums[name] for name in checksums if (table_of_part(name) or job.step.name) == asset.name
            },
            rows=sum(counts[asset.name] for counts in outcome.rows),
            seconds=seconds / len(job.tasks),
            run_id=job.run_id,
            findings=tuple(found for found in outcome.findings if any(c.name == found.check for c in asset.checks)),
            facts=outcome.facts if asset.name == job.step.name else {},
            asset=asset.name,
            n_sharing=sum(not other.refusal for other in work.outcomes),
        )

    pairs = zip(job.tasks, work.outcomes, strict=True)
    built = [[shard(asset, task, outcome) for asset in job.step.assets] for task, outcome in pairs]
    (draft / RECORD).write_bytes(BUILT_JSON.dump_json(built, exclude_defaults=True))
    target = job.store.shards / folder
    target.mkdir(parents=True, exist_ok=True)
    # The record goes last: a folder without one holds no shard. Moving file by file also repairs a damaged twin.
    for name in [*checksums, RECORD]:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(target / name)
    return built
