"""Protein FASTA files."""

import hashlib
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from benchmark_assets.errors import InputError
from benchmark_assets.formats.names import accession
from benchmark_assets.formats.text.lines import read_text

_RESIDUES = ascii_uppercase.encode()
# gffread writes a stop codon as a dot, but a run of dots is an alignment's gap.
_NOT_A_RESIDUE = re.compile(r"[^A-Z*.]|\.(?=\.\.)")
# A short peptide may well be spelled with these letters alone.
_MIN_NUCLEOTIDES = 1000


class Record(NamedTuple):
    protein: str
    sequence: str
    line: int
    has_stop: bool
    header: str


def sequence_md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()


def read_fasta(file: Path) -> Iterator[Record]:
    lines = ["" if line.startswith(("#", ";")) else line for line in map(str.strip, read_text(file).split("\n"))]
    starts = [at for at, line in enumerate(lines) if line.startswith(">")]
    if not starts or any(lines[: starts[0]]):
        raise InputError(file, "it does not start with a FASTA header (>)", "Give a protein FASTA file", 1)
    bodies = ["".join(lines[start + 1 : end]) for start, end in pairwise([*starts, len(lines)])]
    written = "\n".join(bodies).replace(" ", "").replace("\t", "").upper()
    letters = written.encode()
    if not letters.translate(None, b"*.\n"):
        raise InputError(file, "its records have no sequence", "Give a protein FASTA file", starts[0] + 1)
    if _is_nucleotide(letters):
        raise InputError(file, "its sequences are DNA or RNA", "Give the translated proteins")
    has_strays = bool(letters.translate(None, _RESIDUES + b"*\n"))
    for start, residues in zip(starts, written.split("\n"), strict=True):
        header, line = lines[start][1:], start + 1
        protein = accession(header)
        if not (protein and residues):
            raise InputError(file, "the record has no name or no sequence", "Complete or delete it", line)
        if has_strays and (stray := _NOT_A_RESIDUE.search(residues)):
            cause = f"the sequence of {protein} holds {stray[0]!r}, which is not a residue"
            raise InputError(file, cause, "Give unaligned protein sequences", line)
        # A final stop codon is not a residue, and a gene caller's record of nothing else is not a protein.
        stopped = residues.replace(".", "*")
        if stopped.strip("*"):
            yield Record(protein, stopped.removesuffix("*"), line, stopped.endswith("*"), header)


def _is_nucleotide(letters: bytes) -> bool:
    is_long = len(letters) - letters.count(b"\n") >= _MIN_NUCLEOTIDES
    return is_long and all(base in letters for base in b"ACG") and not letters.translate(None, b"ACGTUN\n")
