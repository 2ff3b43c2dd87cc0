"""The SCOP domains, with their classes and sequences."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.truth.fasta import Record, read_fasta
from benchmark_assets.searches.fasta import publish_fasta
from benchmark_assets.tracks.homology.classes import by_domain, class_in_header, read_classes, rewritings
from benchmark_assets.tracks.homology.needs import has_scop
from benchmark_assets.tracks.homology.tables import ScopDomains, ScopFiles

ALL_CLASSIFIED = Check("sequences_have_classes", "No FASTA record was left out for want of a class.", is_blocking=False)


def plan(planner: Planner) -> Iterator[Task[Params]]:
    yield Task(files=planner.files(ScopFiles))


def build(work: Work[Params]) -> pa.Table:
    fastas, tables = ([f.path for f in work.files if f.labels["role"] == role] for role in ("domains", "classes"))
    records = [(file, record) for file in fastas for record in read_fasta(file)]
    in_tables = (row for file in tables for row in read_classes(file))
    classes = by_domain(in_tables if tables else (class_in_header(*each) for each in records))
    sequences = _sequences(work, records, classes)
    positions = {name: position for position, name in enumerate(sequences)}
    domains = ScopDomains.from_rows(
        [
            {"protein": name, "scop_class": own, "sequence": sequences.get(name), "position": positions.get(name)}
            for name, own in sorted(classes.items())
        ]
    )
    if sequences:
        publish_fasta(work, "domains", domains)
    return domains


def _sequences(
    work: Work[Params], records: Sequence[tuple[Path, Record]], classes: Mapping[str, str]
) -> dict[str, str]:
    sequences: dict[str, str] = {}
    unclassified = []
    for file, record in records:
        name = next((meant for meant in rewritings(record.header) if meant in classes), None)
        if name is None:
            unclassified.append(record.protein)
        elif sequences.setdefault(name, record.sequence) != record.sequence:
            cause = f"{name} appears twice, with different sequences"
            raise InputError(file, cause, "Rename or delete one of the records", record.line)
    if records and not sequences:
        cause = f"none of its records ({listed(unclassified, 3)}) is among those with a class ({listed(classes, 3)})"
        raise InputError(records[0][0], cause, "Give the classes of these domains")
    detail = f"FASTA record(s) have no class, and are left out: {listed(unclassified, 3)}"
    work.warn(ALL_CLASSIFIED, len(unclassified), detail)
    return sequences


STEP = Step(
    [Asset(ScopDomains, reads=[ScopFiles], checks=[ALL_CLASSIFIED], storage=Storage.BULKY)],
    "homology",
    plan,
    build,
    has_scop,
)
