"""Rows of the published tables, by their values or by SQL."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.store.records import Shard
from benchmark_assets.store.snapshot import Snapshot

# A protein of the study may rightly have no row in a table.
_PROTEIN_COLUMNS = ("protein", "query", "target")


def rows_with(snapshot: Snapshot, table: str, equals: Mapping[str, Any]) -> pa.Table:
    """The rows that have these values, or one of each list of them. Only the shards that can hold them are read."""
    schema = snapshot.manifest(table).schema
    wanted = {column: _values(table, schema, column, value) for column, value in equals.items()}
    every = snapshot.shards(table)
    shards = [
        shard
        for shard in every
        if all(shard.labels[name] in wanted[name].to_pylist() for name in wanted.keys() & shard.labels.keys())
    ]
    parts = snapshot.store.read_parts(snapshot.sound(shards), schema.names, True)
    rows = pa.concat_tables([schema.empty_table(), *(_having(part, wanted).cast(schema) for part in parts)])
    for column, values in wanted.items():
        absent = set(values.drop_null().to_pylist()) - set(rows[column].unique().to_pylist())
        if absent and pa.types.is_string(values.type):
            is_label = all(column in shard.labels for shard in every)
            known = {shard.labels[column] for shard in every} if is_label else _known(snapshot, shards, column)
            _refuse_unknown(table, column, absent, sorted(filter(None, known)))
    return rows


def query(snapshot: Snapshot, sql: str) -> pa.Table:
    """Reads the stored tables, not the catalog, whose views would not follow a folder that has been moved."""
    import duckdb

    from benchmark_assets.engine.sql import OFFLINE, parquet_scan

    words = set(re.findall(r"\w+", sql.lower()))
    with duckdb.connect(config={**OFFLINE}) as db:
        for table in words.intersection(snapshot.assets) or snapshot.assets:
            if parts := snapshot.store.parts(snapshot.sound(snapshot.shards(table))):
                db.execute(f'create view "{table}" as from {parquet_scan(parts)}')
            else:
                db.register(table, snapshot.table(table))
        try:
            answer = db.sql(sql)
            return pa.table({}) if answer is None else answer.to_arrow_table()
        except duckdb.Error as error:
            hint = f"\nThe tables are: {listed(snapshot.assets, 80)}." if "Table with name" in str(error) else ""
            raise UsageError(f"{error}{hint}") from None


def _values(table: str, schema: pa.Schema, column: str, given: Any) -> pa.Array:
    if column not in schema.names:
        hint = near_match(column, schema.names)
        raise UsageError(f"{table} has no column {column!r}{hint}. Its columns are: {listed(schema.names, 40)}.")
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    try:
        return pa.array(values, schema.field(column).type, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise UsageError(f"{column} holds values of type {schema.field(column).type}, not {given!r}.") from error


def _having(part: pa.Table, wanted: Mapping[str, pa.Array]) -> pa.Table:
    for column, values in wanted.items():
        part = part.filter(pc.is_in(part[column], values))
    return part


def _known(snapshot: Snapshot, shards: Sequence[Shard], column: str) -> set[str | None]:
    parts = snapshot.store.read_parts(shards, [column], True)
    known = {value for part in parts for value in part[column].unique().to_pylist()}
    if column in _PROTEIN_COLUMNS and "proteins" in snapshot.assets:
        known.update(snapshot.table("proteins", ["protein"])["protein"].to_pylist())
    return known


def _refuse_unknown(table: str, column: str, absent: set[str], known: Sequence[str]) -> None:
    """A value that is known, and has no row only in this combination, gives no rows and no error."""
    if known and (unknown := sorted(absent.difference(known))):
        hint = near_match(unknown[0], known)
        raise UsageError(f"{table} has no {column} {unknown[0]!r}{hint}. The choices are: {listed(known, 20)}.")
