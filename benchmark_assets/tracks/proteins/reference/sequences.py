"""The records of the study's FASTA files."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError
from benchmark_assets.formats.truth.fasta import read_fasta, sequence_md5
from benchmark_assets.inputs.tables import FastaFiles
from benchmark_assets.tracks.proteins.reference.tables import Sequences


def plan(planner: Planner) -> Iterator[Task]:
    for relative in (None, *planner.study.relatives):
        yield Task({"relative": relative}, files=planner.files(FastaFiles, role="proteome", relative=relative))


def build(work: Work) -> pa.Table:
    sequences: dict[str, str] = {}
    for file in work.files:
        for record in read_fasta(file.path):
            if sequences.setdefault(record.protein, record.sequence) != record.sequence:
                cause = f"{record.protein} appears twice, with different sequences"
                raise InputError(file.path, cause, "Rename or delete one of the records", record.line)
    proteins = sorted(sequences)
    return pa.table(
        {
            "protein": proteins,
            "length": [len(sequences[protein]) for protein in proteins],
            "md5": [sequence_md5(sequences[protein]) for protein in proteins],
            "sequence": [sequences[protein] for protein in proteins],
        }
    )


STEP = Step(
    [Asset(Sequences, reads=[FastaFiles], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
