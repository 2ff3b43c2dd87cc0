"""Protein FASTA files."""

import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from benchmark_assets.errors import InputError
from benchmark_assets.readers.lines import read_text
from benchmark_assets.readers.names import accession

_NOT_A_RESIDUE = re.compile(r"[^A-Z*]")


@dataclass(frozen=True)
class Record:
    protein: str
    sequence: str
    line: int


def sequence_md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()


def read_fasta(file: Path) -> Iterator[Record]:
    text = read_text(file)
    if not re.match(r"(\s*[#;].*\n)*\s*>", text):
        raise InputError(file, "it does not start with a FASTA header (>)", "Give a protein FASTA file", 1)
    header_lines = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith(">")]
    if not header_lines or re.match(r"(\s*[#;].*\n)*\s*[^\S\n]>", text):
        raise InputError(file, "the first header is indented", "Put > at the start of the line", 1)
    for line, (header, residues) in zip(header_lines, SimpleFastaParser(io.StringIO(text)), strict=True):
        # A final * is the stop codon, not a residue.
        protein, sequence = accession(header), residues.upper().removesuffix("*")
        if not (protein and sequence):
            raise InputError(file, "the record has no name or no sequence", "Complete or delete it", line)
        if stray := _NOT_A_RESIDUE.search(sequence):
            cause = f"the sequence of {protein} holds {stray[0]!r}, which is not a residue"
            raise InputError(file, cause, "Give unaligned protein sequences", line)
        yield Record(protein, sequence, line)
