"""Families' names and clans: Pfam's `Pfam-A.clans.tsv`, or a table with a header."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from benchmark_assets.errors import InputError
from benchmark_assets.formats import names
from benchmark_assets.formats.text.cells import Column, typed_table
from benchmark_assets.formats.text.lines import read_lines
from benchmark_assets.formats.text.tables import PARQUET_SUFFIXES, MissingColumnsError, read_batches, split_fields

_COLUMNS = (
    Column("family", headers=("family", "pfamA_acc", "accession")),
    Column("clan", headers=("clan", "clan_acc"), is_optional=True),
    Column("clan_name", headers=("clan_name", "clan_id"), is_optional=True),
    Column("name", headers=("name", "pfamA_id"), is_optional=True),
    Column("summary", headers=("description",), is_optional=True),
)
_PFAM_ROW = re.compile(rb"PF\d{5}(\.\d+)?\t")
# How MySQL, R, pandas, spreadsheets and pfam_scan say "none". Taken as a clan, one would merge all that have none.
_NO_VALUE = {r"\n", "na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "no_clan"}


@dataclass(frozen=True)
class Family:
    family: str
    clan: str | None
    clan_name: str | None
    name: str | None
    summary: str | None


def read_families(files: Iterable[Path]) -> list[Family]:
    """In order of accession. A family may be listed again, but not in another clan."""
    found: dict[str, tuple[Family, Path, int]] = {}
    for file in files:
        rows = [(row.pop("line"), _family(**row)) for batch in _batches(file) for row in batch.to_pylist()]
        if not any(family.clan or family.name for _, family in rows):
            remedy = "Give Pfam-A.clans.tsv, or a table with the columns family and clan, or family and name"
            raise InputError(file, "it gives no family a clan or a name", remedy)
        for line, family in rows:
            first, first_file, first_line = found.setdefault(family.family, (family, file, line))
            if first.clan != family.clan:
                cause = (
                    f"{family.family} is in {family.clan or 'no clan'} here, "
                    f"but in {first.clan or 'no clan'} in {first_file.name}, line {first_line}"
                )
                raise InputError(file, cause, "Keep one of the rows", line)
    return [found[name][0] for name in sorted(found)]


def _batches(file: Path) -> Iterator[pa.Table]:
    if file.suffix.lower() in PARQUET_SUFFIXES or not _is_pfams_own(file):
        try:
            yield from read_batches(file, _COLUMNS)
        except MissingColumnsError as error:
            remedy = "Give Pfam-A.clans.tsv as published, or a table with a header such as family, clan, name"
            raise InputError(file, error.cause, remedy, error.line) from error
        return
    for block in read_lines(file):
        lines = block.without_comments().without_blanks()
        fields = split_fields(lines, "\t", {column.name: at for at, column in enumerate(_COLUMNS)})
        yield typed_table(file, fields, _COLUMNS, lines.numbers)


def _is_pfams_own(file: Path) -> bool:
    """Pfam's file has no header."""
    first_lines = (line for block in read_lines(file) for line in block.without_blanks().text[:1].to_pylist())
    return bool(_PFAM_ROW.match(next(first_lines, b"")))


def _family(family: str, **others: str | None) -> Family:
    given = {name: None if (text or "").lower() in _NO_VALUE else text for name, text in others.items()}
    return Family(names.family(family), **given)
