"""Which upstream columns each column of a SQL model is computed from."""

from collections.abc import Mapping

from sqlglot import exp
from sqlglot.lineage import Node, lineage

from benchmark_assets.engine.sql import ancestors, models, parsed
from benchmark_assets.engine.table import Table


def column_lineage(model: str, schemas: Mapping[str, type[Table]]) -> dict[str, list[tuple[str, str]]]:
    """For each column that the model selects, the (table, column) pairs of stored tables that it reads."""
    named = ancestors(model, schemas)
    stored = {name: dict.fromkeys(schemas[name].columns(), "unknown") for name in named if name in schemas}
    inlined = {name: parsed(name) for name in named if name not in schemas and name in models()}
    columns = lineage(None, parsed(model), stored, sources=inlined, dialect="duckdb")
    return {column: sorted(pair for pair in _leaves(node) if pair[0] in stored) for column, node in columns.items()}


def _leaves(node: Node) -> set[tuple[str, str]]:
    return {
        (leaf.expression.name, exp.to_column(leaf.name, dialect="duckdb").name)
        for leaf in node.walk()
        if isinstance(leaf.expression, exp.Table)
    }
