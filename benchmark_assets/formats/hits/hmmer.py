"""HMMER's per-domain tables (`--domtblout`)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import Column, typed_table
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.text.tables import split_fields
from benchmark_assets.study.layout import Layout

FORMATS = ("phmmer", "jackhmmer", "hmmscan", "hmmsearch")


def read_domain_table(file: Path, layout: Layout, columns: Sequence[Column]) -> Iterator[pa.Table]:
    open_header = None
    for block in read_lines(file):
        open_header = _unclosed_header(block, open_header)
        lines = block.without_comments().without_blanks()
        cells = split_fields(lines, None, {**layout.hit_format.fields, "last": 21})
        cells["score"] = cells[layout.score or "bits"]
        if "model" in cells:
            cells["family"] = pc.if_else(pc.equal(cells["family"], b"-"), cells["model"], cells["family"])
        yield typed_table(file, cells, columns, lines.numbers)
    if open_header:
        raise _unfinished(file, open_header)


def _unclosed_header(lines: Lines, open_header: int | None) -> int | None:
    """The line of the header whose table has not been closed. Files joined by `cat` hold several tables."""
    comments = lines.where(lines.first_bytes == ord("#"))
    for text, number in zip(comments.text.to_pylist(), comments.numbers.tolist(), strict=True):
        if b"- best 1 domain -" in text:
            raise InputError(lines.file, "it is a --tblout table, which has no coordinates", "Use --domtblout", number)
        if text.split()[:3] == [b"#", b"target", b"name"]:
            if open_header:
                raise _unfinished(lines.file, open_header)
            open_header = number
        elif text.split() == [b"#", b"[ok]"]:
            open_header = None
    return open_header


def _unfinished(file: Path, header_line: int) -> InputError:
    cause = "the table that starts here is truncated: it lacks HMMER's closing `# [ok]`"
    return InputError(file, cause, "Wait for the search to finish, or run it again", header_line)
