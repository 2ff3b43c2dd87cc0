"""How assets are declared: their tables, the shards that they should have, and how to build those."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

import pyarrow as pa

from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Task
from benchmark_assets.store.folder import Store
from benchmark_assets.study.model import Study

if TYPE_CHECKING:
    from benchmark_assets.engine.graph import Graph
    from benchmark_assets.engine.planner import Planner
    from benchmark_assets.engine.work import Work


@dataclass(frozen=True)
class Check:
    """A blocking check is the SQL in `dbt_like_sql/checks` that selects offending rows. A warning is `Work.warn`."""

    name: str
    description: str
    is_blocking: bool = True


class Storage(Enum):
    SMALL = auto()  # The catalog has a copy.
    BULKY = auto()  # The catalog has a view.
    PUBLISHED = auto()  # It is also a Parquet file of the output folder.


class Makes(Enum):
    TABLES = auto()
    FILES = auto()  # From all the tables, such as the report.
    PUBLICATION = auto()  # Once it is built, the outputs are replaced.


@dataclass(frozen=True)
class Asset:
    table: type[Table]
    reads: Sequence[type[Table]] = ()  # Dependencies that no SQL names.
    models: Sequence[str] = ()  # The SQL that makes it. The tables named there are its dependencies.
    checks: Sequence[Check] = ()
    storage: Storage = Storage.SMALL
    lineage: Mapping[str, Sequence[str]] = field(default_factory=dict)  # With no SQL: each column's TABLE.COLUMNs.

    @property
    def name(self) -> str:
        return self.table.table_name()

    @property
    def published_as(self) -> str | None:
        return f"{self.name}.parquet" if self.storage is Storage.PUBLISHED else None


@dataclass(frozen=True)
class Step[P]:
    """One or more assets that are made together. Each task gives a shard of each."""

    assets: Sequence[Asset]  # Each after those that it is made from. The first has the tasks' files and facts.
    group: str
    plan: Callable[[Planner], Iterable[Task[P]]]
    # A module-level function. It returns the first asset's rows, or hands rows to `Work.write`.
    build: Callable[[Work[P]], pa.Table | None]
    is_needed: Callable[[Study], bool]
    on_workers: bool = False
    survives_refusals: bool = False  # A refused input costs its own shard, not the run.
    makes: Makes = Makes.TABLES
    then: Callable[[Graph, Store], None] | None = None  # Called once its manifests are saved, built or cached.

    @property
    def name(self) -> str:
        return self.assets[0].name
