"""benchmark.duckdb: every table, with column comments."""

from collections.abc import Iterator

import duckdb
import pyarrow as pa

from benchmark_assets.engine.gathering import gathering_task, snapshot_of
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.sql import DUCKDB_MEMORY, OFFLINE, parquet_scan, quoted
from benchmark_assets.engine.step import Asset, Makes, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.publishing.tables import Catalog

# Copying more on every refresh would take longer than the refresh.
MAX_COPIED_BYTES = 20_000_000
# With the default, each small table takes a quarter of a megabyte.
BLOCK_BYTES = 16384


def plan(planner: Planner) -> Iterator[Task]:
    tables = {
        step.name: {
            "comments": {name: column.description for name, column in step.table.columns().items()},
            "is_bulky": step.storage is Storage.BULKY,
            "is_published": bool(step.published_as),
        }
        for step in planner.graph.upstream_of("catalog")
    }
    # Views hold absolute paths, so that they work from any directory.
    yield gathering_task(planner, "catalog", tables=tables, out=planner.store.out)


def build(work: Work) -> pa.Table:
    snapshot = snapshot_of(work)
    rows = []
    settings = {**OFFLINE, "default_block_size": BLOCK_BYTES, "threads": work.threads, "memory_limit": DUCKDB_MEMORY}
    with duckdb.connect(work.public("benchmark.duckdb"), config={**settings}) as db:
        db.execute("begin")
        for name, table in work.params["tables"].items():
            manifest = snapshot.manifest(name)
            parts = work.store.parts(snapshot.sound(snapshot.shards(name)))
            is_view = bool(parts) and not table["is_published"]
            is_view &= table["is_bulky"] or sum(part.stat().st_size for part in parts) > MAX_COPIED_BYTES
            kind = "view" if is_view else "table"
            if parts:
                db.execute(f"create {kind} {name} as from {parquet_scan(parts)}")
            else:
                db.from_arrow(manifest.schema.empty_table()).create(name)
            comments = [f'column {name}."{column}" is {quoted(text)}' for column, text in table["comments"].items()]
            comments.append(f"{kind} {name} is {quoted(manifest.description)}")
            db.execute(";".join(f"comment on {comment}" for comment in comments))
            rows.append({"name": name, "is_view": is_view, "n_rows": manifest.rows})
        db.execute("commit")
    return Catalog.from_rows(rows)


STEP = Step([Asset(Catalog)], "outputs", plan, build, lambda study: True, makes=Makes.FILES)
