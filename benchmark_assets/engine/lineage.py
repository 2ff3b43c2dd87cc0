"""Which upstream columns each column of a SQL model is computed from."""

from collections.abc import Iterator, Mapping

from sqlglot import exp
from sqlglot.lineage import Node, lineage

from benchmark_assets.engine.sql import ancestors, models, parsed
from benchmark_assets.engine.table import Table

Source = tuple[str, str]  # A table and one of its columns.


def column_lineage(model: str, schemas: Mapping[str, type[Table]]) -> dict[str, list[Source]]:
    """For each column of the model's table, the columns of stored tables that give its value."""
    named = ancestors(model, schemas)
    stored = {name: dict.fromkeys(schemas[name].columns(), "unknown") for name in named if name in schemas}
    inlined = {name: parsed(name) for name in named if name not in schemas and name in models()}
    selected = lineage(None, parsed(model), stored, sources=inlined, dialect="duckdb")

    def sources(column: str) -> set[Source]:
        if column in selected:
            return {source for source in _sources(selected[column]) if source[0] in stored}
        # The engine fills in a shard's labels, which are those of the shards that it is made from.
        return {(table, column) for table, columns in stored.items() if column in columns}

    return {column: sorted(sources(column)) for column in schemas[model].columns()}


def _sources(node: Node, field: str | None = None) -> Iterator[Source]:
    """With `field`, the node is a struct, of which only that field matters."""
    if isinstance(node.expression, exp.Table):
        yield node.expression.name, _column_name(node)
        return
    value = node.expression
    if field and (struct := value.find(exp.Struct)):
        value, field = next(item.expression for item in struct.expressions if item.name == field), None
    read = {(column.name, _field_taken(column) or field) for column in _value_columns(value)}
    for parent in node.downstream:
        fields = {taken for name, taken in read if name == _column_name(parent)}
        # The arms of a union, and subqueries, are not named as columns are.
        is_unnamed = not any(column.name == _column_name(parent) for column in node.expression.find_all(exp.Column))
        for taken in {field} if is_unnamed else fields:
            yield from _sources(parent, taken)


def _value_columns(value: exp.Expr) -> Iterator[exp.Column]:
    """Leaves out what `arg_min` and `arg_max` rank by: like a filter, it only chooses the row."""
    for node in value.walk(prune=_is_ranking):
        if isinstance(node, exp.Column) and not _is_ranking(node):
            yield node


def _is_ranking(node: exp.Expr) -> bool:
    return isinstance(node.parent, exp.ArgMin | exp.ArgMax) and node.arg_key == "expression"


def _field_taken(column: exp.Column) -> str | None:
    return column.parent.expression.name if isinstance(column.parent, exp.StructExtract) else None


def _column_name(node: Node) -> str:
    return node.name.rpartition(".")[2].strip('"')
