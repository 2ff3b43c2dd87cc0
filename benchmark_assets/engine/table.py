"""The base of every table's model."""

import inspect
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, ClassVar

import narwhals.stable.v1 as nw
import pandera.pyarrow as pandera
import pyarrow as pa
import pyarrow.compute as pc
from pandera.errors import SchemaError, SchemaErrors

from benchmark_assets.errors import CheckError

Int32 = nw.Int32
SCHEMA_CHECK = "schema"
_ARROW_TYPES = {
    "String": pa.string(),
    "Int32": pa.int32(),
    "Int64": pa.int64(),
    "Float64": pa.float64(),
    "Boolean": pa.bool_(),
}


def column(description: str, **rules: Any) -> Any:
    return pandera.Field(description=description, **rules)


class Table(pandera.DataFrameModel):
    """A subclass's name, in snake case, names the table and its asset. Its docstring states the grain."""

    # Columns whose values identify a row. A shard's labels need not be among them.
    _key: ClassVar[tuple[str, ...]] = ()

    class Config:
        strict = True

    @classmethod
    def table_name(cls) -> str:
        return _snake_case(cls.__name__)

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def key(cls) -> tuple[str, ...]:
        return cls._key

    @classmethod
    def columns(cls) -> Mapping[str, pandera.Column]:
        """The columns in the order of their declaration, inherited ones first."""
        return _columns(cls)

    @classmethod
    def arrow_schema(cls) -> pa.Schema:
        return _arrow_schema(cls)

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, Any]]) -> pa.Table:
        """A table from dictionaries, in which absent columns are null."""
        return pa.Table.from_pylist(rows, cls.arrow_schema())

    @classmethod
    def conform(cls, table: pa.Table, without: Collection[str] = ()) -> pa.Table:
        """The table with this model's columns, order and types, validated. Columns in `without` are left out."""
        fields = [field for field in cls.arrow_schema() if field.name not in without]
        try:
            conformed = pa.table({field.name: _typed(table[field.name], field.type) for field in fields})
            for name in conformed.column_names:
                _validate(cls, name, conformed[name])
        except (KeyError, pa.ArrowInvalid, SchemaError, SchemaErrors) as error:
            name = getattr(getattr(error, "schema", None), "name", None)
            raise CheckError(cls.table_name(), SCHEMA_CHECK, f"{name}: {error}" if name else str(error)) from error
        return conformed


def _typed(column: pa.ChunkedArray, type: pa.DataType) -> pa.ChunkedArray:
    """Text may stay dictionary-encoded. Then only its distinct values are validated."""
    return column if pa.types.is_dictionary(column.type) and column.type.value_type == type else column.cast(type)


def _validate(model: type[Table], name: str, values: pa.ChunkedArray) -> None:
    """Pandera takes milliseconds for each rule, so it is given only the values that could break one."""
    column = model.columns()[name]
    suspects = {value for check in column.checks for value in _suspects(check, values)}
    # Pandera takes NaN for null.
    has_null = values.null_count or (pa.types.is_floating(values.type) and pc.any(pc.is_nan(values)).as_py())
    if has_null and not column.nullable:
        suspects.add(None)
    if suspects:
        _validate_values(model, name, frozenset(suspects))


def _suspects(check: pandera.Check, values: pa.ChunkedArray) -> list[Any]:
    """For a bound, the extreme value if that is beyond it. For any other rule, each distinct value."""
    bounds = check.statistics or {}
    if check.name == "greater_than_or_equal_to":
        return [low for low in [pc.min(values).as_py()] if low is not None and low < bounds["min_value"]]
    if check.name == "less_than_or_equal_to":
        return [high for high in [pc.max(values).as_py()] if high is not None and high > bounds["max_value"]]
    return list(pc.unique(values).drop_null().to_pylist())


@lru_cache(maxsize=4096)
def _validate_values(model: type[Table], name: str, values: frozenset[Any]) -> None:
    """Remembered, since part after part has the same verdicts and call sets."""
    rows = pa.table({name: pa.array(list(values), model.arrow_schema().field(name).type)})
    _validator(model, name).validate(rows)


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


@cache
def _columns(model: type[Table]) -> dict[str, pandera.Column]:
    columns = model.to_schema().columns
    declared = (name for base in reversed(model.__mro__) for name in inspect.get_annotations(base))
    return {name: columns[name] for name in declared if name in columns}


@cache
def _arrow_schema(model: type[Table]) -> pa.Schema:
    return pa.schema({name: _ARROW_TYPES[str(column.dtype)] for name, column in model.columns().items()})


@cache
def _validator(model: type[Table], name: str) -> Any:
    # The cast has settled the type.
    return pandera.DataFrameSchema({name: model.columns()[name]}).update_column(name, dtype=None)
