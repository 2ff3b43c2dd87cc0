"""What a step's `build` function works with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from benchmark_assets.engine.sql import Relation, run_model
from benchmark_assets.engine.step import Check, Task
from benchmark_assets.engine.table import Table
from benchmark_assets.store.folder import PUBLIC, Store
from benchmark_assets.store.records import Finding, InputFile, Labels, Shard


@dataclass(frozen=True)
class Work:
    task: Task
    store: Store
    db: duckdb.DuckDBPyConnection
    folder: Path  # Files written here are kept with the shard.
    threads: int
    run_id: str | None = None
    split_like: Sequence[type[Table]] = ()
    part: int | None = None
    findings: list[Finding] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # JSON values for later steps to plan with.

    @property
    def labels(self) -> Labels:
        return self.task.labels

    @property
    def params(self) -> Mapping[str, Any]:
        return self.task.params

    @property
    def files(self) -> Sequence[InputFile]:
        return self.task.files

    def shards(self, schema: type[Table]) -> list[Shard]:
        return [shard for selection in self.task.uses if selection.schema is schema for shard in selection]

    def table(self, schema: type[Table], columns: Sequence[str] | None = None, **labels: str | None) -> pa.Table:
        """The upstream shards of a table that the task uses, or those of them with these labels."""
        shards = [shard for shard in self.shards(schema) if labels.items() <= shard.labels.items()]
        return self.store.read(shards, schema.arrow_schema(), columns, self._part_of(schema))

    def relations(self) -> dict[str, Relation]:
        return {
            schema.table_name(): self.store.parts(self.shards(schema), self._part_of(schema))
            or schema.arrow_schema().empty_table()
            for schema in {selection.schema for selection in self.task.uses}
        }

    def sql(self, model: str, **tables: Relation) -> pa.Table:
        """Runs a model over the task's upstream shards and any further tables, with its labels and params."""
        return run_model(self.db, model, self.relations() | tables, {**self.labels, **self.params})

    def public(self, name: str) -> Path:
        """Where to write a file that is published under this name in the output folder."""
        path = self.folder / PUBLIC / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def warn(self, check: Check, count: int, detail: str) -> None:
        """Records what a warning check found, unless that is nothing."""
        if count:
            self.findings.append(Finding(check.name, count, detail))

    def _part_of(self, schema: type[Table]) -> int | None:
        return self.part if schema in self.split_like else None
