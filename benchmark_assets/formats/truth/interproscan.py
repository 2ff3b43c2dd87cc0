"""InterProScan's TSV, as truth or as a tool's calls."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import Column, typed_table
from benchmark_assets.formats.text.lines import read_lines
from benchmark_assets.formats.text.tables import split_fields

_FIELDS = {"protein": 0, "md5": 1, "analysis": 3, "family": 4, "start": 6, "end": 7, "score": 8, "status": 9}


def read_interproscan(file: Path, columns: Sequence[Column]) -> Iterator[pa.Table]:
    """The Pfam rows. Columns may be any of protein, md5, family, start, end and score, the E-value."""
    for block in read_lines(file):
        lines = block.without_comments().without_blanks()
        cells = split_fields(lines, "\t", _FIELDS)
        analyses = pc.ascii_trim_whitespace(cells["analysis"].view(pa.string()))
        is_pfam = np.asarray(pc.equal(pc.ascii_lower(analyses), "pfam"))
        if len(lines) and not is_pfam.any() and b"T" not in cells["status"].to_pylist():
            cause = "no row has InterProScan's status T in its tenth field"
            raise InputError(file, cause, "Give the TSV as InterProScan wrote it", int(lines.numbers[0]))
        pfam_cells = {name: values.filter(is_pfam) for name, values in cells.items()}
        yield typed_table(file, pfam_cells, columns, lines.numbers[is_pfam])
