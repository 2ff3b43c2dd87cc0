"""The one reader of tables: CSV, TSV, Parquet, and the headerless output of tools."""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from benchmark_assets.errors import InputError, listed, near_match
from benchmark_assets.formats.text.cells import TEXT, Column, typed_table
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.text.parallel import parse_ahead

MAX_TITLE_LINES = 50
MAX_HEADER_BYTES = 100_000
PARQUET_BATCH_ROWS = 250_000
PARQUET_SUFFIXES = (".parquet", ".pq")


def read_table(file: Path, columns: Sequence[Column]) -> pa.Table:
    """The wanted columns of a table with a header, then `line` (in Parquet, the row's number)."""
    return pa.concat_tables(chain([empty_table(columns)], read_batches(file, columns)))


def empty_table(columns: Sequence[Column]) -> pa.Table:
    return typed_table(Path(), {}, columns, np.arange(0))


def read_batches(file: Path, columns: Sequence[Column], threads: int = 1) -> Iterator[pa.Table]:
    """`read_table` in bounded memory. An empty file has no batches."""
    if file.suffix.lower() in PARQUET_SUFFIXES:
        yield from _parquet_batches(file, columns)
        return
    dialect, blocks = split_header(read_lines(file), columns)
    if dialect:
        yield from parse_ahead(dialect.parse, blocks, threads)


def split_fields(lines: Lines, separator: str | None, positions: Mapping[str, int]) -> dict[str, pa.Array]:
    """Leading fields of unquoted lines that may go on for any length. `None` splits at runs of white space."""
    needed = max(positions.values()) + 1
    text = pc.ascii_trim_whitespace(lines.text.view(TEXT))
    if separator is None:
        fields = pc.ascii_split_whitespace(text, max_splits=needed)
    else:
        fields = pc.split_pattern(text, separator, max_splits=needed)
    offsets = fields.offsets.to_numpy()
    for row in np.flatnonzero(np.diff(offsets) < needed)[:1].tolist():
        raise ragged(lines, row, int(offsets[row + 1] - offsets[row]), f"at least {needed}")
    return {name: fields.values.take(offsets[:-1] + at).view(pa.binary()) for name, at in positions.items()}


