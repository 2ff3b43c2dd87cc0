"""True annotations in tables: a user's own, Pfam's per-proteome files, and InterProScan's."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from benchmark_assets.readers.cells import INTEGER, Column, typed_table
from benchmark_assets.readers.interproscan import read_interproscan
from benchmark_assets.readers.lines import read_lines
from benchmark_assets.readers.tables import read_batches, split_fields

LOCATED = (Column("protein"), Column("family"), Column("start", INTEGER), Column("end", INTEGER))
_ENVELOPE_FIELDS = {"protein": 0, "start": 3, "end": 4, "family": 5}


def read_annotation_table(file: Path, wanted: pa.Array) -> Iterator[pa.Table]:
    return read_batches(file, LOCATED)


def read_pfam_proteome(file: Path, wanted: pa.Array) -> Iterator[pa.Table]:
    for block in read_lines(file):
        lines = block.without_comments().without_blanks()
        yield typed_table(file, split_fields(lines, None, _ENVELOPE_FIELDS), LOCATED, lines.numbers)


def read_interproscan_truth(file: Path, wanted: pa.Array) -> Iterator[pa.Table]:
    return read_interproscan(file, [*LOCATED, Column("md5", may_be_blank=True)])
