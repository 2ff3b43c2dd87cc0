"""The records of the study's FASTA files."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError
from benchmark_assets.formats.truth.fasta import Record, read_fasta, sequence_md5
from benchmark_assets.inputs.tables import FastaFiles
from benchmark_assets.tracks.proteins.reference.tables import Sequences


def plan(planner: Planner) -> Iterator[Task]:
    for relative in (None, *planner.study.relatives):
        yield Task({"relative": relative}, files=planner.files(FastaFiles, role="proteome", relative=relative))


def build(work: Work) -> pa.Table:
    records: dict[str, Record] = {}
    for file in work.files:
        for record in read_fasta(file.path):
            if records.setdefault(record.protein, record).sequence != record.sequence:
                cause = f"{record.protein} appears twice, with different sequences"
                raise InputError(file.path, cause, "Rename or delete one of the records", record.line)
    return pa.table(
        {
            "protein": list(records),
            "length": [len(record.sequence) for record in records.values()],
            "md5": [sequence_md5(record.sequence) for record in records.values()],
            "sequence": [record.sequence for record in records.values()],
            "position": range(len(records)),
            "has_stop": [record.has_stop for record in records.values()],
        }
    ).sort_by("protein")


STEP = Step(
    [Asset(Sequences, reads=[FastaFiles], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
