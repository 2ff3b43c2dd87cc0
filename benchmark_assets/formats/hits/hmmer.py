"""HMMER's per-domain tables (`--domtblout`), and pfam_scan's digest of them."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits.columns import score_name
from benchmark_assets.formats.hits.remarks import HitBatches, Remarks
from benchmark_assets.formats.text.cells import TEXT, Column, refuse_rows, typed_table
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.text.parallel import parse_ahead
from benchmark_assets.formats.text.tables import split_fields
from benchmark_assets.study.layout import Layout

# A row that has `last` is whole, and one whose lengths are numbers has not been shifted by a space in a name.
_DOMAIN_TABLE_CHECKS = {"length": 2, "other_length": 5, "last": 21}
_PFAM_SCAN_CHECKS = {"length": 1, "other_length": 10, "last": 13}


def read_domain_table(file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> HitBatches:
    remarks = Remarks()
    blocks = _closed_blocks(file, layout, remarks)
    yield from parse_ahead(partial(_rows, layout, columns, _DOMAIN_TABLE_CHECKS), blocks, threads)
    return remarks


def read_pfam_scan(file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> HitBatches:
    yield from parse_ahead(partial(_rows, layout, columns, _PFAM_SCAN_CHECKS), read_lines(file), threads)
    return Remarks()


def _closed_blocks(file: Path, layout: Layout, remarks: Remarks) -> Iterator[Lines]:
    """The file's blocks, if each of its tables is closed. Files joined by `cat` hold several."""
    open_header = None
    for block in read_lines(file):
        comments = block.comments()
        for text, line in zip(comments.text.to_pylist(), comments.numbers.tolist(), strict=True):
            if b"- best 1 domain -" in text:
                raise InputError(file, "it is a --tblout table, which has no coordinates", "Use --domtblout", line)
            if text.split()[:3] == [b"#", b"target", b"name"]:
                _require_closed(file, layout, open_header)
                open_header, remarks.is_closed = line, False
            elif text.split() == [b"#", b"[ok]"]:
                open_header, remarks.is_closed = None, True
        yield block
    _require_closed(file, layout, open_header)


def _rows(layout: Layout, columns: Sequence[Column], checks: dict[str, int], block: Lines) -> pa.Table:
    lines = block.without_comments().without_blanks()
    cells = split_fields(lines, None, {**layout.hit_format.fields, **checks})
    is_aligned = pc.and_(*(pc.ascii_is_decimal(cells[name].view(TEXT)) for name in ("length", "other_length")))
    cause = f"the row's fields are not where format {layout.format} has them"
    remedy = "Check the format. If a name holds a space, search again with names of one word"
    refuse_rows(lines.file, pa.table({"line": lines.numbers}), pc.invert(is_aligned), cause, remedy)
    if "model" in cells:
        cells["family"] = pc.if_else(pc.equal(cells["family"], b"-"), cells["model"], cells["family"])
    return typed_table(lines.file, cells | {"score": cells[str(score_name(layout))]}, columns, lines.numbers)


def _require_closed(file: Path, layout: Layout, open_header: int | None) -> None:
    if open_header and not layout.complete:
        cause = "the table that starts here may be truncated: it lacks HMMER's closing `# [ok]`"
        remedy = (
            "Wait for the search to finish, or run it again. "
            "pyhmmer and HMMER 3.0 never write that line: for their tables, add `complete: true`"
        )
        raise InputError(file, cause, remedy, open_header)