@lru_cache(maxsize=1024)
def plain(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", header.lower())


@dataclass(frozen=True)
class Dialect:
    """How a file's lines become the wanted columns."""

    separator: str | None
    names: Sequence[str]
    columns: Sequence[Column]
    positions: Mapping[str, int]

    def parse(self, block: Lines) -> pa.Table:
        lines = block.without_blanks()
        cells = self._clean_cells(lines)
        if cells is None:
            lines = self._records(block)
            cells = self._cells_as_written(lines)
        return typed_table(lines.file, cells, self.columns, lines.numbers)

    def _clean_cells(self, lines: Lines) -> dict[str, pa.Array] | None:
        """The fast path: every line is one row, and Arrow can read its numbers."""
        if self.separator is None or (lines.first_bytes == ord("#")).any():
            return None
        try:
            return self._cells(lines, {column.name: column.type for column in self.columns})
        except pa.ArrowInvalid:
            return None

    def _cells(self, lines: Lines, types: Mapping[str, pa.DataType]) -> dict[str, pa.Array]:
        if not len(lines):
            return {}
        if self.separator is None:
            widths = pc.count_substring_regex(lines.text, r"\S+").to_numpy()
            if (widths != len(self.names)).any():
                raise pa.ArrowInvalid("not plain rows")
            cells = split_fields(lines, None, self.positions)
            return {name: pc.ascii_trim(text.view(TEXT), '"').view(pa.binary()) for name, text in cells.items()}
        table = arrow_csv.read_csv(
            pa.BufferReader(lines.data),
            arrow_csv.ReadOptions(
                column_names=[str(at) for at in range(len(self.names))], use_threads=False, block_size=1 << 30
            ),
            arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=True),
            arrow_csv.ConvertOptions(
                include_columns=sorted({str(at) for at in self.positions.values()}),
                column_types={str(at): types.get(name, pa.binary()) for name, at in self.positions.items()},
            ),
        )
        if len(table) != len(lines):
            raise pa.ArrowInvalid("rows span lines")
        return {name: table[str(at)].chunk(0) for name, at in self.positions.items()}

    def _records(self, lines: Lines) -> Lines:
        """Rows in place of lines: quoted line breaks joined; blanks, comments and repeated headers left out."""
        is_odd = pc.count_substring(lines.text, '"').to_numpy() % 2
        if self.separator and is_odd.any() and is_odd.sum() % 2 == 0:
            starts = np.flatnonzero((np.cumsum(is_odd) - is_odd) % 2 == 0)
            opens_cell = pc.match_substring_regex(lines.text, f'(^|{re.escape(self.separator)})"')
            if np.asarray(opens_cell)[starts[is_odd[starts] == 1]].all():
                offsets = pa.py_buffer(lines.offsets[np.append(starts, len(lines))])
                text = pa.Array.from_buffers(pa.binary(), len(starts), [None, offsets, lines.text.buffers()[2]])
                lines = Lines(lines.file, text, lines.numbers[starts])
        header = r"^\W*" + r"\W+".join(re.escape(name) for name in self.names) + r"\W*$"
        lines = lines.where(~np.asarray(pc.match_substring_regex(lines.text, header))).without_blanks()
        self._refuse_hashed_rows(lines)
        return lines.without_comments()

    def _refuse_hashed_rows(self, lines: Lines) -> None:
        hashed = lines.where(np.asarray(pc.match_substring_regex(lines.text, "^#[^# ]")))
        for text, line in zip(hashed.text.to_pylist(), hashed.numbers.tolist(), strict=True):
            if len(split_row(text, self.separator)) == len(self.names):
                remedy = "For a comment, put a space after the #. For a name, put it in quotes"
                raise InputError(lines.file, "the line could be a comment, or a row that starts with #", remedy, line)

    def _cells_as_written(self, lines: Lines) -> dict[str, pa.Array]:
        try:
            return self._cells(lines, {})
        except pa.ArrowInvalid as error:
            for row, text in enumerate(lines.text.to_pylist()):
                if (found := len(split_row(text, self.separator))) != len(self.names):
                    raise ragged(lines, row, found, len(self.names)) from error
            row = max(0, pc.index(pc.match_substring(lines.text, '"'), True).as_py())
            line = int(lines.numbers[row])
            raise InputError(lines.file, "a quote from here on is not closed", "Close or remove it", line) from error


def split_header(blocks: Iterator[Lines], columns: Sequence[Column]) -> tuple[Dialect | None, Iterable[Lines]]:
    """Finds the header, below any title, and returns the lines after it. An empty file has no dialect."""
    for block in blocks:
        top = block[: 100 * MAX_TITLE_LINES].without_blanks()[:MAX_TITLE_LINES]
        if not len(top):
            continue
        texts = top.text.to_pylist()
        # The header is the first of the lines that have the most wanted names as whole cells.
        rows = [_sniffed(text) if _mentions(text, columns) else ("", []) for text in texts]
        found = [sum(bool(_matches(names, column)) for column in columns) for _, names in rows]
        row = found.index(max(found))
        separator, names = _sniffed(texts[row])
        line = int(top.numbers[row])
        dialect = Dialect(separator, names, columns, column_positions(block.file, names, columns, line))
        return dialect, chain([block[line - int(block.numbers[0]) + 1 :]], blocks)
    return None, ()


def _mentions(text: bytes, columns: Sequence[Column]) -> bool:
    letters = plain.__wrapped__(text[:MAX_HEADER_BYTES].decode(errors="replace"))
    return any(plain(header) in letters for column in columns for header in column.headers or [column.name])


