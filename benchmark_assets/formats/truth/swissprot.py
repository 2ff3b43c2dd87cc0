"""Features in UniProt's flat file. Only the wanted entries are parsed, and of those only FT and SQ lines."""

import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.lines import read_blocks
from benchmark_assets.formats.truth.annotation_rows import Row, in_batches
from benchmark_assets.formats.truth.fasta import sequence_md5
from benchmark_assets.formats.truth.wanted import Wanted

MAX_ENTRY_BYTES = 64 << 20
FEATURE_TYPES = (
    *("ACT_SITE", "BINDING", "SITE", "COILED", "DNA_BIND", "DOMAIN"),
    *("INTRAMEM", "MOTIF", "REGION", "REPEAT", "TRANSMEM", "ZN_FING"),
)
_FAMILIES = {key: key for key in FEATURE_TYPES} | dict.fromkeys(("METAL", "NP_BIND", "CA_BIND"), "BINDING")

_START = re.compile(rb"\s*ID   .*\n(?:.*\n)*?AC   +([^;\s]+)")
_FEATURE = re.compile(rf"\nFT   ({'|'.join(_FAMILIES)})\b *(.*)")
# 20..40 or 20 since release 2019_11, and before it two columns with a description after them.
_LOCATION = re.compile(r"([0-9]{1,9})(?:(?:\.\.| +)([0-9]{1,9})(?:\s.*)?|\s*)")
_UNCERTAIN_OR_ON_ISOFORM = re.compile(r"(?:\d+ +)?\S*[<>?:]")
_SEQUENCE = re.compile(r"\nSQ   SEQUENCE +([0-9]{1,9}) AA.*")
_REMEDY = "Check the file's format, or copy it again"


def read_swissprot(file: Path, wanted: Wanted) -> Iterator[pa.Table]:
    return in_batches(_rows(file, wanted.names))


def _rows(file: Path, wanted: set[str]) -> Iterator[Row]:
    for line, entry in _entries(file):
        start = _START.match(entry)
        if not start or entry.find(b"\nID   ", start.end()) >= 0:
            cause = "the entry from here on is not an ID line, an AC line and the rest, closed by //"
            raise InputError(file, cause, _REMEDY, line)
        if (protein := start[1].decode(errors="replace")) in wanted:
            yield from _features(file, protein, entry.decode("latin-1"), line)


def _entries(file: Path) -> Iterator[tuple[int, bytes]]:
    """The text between one // and the next, with the number of its first line."""
    line, rest = 1, b""
    for block in read_blocks(file):
        *entries, rest = (rest + block).split(b"\n//")
        for entry in entries:
            yield line, entry
            line += entry.count(b"\n") + 1
        if len(rest) > MAX_ENTRY_BYTES:
            raise InputError(file, f"no // closes the entry within {MAX_ENTRY_BYTES >> 20} MB", _REMEDY, line)
    if rest.strip() or line == 1:
        raise InputError(file, "it does not end with //, so it is truncated or not a UniProt flat file", _REMEDY, line)


def _features(file: Path, protein: str, entry: str, line: int) -> Iterator[Row]:
    md5 = None
    if header := _SEQUENCE.search(entry, max(0, entry.rfind("\nSQ   "))):
        sequence = "".join(entry[header.end() :].split()).upper()
        if len(sequence) != int(header[1]):
            cause = f"{protein} has {len(sequence)} residues, but its SQ line says {header[1]}"
            raise InputError(file, cause, _REMEDY, line + entry.count("\n", 0, header.end()))
        md5 = sequence_md5(sequence)
    counted = 0
    for feature in _FEATURE.finditer(entry, max(0, entry.find("\nFT   "))):
        line += entry.count("\n", counted, feature.end())
        counted = feature.end()
        if location := _LOCATION.fullmatch(feature[2]):
            yield Row(protein, _FAMILIES[feature[1]], int(location[1]), int(location[2] or location[1]), md5, line)
        elif not _UNCERTAIN_OR_ON_ISOFORM.match(feature[2]):
            raise InputError(file, f"{feature[2]!r:.60} is not a location such as 20..40", "Correct it", line)
