"""The base of every table's model."""

import inspect
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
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
            plain = [field.name for field in conformed.schema if not pa.types.is_dictionary(field.type)]
            _validate(cls, conformed.select(plain))
            for name in (name for name in conformed.column_names if name not in plain):
                if conformed[name].null_count or cls.columns()[name].checks:
                    _validate(cls, pa.table({name: pc.unique(conformed[name]).cast(pa.string())}))
        except (KeyError, pa.ArrowInvalid, SchemaError, SchemaErrors) as error:
            name = getattr(getattr(error, "schema", None), "name", None)
            raise CheckError(cls.table_name(), SCHEMA_CHECK, f"{name}: {error}" if name else str(error)) from error
        return conformed


def _typed(column: pa.ChunkedArray, type: pa.DataType) -> pa.ChunkedArray:
    """Text may stay dictionary-encoded. Then only its distinct values are validated."""
    return column if pa.types.is_dictionary(column.type) and column.type.value_type == type else column.cast(type)


def _validate(model: type[Table], rows: pa.Table) -> None:
    # Pandera takes NaN for null, so it must look through floats too.
    suspects = (field.name for field in rows.schema if rows[field.name].null_count or pa.types.is_floating(field.type))
    validator = _validator(model, tuple(rows.column_names), frozenset(suspects))
    if validator.columns:
        validator.validate(rows.select(list(validator.columns)))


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
def _validator(model: type[Table], names: tuple[str, ...], may_hold_nulls: frozenset[str]) -> Any:
    """Pandera pays a millisecond for each rule, so it is spared those that the cast and Arrow's counts have settled."""
    rules = {name: {"dtype": None} | ({} if name in may_hold_nulls else {"nullable": True}) for name in names}
    schema = model.to_schema().update_columns(rules)
    return schema.select_columns(
        [name for name in names if schema.columns[name].checks or not schema.columns[name].nullable]
    )
