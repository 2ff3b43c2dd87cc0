"""InterProScan's TSV, as truth or as a tool's calls."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import Column, typed_table
from benchmark_assets.formats.text.lines import read_lines
from benchmark_assets.formats.text.tables import split_fields

ANNOTATION_FIELDS = {"protein": 0, "family": 4, "start": 6, "end": 7}
# Up to version 5 the tenth field is a status, always T. In version 6 it says what made the match.
_FIELDS = {"md5": 1, "analysis": 3, "source": 9}


def read_interproscan(file: Path, fields: Mapping[str, int], columns: Sequence[Column]) -> Iterator[pa.Table]:
    """The rows of Pfam's own models. InterPro-N's predictions are listed under Pfam too, and are left out."""
    for block in read_lines(file):
        lines = block.without_comments().without_blanks()
        cells = split_fields(lines, "\t", {**_FIELDS, **fields})
        is_pfam = _is(cells["analysis"], r"pfam(\W?a)?")
        if len(lines) and not (is_pfam | _is(cells["source"], "t") | _is(cells["md5"], "[0-9a-f]{32}")).any():
            cause = "no row has InterProScan's MD5 in its second field, or its status T in the tenth"
            raise InputError(file, cause, "Give the TSV as InterProScan wrote it", int(lines.numbers[0]))
        is_pfam &= ~_is(cells["source"], "interpro.?n")
        pfam_cells = {name: values.filter(is_pfam) for name, values in cells.items()}
        yield typed_table(file, pfam_cells, columns, lines.numbers[is_pfam])


def _is(cells: pa.Array, word: str) -> NDArray[np.bool_]:
    """Whatever its case, and the spaces or punctuation around it."""
    return np.asarray(pc.match_substring_regex(cells, rf"^\W*{word}\W*$", ignore_case=True))
