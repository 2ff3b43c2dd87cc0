"""What a step's `build` function works with."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from benchmark_assets.engine.sql import Relation, ancestors, run_model
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.writing import LONG_ROWS, labelled, require_none, require_unique, write_part
from benchmark_assets.errors import InputError
from benchmark_assets.store.folder import PUBLIC, Store
from benchmark_assets.store.parts import fill_their_files
from benchmark_assets.store.records import Facts, Finding, InputFile, Labels, Shard, part_name


@dataclass
class Outcome:
    """What has come of one task so far."""

    findings: list[Finding] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    rows: list[Counter[str]] = field(default_factory=list)  # Threads append to it.
    refusal: str | None = None


@dataclass(frozen=True)
class Work[P]:
    """One task, or a batch. Iterating gives the work of each of a batch's tasks."""

    step: Step[P]
    tasks: Sequence[Task[P]]
    outcomes: Sequence[Outcome]
    store: Store
    db: duckdb.DuckDBPyConnection
    folder: Path  # Files written here are kept with the shard.
    threads: int
    run_id: str | None = None

    def __iter__(self) -> Iterator[Self]:
        pairs = zip(self.tasks, self.outcomes, strict=True)
        return (replace(self, tasks=[task], outcomes=[outcome]) for task, outcome in pairs)

    @cached_property
    def labels(self) -> Labels:
        """Those that all the tasks have in common."""
        first = self.tasks[0].labels
        return {name: first[name] for name in first if all(task.labels[name] == first[name] for task in self.tasks)}

    @property
    def params(self) -> P:
        """Of a batch, its first task's."""
        return self.tasks[0].params

    @property
    def files(self) -> Sequence[InputFile]:
        return [file for task in self.tasks for file in task.files]

    def shards(self, schema: type[Table], **labels: str | None) -> list[Shard]:
        """The upstream shards of a table that the tasks use, or those of them that can hold rows with these labels."""
        used = (selection for task in self.tasks for selection in task.uses if selection.schema is schema)
        return list({shard.key: shard for selection in used for shard in selection if shard.may_hold(labels)}.values())

    def table(self, schema: type[Table], columns: Sequence[str] | None = None, **labels: str | None) -> pa.Table:
        return self.store.read(self.shards(schema, **labels), schema.arrow_schema(), columns, **labels)

    def sql(self, model: str, params: Mapping[str, Any] = {}, /, **tables: Relation) -> pa.Table:
        """Runs a model over the upstream shards and any further tables, with the labels and params."""
        used = {selection.schema.table_name(): selection.schema for task in self.tasks for selection in task.uses}
        names = (name for name in ancestors(model, used | tables) if name in used and name not in tables)
        stored = {name: self._relation(used[name]) for name in names}
        own: Any = self.params
        return run_model(self.db, model, stored | tables, {**self.labels, **dict(own), **params})

    def write(self, schema: type[Table], rows: pa.Table, part: int = 0, /, **checked_on: Relation) -> None:
        """Validates and writes one part of a table. Text may be dictionary-encoded.

        The rows of a batch have the columns of the labels in which its tasks differ. Keys and blocking checks hold
        within each part. The checks' SQL sees `checked_on`, which can stand in for the rows themselves.
        """
        (asset,) = (asset for asset in self.step.assets if asset.table is schema)
        differing = [name for name in self.tasks[0].labels if name not in self.labels]
        conformed = schema.conform(rows, without=self.labels)
        if schema.key():
            require_unique(
                asset.name, conformed, [name for name in (*differing, *schema.key()) if name not in self.labels]
            )
        table = labelled(schema, self.labels, conformed)
        for check in asset.checks:
            if check.is_blocking:
                require_none(asset.name, check, self.sql(check.name, **{asset.name: table} | checked_on))
        write_part(
            self.folder / part_name(asset.name, part),
            table,
            asset.storage is Storage.BULKY,
            len(table) > LONG_ROWS * len(self.tasks),
        )
        self._count(asset, table, differing)

    def public(self, name: str) -> Path:
        """Where to write a file that is published under this name in the output folder."""
        path = self.folder / PUBLIC / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def warn(self, check: Check, count: int, detail: str) -> None:
        """Records what a warning check found, unless that is nothing."""
        if count:
            self.outcomes[0].findings.append(Finding(check.name, count, detail))

    def note(self, facts: Facts) -> None:
        """Records something with the shard, for later steps to plan with."""
        self.outcomes[0].facts |= facts.model_dump(mode="json")

    def refuse(self, error: InputError) -> None:
        """Leaves the tasks without rows, for this reason. For one task of a batch, which goes on."""
        # A disk that fails says nothing about the file.
        if not self.step.survives_refusals or getattr(error.__cause__, "errno", None):
            raise error
        error.file = {file.path: file.name for file in self.files}.get(Path(error.file), error.file)
        for outcome in self.outcomes:
            outcome.refusal = outcome.refusal or str(error)

    def _relation(self, schema: type[Table]) -> Relation:
        shards = self.shards(schema)
        return self.store.parts(shards) if shards and fill_their_files(shards) else self.table(schema)

    def _count(self, asset: Asset, table: pa.Table, differing: Sequence[str]) -> None:
        groups = table.group_by(differing, use_threads=False).aggregate([([], "count_all")]).to_pylist()
        counts = {tuple(group[name] for name in differing): group["count_all"] for group in groups}
        for task, outcome in zip(self.tasks, self.outcomes, strict=True):
            outcome.rows.append(Counter({asset.name: counts.get(tuple(task.labels[name] for name in differing), 0)}))
