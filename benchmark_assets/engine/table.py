"""The base of every table's model."""

import inspect
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import narwhals.stable.v1 as nw
import pandera.pyarrow as pandera
import pyarrow as pa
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

    # Columns whose values identify a row. Uniqueness is checked in SQL, which spills where Pandera cannot.
    _key: ClassVar[tuple[str, ...]] = ()

    class Config:
        strict = True

    @classmethod
    def table_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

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
        wanted = pa.schema([field for field in cls.arrow_schema() if field.name not in without])
        try:
            conformed = table.select(wanted.names).cast(wanted)
            # Pandera takes NaN for null, so it must look through floats too.
            suspects = (f.name for f in wanted if conformed[f.name].null_count or pa.types.is_floating(f.type))
            validator = _validator(cls, tuple(wanted.names), frozenset(suspects))
            validator.validate(conformed.select(list(validator.columns)))
        except (KeyError, pa.ArrowInvalid, SchemaError, SchemaErrors) as error:
            name = getattr(getattr(error, "schema", None), "name", None)
            raise CheckError(cls.table_name(), SCHEMA_CHECK, f"{name}: {error}" if name else str(error)) from error
        return conformed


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
