"""Which upstream columns each column of a SQL model is computed from."""

from collections.abc import Mapping

from sqlglot import exp
from sqlglot.lineage import lineage

from benchmark_assets.schemas.table import Table
from benchmark_assets.store.sql import ancestors, models, parsed


def column_lineage(model: str, schemas: Mapping[str, type[Table]]) -> dict[str, list[tuple[str, str]]]:
    """For each column that the model selects, the (table, column) pairs of stored tables that it reads."""
    named = ancestors(model, schemas)
    inlined = {name: parsed(name) for name in named if name not in schemas and name in models()}
    found = {}
    for column in parsed(model).named_selects:
        leaves = lineage(exp.column(column, quoted=True), parsed(model), sources=inlined, dialect="duckdb").walk()
        read = {
            (leaf.expression.name, exp.to_column(leaf.name, dialect="duckdb").name)
            for leaf in leaves
            if isinstance(leaf.expression, exp.Table)
        }
        found[column] = sorted((table, name) for table, name in read if table in schemas)
    return found
