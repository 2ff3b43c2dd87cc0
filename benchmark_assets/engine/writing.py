"""From validated rows to a Parquet file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_assets.engine.codes import encoded, row_codes
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.table import SCHEMA_CHECK, Table
from benchmark_assets.errors import CheckError
from benchmark_assets.store.records import Labels

ROW_GROUP_ROWS = 250_000
# Past this many rows for each search, compressing a bulky table costs more time than the space is worth.
LONG_ROWS = 50_000
_UNIQUE = Check(SCHEMA_CHECK, "A key identifies one row.")


def labelled(schema: type[Table], labels: Labels, rows: pa.Table) -> pa.Table:
    def constant(value: str | None) -> pa.Array:
        return encoded(
            pa.nulls(len(rows), pa.int32()) if value is None else np.zeros(len(rows), np.int32), [value or ""]
        )

    return pa.table({name: constant(labels[name]) if name in labels else rows[name] for name in schema.columns()})


def require_unique(table: str, rows: pa.Table, key: Sequence[str]) -> None:
    codes = row_codes(rows, key) if key else np.zeros(len(rows), int)
    ordered = np.sort(codes)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        require_none(table, _UNIQUE, rows.select(key).filter(np.isin(codes, repeated)))


def require_none(table: str, check: Check, offenders: pa.Table) -> None:
    if len(offenders):
        first = offenders.slice(0, 1).to_pylist()[0]
        raise CheckError(table, check.name, f"{check.description} {len(offenders):,} rows fail, such as {first}.")


def write_part(path: Path, rows: pa.Table, is_bulky: bool, is_long: bool) -> None:
    # A dictionary is written whole, with the names that no row has.
    rows = pa.table(
        [column.cast(pa.string()) if _has_spare_names(column) else column for column in rows.columns], rows.column_names
    )
    options: dict[str, Any] = {"compression": "zstd"}
    if is_bulky:
        # Bit-packed positions are as small as compressed ones, and take half the time to write and to read.
        packing = "DELTA_BINARY_PACKED" if is_long else "BYTE_STREAM_SPLIT"
        options = {
            "compression": "none" if is_long else "zstd",
            "column_encoding": {field.name: packing for field in rows.schema if pa.types.is_integer(field.type)},
            # Of the other numbers, only tools' scores repeat enough to gain from a dictionary.
            "use_dictionary": [f.name for f in rows.schema if f.name == "score" or not pa.types.is_primitive(f.type)],
        }
    pq.write_table(rows, path, ROW_GROUP_ROWS, write_statistics=False, store_schema=False, **options)


def _has_spare_names(column: pa.ChunkedArray) -> bool:
    return pa.types.is_dictionary(column.type) and any(len(chunk.dictionary) > len(column) for chunk in column.chunks)
