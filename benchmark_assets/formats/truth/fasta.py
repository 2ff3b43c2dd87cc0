"""Protein FASTA files."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from benchmark_assets.errors import InputError
from benchmark_assets.formats.names import accession
from benchmark_assets.formats.text.lines import read_text

# gffread writes a stop codon as a dot, but a run of dots is an alignment's gap.
_NOT_A_RESIDUE = re.compile(r"[^A-Z*.]|\.(?=\.\.)")
# A short peptide may well be spelled with these letters alone.
_MIN_NUCLEOTIDES = 1000


@dataclass(frozen=True)
class Record:
    protein: str
    sequence: str
    line: int
    has_stop: bool
    header: str


def sequence_md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()


def read_fasta(file: Path) -> Iterator[Record]:
    lines = ["" if line.startswith(("#", ";")) else line for line in map(str.strip, read_text(file).split("\n"))]
    header_lines = [number for number, line in enumerate(lines, 1) if line.startswith(">")]
    if not header_lines or any(lines[: header_lines[0] - 1]):
        raise InputError(file, "it does not start with a FASTA header (>)", "Give a protein FASTA file", 1)
    if not any(line.strip("*.") for line in lines if not line.startswith(">")):
        raise InputError(file, "its records have no sequence", "Give a protein FASTA file", header_lines[0])
    if _is_nucleotide(lines):
        raise InputError(file, "its sequences are DNA or RNA", "Give the translated proteins")
    for line, (header, residues) in zip(header_lines, SimpleFastaParser(filter(None, lines)), strict=True):
        protein, written = accession(header), residues.upper()
        if not (protein and written):
            raise InputError(file, "the record has no name or no sequence", "Complete or delete it", line)
        if stray := _NOT_A_RESIDUE.search(written):
            cause = f"the sequence of {protein} holds {stray[0]!r}, which is not a residue"
            raise InputError(file, cause, "Give unaligned protein sequences", line)
        # A final stop codon is not a residue, and a gene caller's record of nothing else is not a protein.
        stopped = written.replace(".", "*")
        if stopped.strip("*"):
            yield Record(protein, stopped.removesuffix("*"), line, stopped.endswith("*"), header)


def _is_nucleotide(lines: list[str]) -> bool:
    sequence_lines = [line for line in lines if not line.startswith(">")]
    if any(line.strip("ACGTUNacgtun") for line in sequence_lines):
        return False
    letters = "".join(sequence_lines).upper()
    return len(letters) >= _MIN_NUCLEOTIDES and set("ACG") <= set(letters)
