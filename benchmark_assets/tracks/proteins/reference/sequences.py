"""The records of the study's FASTA files."""

import hashlib
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError
from benchmark_assets.formats.truth.fasta import Record, read_fasta, sequence_md5
from benchmark_assets.inputs.tables import FastaFiles
from benchmark_assets.tracks.proteins.reference.tables import Sequences


class Treatment(Params, frozen=True):
    is_shuffled: bool


def plan(planner: Planner) -> Iterator[Task[Treatment]]:
    relatives = planner.study.relatives_and_decoys
    original = {name: relative.decoy_of for name, relative in relatives.items() if not relative.proteome}
    for name in (None, *relatives):
        files = planner.files(FastaFiles, role="proteome", relative=original.get(name or "", name))
        yield Task({"relative": name}, files=files, params=Treatment(is_shuffled=name in original))


def shuffled(sequence: str) -> str:
    """The order comes from a hash of the sequence, so it is the same on every machine and with every library."""
    keys = np.frombuffer(hashlib.shake_128(sequence.encode()).digest(4 * len(sequence)), "<u4")
    return np.frombuffer(sequence.encode(), np.uint8)[np.argsort(keys, kind="stable")].tobytes().decode()


def build(work: Work[Treatment]) -> pa.Table:
    records: dict[str, Record] = {}
    for file in work.files:
        for record in read_fasta(file.path):
            if records.setdefault(record.protein, record).sequence != record.sequence:
                cause = f"{record.protein} appears twice, with different sequences"
                raise InputError(file.path, cause, "Rename or delete one of the records", record.line)
    sequences = [shuffled(each.sequence) if work.params.is_shuffled else each.sequence for each in records.values()]
    return pa.table(
        {
            "protein": list(records),
            "length": [len(sequence) for sequence in sequences],
            "md5": [sequence_md5(sequence) for sequence in sequences],
            "sequence": sequences,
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
