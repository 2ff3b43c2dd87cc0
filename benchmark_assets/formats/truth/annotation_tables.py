"""True annotations in tables: a user's own, Pfam's regions and per-proteome files, and InterProScan's."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from benchmark_assets.formats.text.cells import INTEGER, Column, typed_table
from benchmark_assets.formats.text.lines import read_lines
from benchmark_assets.formats.text.tables import read_batches, split_fields, split_header
from benchmark_assets.formats.truth.interproscan import ANNOTATION_FIELDS, read_interproscan
from benchmark_assets.formats.truth.wanted import Wanted

LOCATED = (Column("protein"), Column("family"), Column("start", INTEGER), Column("end", INTEGER))
# The model's name is not used, but a row that has it was not cut short within its family.
_ENVELOPE_FIELDS = {"protein": 0, "start": 3, "end": 4, "family": 5, "model_name": 6}
_REGIONS = (
    Column("protein", headers=("pfamseq_acc", "uniprot_acc")),
    Column("family", headers=("pfamA_acc",)),
    Column("start", INTEGER, ("seq_start",)),
    Column("end", INTEGER, ("seq_end",)),
    Column("md5", is_optional=True),
)


def read_annotation_table(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    return read_batches(file, LOCATED)


def read_pfam_regions(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    dialect, blocks = split_header(read_lines(file), _REGIONS)
    if not dialect:
        return
    for lines in blocks:
        if len(lines) and dialect.separator == "\t" and dialect.positions["protein"] == 0:
            keep = wanted.may_start(lines, lines.text, "\t") | (lines.first_bytes == ord('"'))
            keep[-1] = True  # If the file was cut short, this row shows it.
            lines = lines.where(keep)
        yield dialect.parse(lines)


def read_pfam_proteome(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    for block in read_lines(file):
        lines = block.without_comments().without_blanks()
        yield typed_table(file, split_fields(lines, None, _ENVELOPE_FIELDS), LOCATED, lines.numbers)


def read_interproscan_truth(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    return read_interproscan(file, ANNOTATION_FIELDS, [*LOCATED, Column("md5", may_be_blank=True)])
