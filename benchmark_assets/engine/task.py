"""What one shard is made from."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from benchmark_assets.engine.table import Table
from benchmark_assets.store.records import Facts, InputFile, Labels, Shard, digest


class Params(BaseModel, frozen=True, defer_build=True):
    """A step's settings for one task. Its SQL has them as `$name`."""


NO_PARAMS: Any = Params()


@dataclass(frozen=True)
class Selection:
    """Some finished shards of one table."""

    schema: type[Table]
    shards: Sequence[Shard]

    def __iter__(self) -> Iterator[Shard]:
        return iter(self.shards)

    def __len__(self) -> int:
        return len(self.shards)

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    @cached_property
    def content(self) -> str:
        return digest(self.schema.__name__, [(shard.labels, shard.checksums) for shard in self.shards])


@dataclass(frozen=True)
class Task[P]:
    labels: Labels = field(default_factory=dict)  # Those that are columns of a table are filled in.
    uses: Sequence[Selection] = ()
    files: Sequence[InputFile] = ()
    params: P = NO_PARAMS
    facts: Facts | None = None  # Recorded with the shard, and no part of its key.
    not_run: str | None = None  # Why there is nothing to build.
    refused: str | None = None  # Why there is nothing to build from: an input was refused by an earlier step.
    cores: int = 1  # The workers that it keeps idle, with its own. With more than there are, it runs alone.
    # Tasks with the same batch are built together, and again together when one has changed. Their shards share files.
    batch: Hashable = None

    @property
    def content(self) -> str:
        """A hash of all that the shard is made from, but for the code."""
        files = [(file.name, file.sha256, file.labels) for file in self.files]
        return digest(self.labels, self.params, files, [used.content for used in self.uses])
