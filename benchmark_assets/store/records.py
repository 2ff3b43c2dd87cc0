"""What the store knows about input files, shards and assets."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
from pydantic_core import to_json

Labels = Mapping[str, str | None]
Status = Literal["done", "not_run", "refused", "pending"]


def digest(*values: Any) -> str:
    """A short hash of anything that can be written as JSON."""
    return hashlib.sha256(to_json(values)).hexdigest()[:24]


def describe(labels: Labels) -> str:
    return " / ".join(value for value in labels.values() if value)


def has_labels(labels: Labels, wanted: Labels) -> bool:
    return all(labels.get(name) == value for name, value in wanted.items())


@dataclass(frozen=True)
class InputFile:
    name: str  # As tables and messages cite it. It survives a move of the study's folder.
    path: Path
    sha256: str
    size: int
    signature: str  # Size and times when it was hashed.
    labels: Labels = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    """What a warning check counted in one shard."""

    check: str
    count: int
    detail: str


@dataclass(frozen=True)
class Shard:
    """One immutable piece of an asset: a folder of Parquet parts, or the reason why there is none."""

    labels: Labels
    status: Status
    reason: str | None = None
    key: str = ""
    folder: str = ""  # Relative to the store's shards.
    checksums: Mapping[str, str] = field(default_factory=dict)
    rows: int = 0
    seconds: float = 0.0
    run_id: str | None = None  # The Dagster run that built it.
    findings: tuple[Finding, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    inputs: tuple[InputFile, ...] = ()
    parents: tuple[str, ...] = ()  # The folders of the shards that it was made from.

    @property
    def asset(self) -> str:
        return self.folder.partition("/")[0]


@dataclass(frozen=True)
class Manifest:
    """One materialization of an asset."""

    asset: str
    description: str
    columns: Mapping[str, str]  # Arrow types, by name.
    code_version: str
    study_version: str
    upstream: Mapping[str, str]
    run_id: str | None
    shards: tuple[Shard, ...]

    @cached_property
    def version(self) -> str:
        """Changes with the shards, and with anything that they were made from."""
        shards = [(shard.labels, shard.status, shard.reason, shard.folder, shard.facts) for shard in self.shards]
        return digest(shards, self.upstream)

    @property
    def schema(self) -> pa.Schema:
        return pa.schema({name: pa.type_for_alias(alias) for name, alias in self.columns.items()})

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)
