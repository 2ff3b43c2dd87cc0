"""The regions that Stockholm alignments cover. Residues are never parsed, and other lines only if they are wanted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.names import accession
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.truth.annotation_rows import Row, in_batches
from benchmark_assets.formats.truth.wanted import Wanted

_REGION = re.compile(r"(.+)/([0-9]{1,9})-([0-9]{1,9})")
_VERSION = re.compile(r"\.\d+$")
_REMEDY = "Check the file's format, or copy it again"


@dataclass
class _Alignment:
    """What has been seen since the last //. Markup may come before or after the rows that it describes."""

    family: str | None = None
    lines: dict[str, int] = field(default_factory=dict)
    accessions: dict[str, str] = field(default_factory=dict)

    def rows(self, file: Path, wanted: set[str], last_line: int) -> Iterator[Row]:
        if not self.family:
            raise InputError(file, "the alignment that ends here names no family", "Add a #=GF AC line", last_line)
        for name, line in self.lines.items():
            region = _REGION.fullmatch(name)
            protein = accession(self.accessions.get(name) or (region[1] if region else name.partition("/")[0]))
            if protein in wanted or (protein := _VERSION.sub("", protein)) in wanted:
                if not region:
                    raise InputError(file, f"the row {name!r:.60} has no region", "Name it NAME/start-end", line)
                yield Row(protein, self.family, int(region[2]), int(region[3]), None, line)


def read_stockholm(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    return in_batches(_rows(file, wanted))


def _rows(file: Path, wanted: Wanted) -> Iterator[Row]:
    alignment, is_closed = _Alignment(), False
    for block in read_lines(file):
        lines = block.without_blanks()
        for line, text in _of_interest(lines, wanted):
            match [word.decode(errors="replace") for word in text.split(maxsplit=4)]:
                case ["//", *_]:
                    yield from alignment.rows(file, wanted.names, line)
                    alignment = _Alignment()
                case ["#=GF", "AC", family, *_]:
                    if alignment.family:
                        raise InputError(file, "a second #=GF AC comes before // closes the alignment", _REMEDY, line)
                    alignment.family = family.rstrip(";")
                case ["#=GS", name, "AC", protein, *_]:
                    alignment.accessions[name] = protein.rstrip(";")
                    alignment.lines.setdefault(name, line)
                case [name, *_] if not name.startswith("#"):
                    alignment.lines.setdefault(name, line)
        if len(lines):
            is_closed = lines.text[-1].as_py().strip() == b"//"
    if not is_closed:
        raise InputError(file, "it does not end with //, so it is truncated or not a Stockholm file", _REMEDY)


def _of_interest(lines: Lines, wanted: Wanted) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that close an alignment, may name its family, or may be about a wanted protein."""
    if not len(lines):
        return
    keep = lines.first_bytes == ord("/")
    is_row = lines.first_bytes != ord("#")
    rows = lines.where(is_row)
    keep[is_row] |= wanted.may_start(rows, rows.text)

    is_about_family = np.asarray(pc.starts_with(lines.text, "#=GF"))
    keep[is_about_family] = pc.match_substring(lines.text.filter(is_about_family), "AC")

    about_rows = np.flatnonzero(pc.starts_with(lines.text, "#=GS"))
    words = pc.ascii_split_whitespace(lines.text.take(about_rows).view(pa.string()), max_splits=3)
    is_whole = pc.list_value_length(words).to_numpy() == 4
    first, values = words.offsets.to_numpy()[:-1][is_whole], words.values.view(pa.binary())
    is_accession = np.asarray(pc.equal(values.take(first + 2), b"AC"))
    first, at = first[is_accession], about_rows[is_whole][is_accession]
    named = Lines(lines.file, lines.text.take(at), lines.numbers[at])
    keep[at] = wanted.may_start(named, values.take(first + 1)) | wanted.may_start(named, values.take(first + 3), ";")

    kept = lines.where(keep)
    yield from zip(kept.numbers.tolist(), kept.text.to_pylist(), strict=True)
