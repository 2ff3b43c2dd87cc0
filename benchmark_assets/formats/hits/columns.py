"""The columns that are wanted of a search's files, and what tools call them."""

from dataclasses import replace
from pathlib import Path

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import INTEGER, NAME, NUMBER, Column
from benchmark_assets.formats.text.tables import plain
from benchmark_assets.study.layout import POSITION_NAMES, Layout

# Under our name, those of BLAST's options and `# Fields:`, of DIAMOND's headers, and of MMseqs2 and Reseek.
SPELLINGS = {
    "query": ("query", "qseqid", "qaccver", "qacc", "query id", "query acc.ver", "query acc."),
    "target": ("target", "sseqid", "saccver", "sacc", "subject id", "subject acc.ver", "subject acc."),
    "qstart": (*POSITION_NAMES["qstart"], "start of alignment in query"),
    "qend": (*POSITION_NAMES["qend"], "end of alignment in query"),
    "tstart": (*POSITION_NAMES["tstart"], "start of alignment in subject"),
    "tend": (*POSITION_NAMES["tend"], "end of alignment in subject"),
    "evalue": ("evalue", "expected value"),
    "bits": ("bits", "bitscore"),
    "score": ("score", "raw score"),
    "identity": ("identity", "pident", "fident", "pctid", "percentage of identical matches"),
    "length": ("length", "alnlen", "alignment length"),
    "mismatches": ("mismatches", "mismatch", "number of mismatches"),
    "gap_opens": ("gap_opens", "gapopen", "gap openings", "number of gap openings"),
    "nident": ("nident", "identical", "number of identical matches"),
    "ppos": ("ppos", "% positives", "percentage of positive-scoring matches"),
    "qlen": ("qlen", "ql", "query length"),
    "tlen": ("tlen", "tl", "slen", "subject length"),
    "qcovs": ("qcovs", "% query coverage per subject"),
    "qcovhsp": ("qcovhsp", "% query coverage per hsp", "query coverage per hsp"),
    "scovhsp": ("scovhsp", "subject coverage per hsp"),
}
_MEANINGS = {plain(spelling): name for name, spellings in SPELLINGS.items() for spelling in spellings}

EVALUE = Column("evalue", NUMBER, SPELLINGS["evalue"], is_optional=True)
BITS = Column("bits", NUMBER, SPELLINGS["bits"], is_optional=True)
_PAIR = {name: Column(name, NAME, SPELLINGS[name]) for name in ("query", "target")}
_POSITIONS = {name: Column(name, INTEGER, SPELLINGS[name]) for name in POSITION_NAMES}
_CALL = {
    "protein": Column("query", NAME, ("protein",)),
    "family": Column("family", headers=("family",)),
    "start": Column("qstart", INTEGER, ("start",)),
    "end": Column("qend", INTEGER, ("end",)),
    "score": Column("score", NUMBER, ("score",)),
}


def meaning(header: str) -> str | None:
    """Our name for a column that tools are known to write."""
    return _MEANINGS.get(plain(header))


def score_name(layout: Layout) -> str | None:
    """The column to rank by, if the study or the format names one."""
    return _own_names(layout).get("score") or next(iter(layout.hit_format.scores), None)


def wanted_columns(file: Path, layout: Layout) -> list[Column]:
    """Under our names, each with the header that the study gives it, or else with the usual ones."""
    # In BLAST's columns, `score` is the raw score.
    scores = (*BITS.headers, *SPELLINGS["score"]) if layout.format == "blast" else ("score", *BITS.headers)
    hit = _PAIR | (_POSITIONS if layout.has_positions else {}) | {"score": Column("score", NUMBER, scores)}
    standard = _CALL if layout.hit_format.is_direct else hit
    own = {key: (header,) for key, header in _own_names(layout).items()}
    if unknown := own.keys() - standard:
        cause = f"the study's `columns` has the key {unknown.pop()!r}"
        raise InputError(file, cause, f"Its keys are our names ({', '.join(standard)}), and its values the file's")
    synonyms = SPELLINGS.get(meaning(layout.score or "") or "", ()) if layout.format == "blast" else ()
    return [
        replace(column, headers=own[key] + synonyms * (key == "score")) if key in own else column
        for key, column in standard.items()
    ]


def _own_names(layout: Layout) -> dict[str, str]:
    names = dict(layout.columns) if isinstance(layout.columns, dict) else {}
    return names | ({"score": layout.score} if layout.score else {})
