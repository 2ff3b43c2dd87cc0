"""Running the SQL models of `dbt_like_sql`."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from glob import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

type Relation = pa.Table | Sequence[Path]
DuckDBSettings = Mapping[str, str | int | bool]
OFFLINE: DuckDBSettings = {"autoinstall_known_extensions": False}
# For each process. Beyond it DuckDB spills to the output folder.
DUCKDB_MEMORY = "1GB"


@dataclass(frozen=True)
class Model:
    name: str
    layer: str
    sql: str


def duckdb_settings(scratch: Path, threads: int) -> DuckDBSettings:
    return {**OFFLINE, "threads": threads, "memory_limit": DUCKDB_MEMORY, "temp_directory": str(scratch / "spill")}


@cache
def models() -> dict[str, Model]:
    found = [
        Model(file.name.removesuffix(".sql"), layer, file.read_text("utf-8"))
        for layer in ("staging", "intermediate", "marts", "checks")
        for file in (files("dbt_like_sql") / layer).iterdir()
        if file.name.endswith(".sql")
    ]
    return {model.name: model for model in found}


@cache
def _references(*every: Model) -> dict[str, list[str]]:
    """The tables that each model names. Every run needs them, and DuckDB's parser is far quicker than sqlglot's."""
    with duckdb.connect(config={**OFFLINE, "threads": 1}) as db:
        return {
            model.name: _tables_in(db.execute("select json_serialize_sql(?)", [model.sql]).fetchall()[0][0])
            for model in every
        }


def _tables_in(syntax: str) -> list[str]:
    named: set[str] = set()
    defined: set[str] = set()

    def note(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "BASE_TABLE":
            named.add(node["table_name"])
        defined.update(cte["key"] for cte in node.get("cte_map", {}).get("map", ()))
        return node

    json.loads(syntax, object_hook=note)
    return sorted(named - defined)


def ancestors(model: str, stored: Collection[str]) -> list[str]:
    """What a model reads, directly or through models that are not stored tables, each after what it reads itself."""
    found: list[str] = []
    for name in _references(*models().values())[model]:
        if name in models() and name not in stored:
            found += ancestors(name, stored)
        found.append(name)
    return list(dict.fromkeys(found))


def run_model(
    db: duckdb.DuckDBPyConnection, model: str, tables: Mapping[str, Relation], params: Mapping[str, Any] = {}
) -> pa.Table:
    """Runs a model over Arrow tables or Parquet files. Other models that it names are inlined."""
    named = {name: tables[name] if name in tables else models()[name] for name in ancestors(model, tables)}
    return run_sql(db, models()[model].sql, named, params)


def run_sql(
    db: duckdb.DuckDBPyConnection, sql: str, tables: Mapping[str, Relation | Model], params: Mapping[str, Any] = {}
) -> pa.Table:
    # A cursor has its own registered tables, so that threads do not see each other's.
    with db.cursor() as cursor:
        inlined = []
        for name, table in tables.items():
            if isinstance(table, pa.Table):
                cursor.register(name, table)
            elif isinstance(table, Model):
                inlined.append(f"{name} as (\n{table.sql})")
            else:
                inlined.append(f"{name} as not materialized (from {parquet_scan(table)})")
        texts = [sql, *(table.sql for table in tables.values() if isinstance(table, Model))]
        used = {name: params[name] for text in texts for name in re.findall(r"\$([a-z_]+)", text)}
        query = f"with {', '.join(inlined)} from (\n{sql})" if inlined else sql
        return cursor.sql(query, params=used).to_arrow_table()


def parquet_scan(paths: Sequence[Path]) -> str:
    """SQL that reads exactly these files, whatever characters their folders have."""
    return f"read_parquet([{', '.join(quoted(escape(str(path))) for path in paths)}], hive_partitioning = false)"


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
