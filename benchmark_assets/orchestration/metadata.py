"""What the Dagster UI shows of a table: schema, lineage, row count, preview and the status of each shard."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg
import pyarrow.parquet as pq

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.sql import models
from benchmark_assets.engine.step import Asset
from benchmark_assets.engine.table import Table
from benchmark_assets.orchestration.keys import asset_key
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Manifest, describe

PREVIEW_ROWS = 5
MAX_STATUS_ROWS = 200
MAX_CELL_CHARACTERS = 300
_NO_SOURCE = "No stored column: a count, a constant, the study or Python."


def table_schema(schema: type[Table]) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(
                name,
                str(column.dtype).lower(),
                column.description,
                dg.TableColumnConstraints(column.nullable, other=[str(check.error) for check in column.checks]),
            )
            for name, column in schema.columns().items()
        ],
        dg.TableConstraints([f"unique in a shard: {', '.join(schema.key())}"] if schema.key() else []),
    )


def lineage_metadata(graph: Graph, asset: Asset) -> dict[str, Any]:
    """The table's SQL, and its column lineage. Only Dagster+ draws that, so it is a table too."""
    from benchmark_assets.engine.lineage import column_lineage

    if not (lineage := column_lineage(graph, asset)):
        return {}
    sql = models()[asset.name].sql if asset.name in asset.models else None
    lines = [
        f"| `{column}` | {', '.join(f'`{table}.{name}`' for table, name in sources) or _NO_SOURCE} |"
        for column, sources in lineage.items()
    ]
    dependencies = {
        column: [dg.TableColumnDep(asset_key(graph.study, table), name) for table, name in sources]
        for column, sources in lineage.items()
    }
    return {
        "dagster/column_lineage": dg.TableColumnLineage(dependencies),
        "column_lineage": dg.MetadataValue.md("\n".join(["| Column | From |", "|---|---|", *lines])),
        **({"sql": dg.MetadataValue.md(f"```sql\n{sql}```")} if sql else {}),
    }


def materialization_metadata(store: Store, manifest: Manifest) -> dict[str, Any]:
    built = [shard for shard in manifest.shards if shard.key and shard.run_id == manifest.run_id]
    metadata: dict[str, Any] = {
        "dagster/row_count": manifest.rows,
        "shards_built": len(built),
        "shards_reused": sum(bool(shard.key) for shard in manifest.shards) - len(built),
        "step_seconds": round(sum(shard.seconds for shard in built), 2),
    }
    if preview := _preview(store, manifest):
        metadata["preview"] = as_table(preview)
    if any(shard.labels for shard in manifest.shards):
        # What needs attention comes first, because a long list is cut.
        shards = sorted(manifest.shards, key=lambda shard: (shard.status == "done", shard.run_id != manifest.run_id))
        metadata["shards"] = as_table(
            [
                {
                    "shard": describe(shard.labels) or "queries",
                    "status": shard.status,
                    "rows": shard.rows if shard.status == "done" else None,
                    "seconds": round(shard.seconds, 2),
                    "reason": shard.reason,
                }
                for shard in shards[:MAX_STATUS_ROWS]
            ]
        )
    return metadata


def _preview(store: Store, manifest: Manifest) -> list[dict[str, Any]]:
    for path in store.parts([shard for shard in manifest.shards if shard.rows][:1]):
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(PREVIEW_ROWS):
                return list(batch.to_pylist())
    return []


def as_table(rows: Sequence[Mapping[str, Any]]) -> dg.TableMetadataValue:
    """As records rather than Markdown, so that users' text stays text."""
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in rows[0]]))


def _cell(value: Any) -> Any:
    if isinstance(value, str) and len(value) > MAX_CELL_CHARACTERS:
        return value[:MAX_CELL_CHARACTERS] + "…"
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def as_text(text: str) -> dg.MarkdownMetadataValue:
    """Indented, it is a code block whatever users' names hold."""
    return dg.MetadataValue.md("\n".join(f"    {line}" for line in text.splitlines()))
