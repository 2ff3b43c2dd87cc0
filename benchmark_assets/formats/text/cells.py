"""From the cells of a table, as people write them, to typed columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.errors import InputError

TEXT, INTEGER, NUMBER = pa.string(), pa.int64(), pa.float64()
# Text that repeats, so that what is done for each name is done once.
NAME = pa.dictionary(pa.int32(), TEXT)

_NO_NUMBER = pa.array(["", "-", "na", "n/a", "#n/a", "nan", "null", "none"])
_DECIMAL = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_SCIENTIFIC = r"^[+-]?\d+\.?(?P<tail>\d*)(?P<e>[eE])\+?(?P<power>\d{1,2})$"
_MAYBE_THOUSANDS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


@dataclass(frozen=True)
class Column:
    """A column that a reader wants, and the headers under which a file may have it (by default, its name)."""

    name: str
    type: pa.DataType = TEXT
    headers: Sequence[str] = ()
    is_optional: bool = False
    may_be_blank: bool = False


def typed_table(
    file: Path, cells: Mapping[str, pa.Array], columns: Sequence[Column], lines: NDArray[np.int64]
) -> pa.Table:
    """The columns in their types, then `line`. A column that the file lacks is null."""
    table = {}
    for column in columns:
        if column.name not in cells:
            table[column.name] = pa.nulls(len(lines), column.type)
            continue
        values = _Cells(file, column, lines).typed(cells[column.name])
        if values.null_count and not (column.may_be_blank or column.is_optional):
            line = int(lines[pc.index(values.is_null(), True).as_py()])
            raise InputError(file, f"{column.name} has no value (blank, NA or NaN)", "Fill it or delete the row", line)
        table[column.name] = values
    return pa.table({**table, "line": lines})


def refuse_rows(file: Path, table: pa.Table, is_bad: pa.Array, cause: str, remedy: str) -> None:
    """Refuses the file at its first bad row. `cause` may name the row's columns in braces."""
    if pc.any(is_bad).as_py():
        row = table.slice(pc.index(is_bad, True).as_py(), 1).to_pylist()[0]
        raise InputError(file, cause.format(**row), remedy, row["line"])


@dataclass(frozen=True)
class _Cells:
    file: Path
    column: Column
    lines: NDArray[np.int64]

    def typed(self, cells: pa.Array) -> pa.Array:
        if self.column.type == TEXT:
            return self._text(cells)
        if self.column.type == NAME:
            is_clean = cells.type == NAME and _is_trimmed(cells.dictionary)
            return cells if is_clean else self._text(cells).dictionary_encode()
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            return self._from_numbers(cells)
        text = self._text(cells)
        try:
            return self._from_numbers(text.cast(self.column.type))
        except pa.ArrowInvalid:
            return self._from_spellings(text)

    def _text(self, cells: pa.Array) -> pa.Array:
        try:
            text = pc.utf8_trim_whitespace(cells.cast(TEXT))
        except pa.ArrowNotImplementedError as error:
            raise InputError(self.file, f"{self.column.name} has type {cells.type}", "Store plain values") from error
        except pa.ArrowInvalid as error:
            values = cells.to_pylist()
            row = next(row for row, cell in enumerate(values) if cell and cell.decode(errors="ignore").encode() != cell)
            raise InputError(self.file, "this is not UTF-8 text", "Save it as UTF-8", int(self.lines[row])) from error
        return _null_where(pc.equal(pc.binary_length(text), 0), text)

    def _from_numbers(self, numbers: pa.Array) -> pa.Array:
        if pa.types.is_floating(numbers.type):
            numbers = _null_where(pc.is_nan(numbers), numbers)
            if self.column.type == INTEGER:
                is_whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 1e15))
                self._refuse(pc.invert(is_whole), numbers, "is not a whole number", "Correct it")
        return numbers.cast(self.column.type, safe=False)

    def _from_spellings(self, text: pa.Array) -> pa.Array:
        text = _null_where(pc.is_in(pc.utf8_lower(text), _NO_NUMBER), text)
        is_ambiguous = pc.match_substring_regex(text, _MAYBE_THOUSANDS)
        if self.column.type == NUMBER:
            has_comma = pc.match_substring(text, ",")
            # 12,5 elsewhere in the column settles what 1,234 means.
            is_settled = pc.any(pc.and_not(has_comma, is_ambiguous)).as_py()
            is_ambiguous = pc.and_(is_ambiguous, pc.invert(has_comma) if is_settled else has_comma)
        remedy = "Write numbers with a decimal point and no thousands separator"
        self._refuse(is_ambiguous, text, "could have a decimal mark or a thousands separator", remedy)
        pointed = pc.replace_substring(text, ",", ".")
        is_bad = pc.invert(pc.match_substring_regex(pointed, _DECIMAL))
        remedy = "Write it with no unit or thousands separator, or check the file's format and columns"
        self._refuse(is_bad, text, "is not a number", remedy)
        if self.column.type == INTEGER:
            self._refuse(_may_be_rounded(pointed), text, "may have been rounded", "Save the table with all its digits")
        return self._from_numbers(pointed.cast(NUMBER))

    def _refuse(self, is_bad: pa.Array, values: pa.Array, problem: str, remedy: str) -> None:
        rows = pa.table({"value": values, "line": self.lines})
        refuse_rows(self.file, rows, is_bad, f"{self.column.name} {{value!r:.60}} {problem}", remedy)


def _is_trimmed(texts: pa.Array) -> bool:
    trimmed = pc.utf8_trim_whitespace(texts)
    return bool(trimmed.equals(texts) and pc.min(pc.binary_length(trimmed)).as_py())


def _may_be_rounded(text: pa.Array) -> pa.Array:
    """A spreadsheet's 1.23E+06 lacks digits. NumPy's 1.1000e+01 has them all, and R writes 1.5e+07 only if shorter."""
    parts = pc.extract_regex(text, _SCIENTIFIC)
    power = pc.struct_field(parts, "power").cast(INTEGER)
    is_short = pc.and_(pc.equal(pc.struct_field(parts, "e"), "e"), pc.less_equal(pc.binary_length(text), power))
    return pc.and_not(pc.less(pc.binary_length(pc.struct_field(parts, "tail")), power), is_short)


def _null_where(condition: pa.Array, values: pa.Array) -> pa.Array:
    return pc.if_else(condition, None, values) if pc.any(condition).as_py() else values
