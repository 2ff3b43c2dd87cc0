"""What the store knows about input files, shards and assets."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import pyarrow as pa
from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_json

FORMAT_VERSION = 2

Labels = Mapping[str, str | None]
Status = Literal["done", "not_run", "refused", "pending"]


def digest(*values: Any) -> str:
    """A short hash of anything that can be written as JSON."""
    return hashlib.sha256(to_json(values)).hexdigest()[:24]


def describe(labels: Labels) -> str:
    return " / ".join(value for value in labels.values() if value)


def has_labels(labels: Labels, wanted: Labels) -> bool:
    return all(labels.get(name) == value for name, value in wanted.items())


def part_name(table: str, part: int) -> str:
    return f"{table}.part-{part:04d}.parquet"


def table_of_part(file: str) -> str | None:
    """None for a file that is no part of a table. In format 1, parts do not name their table."""
    found = re.fullmatch(r"(\w*)\.?part-\d+\.parquet", file)
    return found[1] if found else None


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
    parents: tuple[str, ...] = ()  # The names of the shards that it was made from.
    asset: str = ""
    n_sharing: int = 1  # The shards that have their rows in its files, where their labels tell them apart.

    @property
    def name(self) -> str:
        return f"{self.asset}/{self.key}"

    def may_hold(self, labels: Labels) -> bool:
        """A shard that lacks one of these labels has rows with any value of it."""
        return all(self.labels.get(name, value) == value for name, value in labels.items())


class Facts(BaseModel, frozen=True, defer_build=True):
    """What a step records with a shard beside its rows, for later steps to plan with."""

    @classmethod
    def of(cls, shard: Shard) -> Self:
        return cls.model_validate(shard.facts)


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
    format: int = 1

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

    def to_json(self) -> bytes:
        return _MANIFEST_JSON.dump_json(self, exclude_defaults=True)

    @staticmethod
    def from_json(text: bytes) -> Manifest:
        manifest = _MANIFEST_JSON.validate_json(text)
        return (
            manifest if manifest.format > 1 else replace(manifest, shards=tuple(map(_from_format_1, manifest.shards)))
        )


def _from_format_1(shard: Shard) -> Shard:
    """There a shard had a folder to itself, ASSET/KEY-CONTENT, which also named it."""
    parents = tuple(folder.partition("-")[0] for folder in shard.parents)
    return replace(shard, asset=shard.folder.partition("/")[0], parents=parents)


_MANIFEST_JSON = TypeAdapter(Manifest)
