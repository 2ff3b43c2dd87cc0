"""benchmark.duckdb: every table, with column comments."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

import duckdb
import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.sql import DUCKDB_MEMORY, OFFLINE, DuckDBSettings, parquet_scan, quoted
from benchmark_assets.engine.step import Asset, Makes, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.publishing.gathering import Gathered
from benchmark_assets.publishing.tables import Catalog
from benchmark_assets.store.snapshot import Snapshot

FILE = "benchmark.duckdb"
# Copying more on every refresh would take longer than the refresh.
MAX_COPIED_BYTES = 20_000_000
MAX_COPIED_ROWS = 250_000
# With the default blocks, each small table takes a quarter of a megabyte. Large tables take twice the space without
# them, and twice the time if their rows are to stay in order.
_FOR_SMALL_TABLES: DuckDBSettings = {"default_block_size": 16384}
_FOR_LARGE_TABLES: DuckDBSettings = {"preserve_insertion_order": False}


class Entry(Params, frozen=True):
    """One table of the catalog."""

    comments: dict[str, str]  # By column.
    is_view: bool = False

    @classmethod
    def of(cls, asset: Asset, is_view: bool = False) -> Self:
        return cls(comments={name: col.description for name, col in asset.table.columns().items()}, is_view=is_view)


class CatalogParams(Gathered, frozen=True):
    entries: dict[str, Entry]
    descriptions: list[str]
    out: Path  # Views hold absolute paths, so that they work from any directory.


def plan(planner: Planner) -> Iterator[Task[CatalogParams]]:
    assets = planner.graph.upstream_of("catalog")
    entries = {asset.name: Entry.of(asset, _is_large(planner, asset)) for asset in assets}
    descriptions = [asset.table.description() for asset in assets]
    yield Task(
        params=CatalogParams.upstream_of(
            "catalog", planner, entries=entries, descriptions=descriptions, out=planner.store.out
        )
    )


def build(work: Work[CatalogParams]) -> pa.Table:
    return write_catalog(work.public(FILE), work.params.snapshot(work.store), work.params.entries, work.threads)


def write_catalog(file: Path, snapshot: Snapshot, entries: Mapping[str, Entry], threads: int) -> pa.Table:
    """Returns the rows of `catalog`."""
    rows = []
    is_large = any(snapshot.manifest(name).rows > MAX_COPIED_ROWS for name in entries if not entries[name].is_view)
    settings = {**OFFLINE, **(_FOR_LARGE_TABLES if is_large else _FOR_SMALL_TABLES)}
    with duckdb.connect(file, config={**settings, "threads": threads, "memory_limit": DUCKDB_MEMORY}) as db:
        db.execute("begin")
        for name, entry in entries.items():
            manifest = snapshot.manifest(name)
            parts = snapshot.store.parts(snapshot.sound(snapshot.shards(name)))
            kind = "view" if parts and entry.is_view else "table"
            if parts:
                db.execute(f'create {kind} "{name}" as from {parquet_scan(parts)}')
            else:
                db.from_arrow(manifest.schema.empty_table()).create(name)
            described = {column: text for column, text in entry.comments.items() if column in manifest.columns}
            comments = [f'column "{name}"."{column}" is {quoted(text)}' for column, text in described.items()]
            comments.append(f'{kind} "{name}" is {quoted(manifest.description)}')
            db.execute(";".join(f"comment on {comment}" for comment in comments))
            rows.append({"name": name, "is_view": kind == "view", "n_rows": manifest.rows})
        db.execute("commit")
    return Catalog.from_rows(rows)


def _is_large(planner: Planner, asset: Asset) -> bool:
    manifest = planner.store.manifest(asset.name)
    if not manifest or asset.storage is Storage.BULKY or manifest.rows > MAX_COPIED_ROWS:
        return True
    return sum(part.stat().st_size for part in planner.store.parts(manifest.shards) if part.exists()) > MAX_COPIED_BYTES


STEP = Step([Asset(Catalog)], "outputs", plan, build, lambda study: True, makes=Makes.FILES)
