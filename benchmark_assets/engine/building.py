"""Building one shard: write under a temporary name, validate, then rename. This is what a worker runs."""

import os
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from benchmark_assets.engine.sql import DuckDBSettings, run_sql
from benchmark_assets.engine.step import Check, Step, Task
from benchmark_assets.engine.table import SCHEMA_CHECK, Table
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import BenchmarkError, CheckError, InputError
from benchmark_assets.store.checksums import sha256_of, signature_of
from benchmark_assets.store.folder import Store, part_name
from benchmark_assets.store.records import Labels, Shard, digest

RECORD = "shard.json"
SHARD_JSON = TypeAdapter(Shard)
# Each thread holds one part in memory.
MAX_PART_THREADS = 4
ROW_GROUP_ROWS = 250_000
BATCHES_AHEAD = 12


@dataclass(frozen=True)
class Job:
    """A task with everything that another process needs to build it."""

    step: Step
    task: Task
    key: str
    store: Store
    run_id: str | None
    duckdb_settings: DuckDBSettings
    threads: int


def build_shard(job: Job, db: duckdb.DuckDBPyConnection | None = None) -> Shard:
    started = time.perf_counter()
    draft = Path(tempfile.mkdtemp(dir=job.store.scratch))
    try:
        draft.chmod(job.store.scratch.stat().st_mode)
        db = db or _connection(tuple(job.duckdb_settings.items()), job.store.scratch)
        work = Work(job.task, job.store, db, draft, job.threads, job.run_id, job.step.split_like)
        try:
            shard = Shard(job.task.labels, "done", rows=_write(job.step, work))
        except InputError as refusal:
            _require_unchanged(job)
            if not job.step.survives_refusals or getattr(refusal.__cause__, "errno", None):
                raise
            shutil.rmtree(draft)
            draft.mkdir()
            names = {file.path: file.name for file in job.task.files}
            refusal.file = names.get(Path(refusal.file), refusal.file)
            shard = Shard(job.task.labels, "refused", str(refusal))
        else:
            _require_unchanged(job)
            shard = replace(shard, findings=tuple(work.findings), facts=work.facts)
        return _commit(job, draft, replace(shard, seconds=time.perf_counter() - started))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@lru_cache(maxsize=1)
def _connection(settings: tuple[tuple[str, str | int | bool], ...], scratch: Path) -> duckdb.DuckDBPyConnection:
    """One for each worker. Parts, not DuckDB's threads, spread a search over the cores."""
    return duckdb.connect(config={**dict(settings), "threads": 1, "temp_directory": f"{scratch}/spill-{os.getpid()}"})


def _write(step: Step, work: Work) -> int:
    with ThreadPoolExecutor(min(work.threads, MAX_PART_THREADS)) as threads:
        spread = threads.map if work.threads > 1 else map
        if step.split_like:
            n_parts = len(work.store.parts(work.shards(step.split_like[0])))
            rows = sum(spread(partial(_write_parts, step), (replace(work, part=part) for part in range(n_parts))))
        else:
            rows = _write_parts(step, work)
        n_parts = len(list(work.folder.glob("part-*")))
        list(spread(partial(_check_part, step), (replace(work, part=part) for part in range(n_parts))))
    return rows


def _write_parts(step: Step, work: Work) -> int:
    built = step.build(work)
    batches = [(work.part or 0, built)] if isinstance(built, pa.Table) else _ahead(built)
    writers: dict[int, pq.ParquetWriter] = {}
    rows = 0
    with ExitStack() as stack:
        for part, batch in batches:
            table = _labelled(step.schema, work.labels, step.schema.conform(batch, without=work.labels))
            if part not in writers:
                writers[part] = stack.enter_context(_writer(work.folder / part_name(part), step, table.schema))
            writers[part].write_table(table, ROW_GROUP_ROWS)
            rows += len(table)
    return rows


def _ahead(batches: Iterable[tuple[int, pa.Table]]) -> Iterator[tuple[int, pa.Table]]:
    """Reads the next batches while the last ones are validated and written."""
    iterator = iter(batches)
    with ThreadPoolExecutor(1) as reader:
        upcoming = deque(reader.submit(next, iterator, None) for _ in range(BATCHES_AHEAD))
        while batch := upcoming.popleft().result():
            upcoming.append(reader.submit(next, iterator, None))
            yield batch


def _writer(path: Path, step: Step, schema: pa.Schema) -> pq.ParquetWriter:
    # Dictionaries of numbers, and statistics of anything but labels, cost more time than they save.
    texts = [field.name for field in step.schema.arrow_schema() if field.type == pa.string()]
    labels = [field.name for field in schema if pa.types.is_dictionary(field.type)]
    # Bit-packed positions are as small as compressed ones, and take half the time to write and to read.
    packed = {field.name: "DELTA_BINARY_PACKED" for field in schema if pa.types.is_integer(field.type)}
    encoding = {"compression": "none", "column_encoding": packed} if step.is_bulky else {}
    return pq.ParquetWriter(path, schema, use_dictionary=texts, write_statistics=labels, store_schema=False, **encoding)


def _labelled(model: type[Table], labels: Labels, table: pa.Table) -> pa.Table:
    def constant(value: str | None) -> pa.Array:
        indices = pa.nulls(len(table), pa.int32()) if value is None else np.zeros(len(table), np.int32)
        return pa.DictionaryArray.from_arrays(indices, [value or ""], safe=False)

    return pa.table({name: constant(labels[name]) if name in labels else table[name] for name in model.columns()})


def _check_part(step: Step, work: Work) -> None:
    written = {step.name: [work.folder / part_name(work.part or 0)]}
    if key := ", ".join(f'"{name}"' for name in step.schema.key()):
        repeats = run_sql(work.db, f"select {key} from {step.name} group by all having count(*) > 1", written)
        _require_none(step, Check(SCHEMA_CHECK, "A key identifies one row."), repeats)
    for check in step.checks:
        if check.is_blocking:
            _require_none(step, check, work.sql(check.name, **written))


def _require_none(step: Step, check: Check, offenders: pa.Table) -> None:
    if len(offenders):
        first = offenders.slice(0, 1).to_pylist()[0]
        raise CheckError(step.name, check.name, f"{check.description} {len(offenders):,} rows fail, such as {first}.")


def _require_unchanged(job: Job) -> None:
    for file in job.task.files if job.step.opens_files else ():
        if not file.path.exists() or (
            signature_of(file.path) != file.signature and sha256_of(file.path) != file.sha256
        ):
            raise BenchmarkError(
                f"{file.path} has changed since the inputs were scanned, so nothing made from it was kept. "
                "Run again, from the source files on, once it is complete."
            )


def _commit(job: Job, draft: Path, shard: Shard) -> Shard:
    checksums = {str(path.relative_to(draft)): sha256_of(path) for path in sorted(draft.rglob("*")) if path.is_file()}
    # The content is part of the name, so that a forced rebuild never alters what readers have open.
    folder = f"{job.step.name}/{job.key}-{digest(checksums)[:8]}"
    shard = replace(shard, key=job.key, folder=folder, checksums=checksums, run_id=job.run_id)
    (draft / RECORD).write_bytes(SHARD_JSON.dump_json(shard))
    target = job.store.shards / folder
    target.mkdir(parents=True, exist_ok=True)
    # The record goes last: a folder without one is not a shard. Moving file by file also repairs a damaged twin.
    for name in [*checksums, RECORD]:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(target / name)
    return shard
