"""Which upstream columns each column of a table is computed from."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.lineage import Node, lineage

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.sql import ancestors, models
from benchmark_assets.engine.step import Asset
from benchmark_assets.engine.table import Table

Source = tuple[str, str]  # A table and one of its columns.


@cache
def parsed(model: str) -> Any:
    return sqlglot.parse_one(models()[model].sql, dialect="duckdb")


def column_lineage(graph: Graph, asset: Asset) -> dict[str, list[Source]]:
    """For each column, the upstream columns that give its value: from the asset's SQL, or as it declares them."""
    known = model_lineage(asset.name, graph.schemas) if asset.name in asset.models else {}
    known |= {column: set(map(_split, sources)) for column, sources in asset.lineage.items()}
    upstream = {name: graph.schemas[name].columns() for name in graph.dependencies(asset.name)}

    def sources(column: str) -> Iterable[Source]:
        if column in known:
            return (source for source in known[column] if source[0] in upstream)
        # The engine fills in a shard's labels, which are those of the shards that it is made from.
        return ((table, column) for table, columns in upstream.items() if column in columns)

    return {column: sorted(sources(column)) for column in asset.table.columns()} if known else {}


def model_lineage(model: str, schemas: Mapping[str, type[Table]]) -> dict[str, set[Source]]:
    named = ancestors(model, schemas)
    stored = {name: dict.fromkeys(schemas[name].columns(), "unknown") for name in named if name in schemas}
    inlined = {name: _traceable(name) for name in named if name not in schemas and name in models()}
    selected = lineage(None, _traceable(model), stored, sources=inlined, dialect="duckdb")
    return {column: _leaves(node) for column, node in selected.items()}


def _split(dotted: str) -> Source:
    table, column = dotted.split(".")
    return table, column


def _leaves(node: Node) -> set[Source]:
    return {
        (leaf.expression.name, exp.to_column(leaf.name, dialect="duckdb").name)
        for leaf in node.walk()
        if isinstance(leaf.expression, exp.Table)
    }


def _traceable(model: str) -> Any:
    """The model without its ways of choosing a best row, after which each column would seem to come from them all."""
    query = parsed(model).copy()
    for best in list(query.find_all(exp.ArgMin, exp.ArgMax)):
        best.replace(best.this)
    for struct in list(query.find_all(exp.Struct)):
        if packed := struct.find_ancestor(exp.Alias):
            _unpack(query, packed, struct)
    return query


def _unpack(query: Any, packed: Any, struct: exp.Struct) -> None:
    """Gives each of a struct's fields a column of its own."""
    columns = [column for column in query.find_all(exp.Column) if column.name == packed.alias]
    for field in struct.expressions:
        name = f"{packed.alias}__{field.name}"
        packed.parent.append("expressions", exp.alias_(field.expression.copy(), name))
        for column in columns:
            if isinstance(column.parent, exp.Select):
                column.parent.append("expressions", exp.column(name, column.table))
            elif isinstance(column.parent, exp.StructExtract) and column.parent.expression.name == field.name:
                column.parent.replace(exp.column(name, column.table))
