"""The language in which a subset of annotations is described: a small part of SQL."""

from typing import Literal

import sqlglot
from sqlglot import exp

from benchmark_assets.errors import near_match

Kind = Literal["text", "a number", "true or false"]

COLUMNS: dict[str, Kind] = {
    "protein": "text",
    "family": "text",
    "clan": "text",
    "length": "a number",
    "protein_length": "a number",
    "n_annotations": "a number",
    "identity": "a number",
    "plddt": "a number",
    "is_reachable": "true or false",
}
MAX_CHARACTERS = 100_000
MAX_DEPTH = 100
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.In)
_LOGIC = (exp.And, exp.Or, exp.Not)
_ALLOWED = "A condition may hold columns, literals, comparisons, IN, BETWEEN, LIKE, IS NULL, AND, OR and NOT"
_TOO_DEEP = f"the condition is more than {MAX_DEPTH} levels deep. List values with `in (...)`"


class ConditionError(ValueError):
    """A condition is not in the language."""


def as_sql(condition: str) -> str:
    """The condition as DuckDB's SQL, written anew from its parsed form, so that nothing unchecked is ever run."""
    return _parsed(condition).sql("duckdb", identify=True, comments=False)


def columns_in(condition: str) -> set[str]:
    return {column.name.lower() for column in _parsed(condition).find_all(exp.Column)}


def _parsed(condition: str) -> exp.Expr:
    if len(condition) > MAX_CHARACTERS:
        raise ConditionError(f"a condition may have {MAX_CHARACTERS:,} characters. List proteins in a file")
    try:
        tree = sqlglot.parse_one(condition, dialect="duckdb", into=exp.Condition)
    except sqlglot.errors.SqlglotError as error:
        raise ConditionError(f"this is not a condition such as `length <= 60`. {_ALLOWED}") from error
    except RecursionError as error:
        raise ConditionError(_TOO_DEEP) from error
    _require("true or false", tree, 0)
    return tree


def _kind(node: exp.Expr, depth: int) -> Kind | None:
    """What a part of a condition gives, once it and all within it are known to be allowed. A null has no kind."""
    if depth > MAX_DEPTH:
        raise ConditionError(_TOO_DEEP)
    parts = list(node.iter_expressions())
    match node:
        case exp.Column(this=exp.Identifier()) if not node.table:
            return _kind_of_column(node)
        case exp.Literal(is_string=True):
            return "text"
        case exp.Literal() if node.name[-1] in "0123456789.":
            return "a number"
        case exp.Neg(this=exp.Literal(is_string=False)):
            return _kind(node.this, depth + 1)
        case exp.Null():
            return None
        case exp.Paren():
            return _kind(node.this, depth + 1)
        case exp.Boolean():
            pass
        case exp.Is(expression=exp.Null()):
            _kind(node.this, depth + 1)
        case exp.Like():
            for part in parts:
                _require("text", part, depth + 1)
        case _ if isinstance(node, _LOGIC):
            for part in parts:
                _require("true or false", part, depth + 1)
        case _ if isinstance(node, _COMPARISONS) and len(parts) > 1 and not node.args.get("field"):
            kinds = [(kind, part) for part in parts if (kind := _kind(part, depth + 1))]
            for kind, part in kinds:
                _refuse_unless(kinds[0][0], kind, part)
        case _:
            what = "the subquery " if node.find(exp.Query) else "the function " if isinstance(node, exp.Func) else ""
            raise ConditionError(f"{what}`{node.sql('duckdb'):.80}` is not allowed. {_ALLOWED}")
    return "true or false"


def _kind_of_column(column: exp.Column) -> Kind:
    if column.name.lower() not in COLUMNS:
        raise ConditionError(
            f"there is no column {column.name!r}{near_match(column.name, COLUMNS)}. "
            f"The columns are {', '.join(COLUMNS)}, and text goes in single quotes"
        )
    return COLUMNS[column.name.lower()]


def _require(wanted: Kind, node: exp.Expr, depth: int) -> None:
    _refuse_unless(wanted, _kind(node, depth), node)


def _refuse_unless(wanted: Kind, found: Kind | None, node: exp.Expr) -> None:
    if found not in (wanted, None):
        raise ConditionError(f"`{node.sql('duckdb'):.80}` is {found}, where {wanted} is needed")
