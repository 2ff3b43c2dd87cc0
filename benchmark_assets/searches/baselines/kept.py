"""What a program made, kept under `baselines/` with its measurement, and found again by what it was made from."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import digest

RECORD = "run.json"


class Invocation(BaseModel):
    """All that decides a program's output. Our own code is no part of it, so an upgrade searches nothing again."""

    program: str
    version: str
    command: list[str]
    cpus: int
    inputs: list[str]  # Hashes of the sequences or models.

    def folder(self, store: Store) -> Path:
        return store.baselines / f"{self.program}-{digest(self.version, self.command, self.inputs)}"


class Measurement(BaseModel):
    realtime_s: float
    peak_rss_bytes: int | None
    hardware: str


class Record(BaseModel):
    invocation: Invocation
    measurement: Measurement
    attempt: str  # Tells this execution from an earlier one whose output was lost.
    checksums: dict[str, str]


def find(store: Store, invocation: Invocation) -> Record | None:
    """The record of an earlier execution, if all of its output is still whole."""
    folder = invocation.folder(store)
    try:
        record = Record.model_validate_json((folder / RECORD).read_bytes())
    except FileNotFoundError, ValidationError:
        return None
    is_whole = all(store.checksums.matches(folder / name, sha256) for name, sha256 in record.checksums.items())
    return record if is_whole else None


def keep(store: Store, invocation: Invocation, measurement: Measurement, attempt: str, made: Sequence[Path]) -> Record:
    checksums = {path.name: sha256_of(path) for path in made}
    record = Record(invocation=invocation, measurement=measurement, attempt=attempt, checksums=checksums)
    folder = invocation.folder(store)
    folder.mkdir(parents=True, exist_ok=True)
    for path in made:
        shutil.move(path, folder / path.name)
    write_atomically(folder / RECORD, record.model_dump_json(indent=2).encode())
    return record
