"""Nextflow's trace file, as Nextflow writes it or as someone exported it again."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.nextflow.fields import FIELDS, task_records
from benchmark_assets.formats.text.cells import refuse_rows, typed_table
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.text.tables import (
    Dialect,
    MissingColumnsError,
    RaggedRowError,
    empty_table,
    plain,
    split_header,
)

_MULTILINE_FIELDS = {"script", "env"}
_RAGGED_REMEDY = (
    "Nextflow does not quote, so a separator inside a tag, queue, script or env breaks the row: keep trace.sep a tab, "
    "and script and env out of trace.fields. If the file was cut short, delete the row"
)


def read_trace(file: Path) -> pa.Table:
    try:
        fields = _read_fields(file)
    except MissingColumnsError as error:
        raise InputError(file, error.cause, "Give a trace whose trace.fields has status", error.line) from error
    except RaggedRowError as error:
        raise InputError(file, error.cause, _RAGGED_REMEDY, error.line) from error
    # Traces that were joined with `cat` repeat their header.
    return task_records(file, fields.filter(pc.not_equal(pc.utf8_lower(fields["status"]), "status")))


def _read_fields(file: Path) -> pa.Table:
    blocks = list(read_lines(file))
    for block in blocks:
        is_marker = pc.match_substring_regex(block.text, "^(<{7}|>{7}) ")
        refuse_rows(file, pa.table({"line": block.numbers}), is_marker, "this is a merge conflict", "Resolve it")
    dialect, body = split_header(iter(blocks), FIELDS)
    if not dialect:
        return empty_table(FIELDS)
    blocks = list(body)
    lines = Lines(file, pa.concat_arrays([b.text for b in blocks]), np.concatenate([b.numbers for b in blocks]))
    unquoted = _unquoted(lines.without_blanks(), dialect)
    return dialect.parse(lines) if unquoted is None else unquoted


def _unquoted(lines: Lines, dialect: Dialect) -> pa.Table | None:
    """The rows, if they can be Nextflow's own: there a quote is an ordinary character, and a script spans lines."""
    separator, width = dialect.separator, len(dialect.names) - 1
    if not (separator and width and len(lines)):
        return None
    counts = pc.count_substring(lines.text, separator).to_numpy()
    if _MULTILINE_FIELDS.intersection(map(plain, dialect.names)):
        lines, counts = lines.where(counts > 0), counts[counts > 0]
    elif (counts != width).any():
        return None
    starts = np.flatnonzero((np.cumsum(counts) - counts) % width == 0)
    if not len(starts) or (np.add.reduceat(counts, starts) != width).any():
        return None
    rows = pc.binary_join(pa.ListArray.from_arrays(np.append(starts, len(lines)), lines.text), b"")
    split = pc.split_pattern(rows, separator)
    cells = {name: pc.list_element(split, at) for name, at in dialect.positions.items()}
    # Of the fields that are read, only a tag can begin with a quote of its own.
    if any(pc.any(pc.starts_with(cell, '"')).as_py() for name, cell in cells.items() if name != "tag"):
        return None
    return typed_table(lines.file, cells, FIELDS, lines.numbers[starts])