@lru_cache(maxsize=256)
def _sniffed(line: bytes) -> tuple[str | None, list[str]]:
    """A line's separator and cells. Only one line is sniffed, so that a bad row later is an error, not a dialect."""
    line = line[:MAX_HEADER_BYTES]
    separator: str | None = "\t"
    # UniProt names hold bars and descriptions hold commas, but no cell holds a tab.
    if b"\t" not in line.strip():
        with tempfile.NamedTemporaryFile(suffix=".csv") as sample, duckdb.connect() as db:
            sample.write(re.sub(rb"\b(sp|tr)\|(\S+?)\|", b"", line).decode(errors="replace").encode())
            sample.flush()
            try:
                separator = db.execute("select delimiter from sniff_csv(?)", [sample.name]).fetchall()[0][0]
            except duckdb.Error:
                separator = ","
        if len(split_row(line, separator)) == 1 and len(line.split()) > 1:
            separator = None
    return separator, split_row(line, separator)


def split_row(line: bytes, separator: str | None) -> list[str]:
    text = line[:MAX_HEADER_BYTES].decode(errors="replace").rstrip("\n")
    if separator is None:
        return [cell.strip('"') for cell in text.split()]
    return [cell.strip() for cell in next(csv.reader([text.replace("\n", " ")], delimiter=separator), [])]


def _matches(names: Sequence[str], column: Column) -> list[int]:
    for header in column.headers or [column.name]:
        exact = [at for at, name in enumerate(names) if name == header]
        if found := exact or [at for at, name in enumerate(names) if plain(name) == plain(header)]:
            return found
    return []


def column_positions(file: Path, names: Sequence[str], columns: Sequence[Column], line: int | None) -> dict[str, int]:
    positions, missing = {}, {}
    for column in columns:
        found = _matches(names, column)
        if len(found) > 1:
            raise InputError(file, f"two columns are called {names[found[0]]!r}", "Rename or remove one", line)
        if found:
            positions[column.name] = found[0]
        elif not column.is_optional:
            missing[column.name] = (column.headers or [column.name])[0]
    if missing:
        # With no known name in it, the line may be data, which would make poor suggestions.
        used = {positions.get(column.name) for column in columns if not column.is_optional}
        unused = [name for at, name in enumerate(names) if positions and at not in used]
        hints = ", ".join(f"{header!r}{near_match(header, unused)}" for header in missing.values())
        cause = f"there is no column {hints} among {listed((name[:40] for name in names), 20)}"
        remedy = f"Add or rename the columns, in a header among the first {MAX_TITLE_LINES} lines"
        error = MissingColumnsError(file, cause, remedy, line)
        error.missing = list(missing)
        raise error
    return positions


class MissingColumnsError(InputError):
    """A table lacks a required column."""

    missing: list[str]


class RaggedRowError(InputError):
    """A row has too many or too few fields."""


def ragged(lines: Lines, row: int, found: int, expected: object) -> InputError:
    cause = f"the row has {found} field{'s' * (found != 1)}, not {expected}"
    remedy = "If the file was cut short, write it again; otherwise correct the row, or the format and columns given"
    return RaggedRowError(lines.file, cause, remedy, int(lines.numbers[row]))


def _parquet_batches(file: Path, columns: Sequence[Column]) -> Iterator[pa.Table]:
    try:
        with pq.ParquetFile(file, pre_buffer=False) as parquet:
            names = parquet.schema_arrow.names
            wanted = {name: names[at] for name, at in column_positions(file, names, columns, None).items()}
            first = 1
            for batch in parquet.iter_batches(PARQUET_BATCH_ROWS, columns=sorted(set(wanted.values()))):
                cells = {name: batch[header] for name, header in wanted.items()}
                yield typed_table(file, cells, columns, np.arange(first, first + len(batch)))
                first += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise InputError(file, f"it is not a whole Parquet file ({error})", "Write it again") from error
