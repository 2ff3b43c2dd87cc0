"""The columns that are wanted of a search's files, and what tools call them."""

from dataclasses import replace
from pathlib import Path

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import INTEGER, NUMBER, Column
from benchmark_assets.study.layout import POSITION_NAMES, Layout

BLAST_COLUMNS = (
    *("query", "target", "identity", "length", "mismatches", "gap_opens"),
    *("qstart", "qend", "tstart", "tend", "evalue", "bits"),
)
QUERY = Column("query", headers=("query", "qseqid", "qaccver", "qacc"))
TARGET = Column("target", headers=("target", "sseqid", "saccver", "sacc"))
POSITIONS = tuple(Column(name, INTEGER, headers) for name, headers in POSITION_NAMES.items())
EVALUE = Column("evalue", NUMBER, is_optional=True)
BITS = Column("bits", NUMBER, ("bits", "bitscore"), is_optional=True)
_CALL = (
    Column("query", headers=("protein",)),
    Column("family", headers=("family",)),
    Column("qstart", INTEGER, ("start",)),
    Column("qend", INTEGER, ("end",)),
    Column("score", NUMBER, ("score",)),
)


def score_name(layout: Layout) -> str | None:
    """The column that the study ranks by, if it or the format names one."""
    return _own_names(layout).get("score") or next(iter(layout.hit_format.scores), None)


def wanted_columns(file: Path, layout: Layout) -> list[Column]:
    """Under our names, each with the headers that the study gives it, or else the usual ones."""
    # In BLAST's columns, `score` is the raw score.
    scores = (*BITS.headers, "score") if layout.format == "blast" else ("score", *BITS.headers)
    hit = (QUERY, TARGET, *(POSITIONS if layout.has_positions else ()), Column("score", NUMBER, scores))
    is_direct = layout.hit_format.is_direct
    standard = {column.headers[0] if is_direct else column.name: column for column in (_CALL if is_direct else hit)}
    own = _own_names(layout)
    if unknown := own.keys() - standard:
        cause = f"the study's `columns` has the key {unknown.pop()!r}"
        raise InputError(file, cause, f"Its keys are our names ({', '.join(standard)}), and its values the file's")
    return [replace(column, headers=(own[name],)) if name in own else column for name, column in standard.items()]


def _own_names(layout: Layout) -> dict[str, str]:
    names = dict(layout.columns) if isinstance(layout.columns, dict) else {}
    return names | ({"score": layout.score} if layout.score else {})
