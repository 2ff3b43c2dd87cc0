"""How an asset is declared: the shards that it should have, and how to build one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from benchmark_assets.engine.table import Table
from benchmark_assets.store.records import InputFile, Labels, Manifest, Shard, has_labels
from benchmark_assets.study.model import Study

if TYPE_CHECKING:
    from benchmark_assets.engine.graph import Graph
    from benchmark_assets.engine.work import Work
    from benchmark_assets.store.folder import Store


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


@dataclass(frozen=True)
class Task:
    """Everything that one shard is made from. Its key is a hash of these and of the step's code."""

    labels: Labels = field(default_factory=dict)  # Those that are columns of the table are filled in.
    uses: Sequence[Selection] = ()
    files: Sequence[InputFile] = ()
    params: Mapping[str, Any] = field(default_factory=dict)  # JSON values or pydantic models; `$name` in SQL.
    facts: Mapping[str, Any] = field(default_factory=dict)  # Recorded with the shard, and no part of its key.
    not_run: str | None = None  # Why there is nothing to build.


@dataclass(frozen=True)
class Check:
    """A blocking check is the SQL in `dbt_like_sql/checks` that selects offending rows. A warning is `Work.warn`."""

    name: str
    description: str
    is_blocking: bool = True


Plan = Callable[["Planner"], Iterable[Task]]
# A module-level function. It returns the table, or streams (part number, batch) pairs.
Build = Callable[["Work"], pa.Table | Iterable[tuple[int, pa.Table]]]


@dataclass(frozen=True)
class Step:
    schema: type[Table]
    group: str
    plan: Plan
    build: Build
    is_needed: Callable[[Study], bool]
    models: Sequence[str] = ()  # The SQL that it runs. The tables named there are its dependencies.
    reads: Sequence[type[Table]] = ()  # Dependencies that no SQL names.
    checks: Sequence[Check] = ()
    split_like: Sequence[type[Table]] = ()  # Build one part for each part of these, which are split alike.
    opens_files: bool = True  # If so, a file that changes while the step runs is an error.
    on_workers: bool = False
    is_timed: bool = False  # Its wall time is published as a cost.
    survives_refusals: bool = False  # A refused input costs its own shard, not the run.
    is_bulky: bool = False  # Too large to copy: the catalog has a view.
    published_as: str | None = None  # The table's file under the output folder.
    gathers: bool = False  # Depends on every table.
    publishes: bool = False  # Once it is built, the outputs are replaced.

    @classmethod
    def per_search(cls, schema: type[Table], group: str, plan: Plan, build: Build, **options: Any) -> "Step":
        """A step of the protein track that has a shard for each search."""
        return cls(
            schema, group, plan, build, lambda study: study.has_domains, on_workers=True, is_bulky=True, **options
        )

    @property
    def name(self) -> str:
        return self.schema.table_name()


class Planner:
    """What a step may look at to decide on its tasks. An asset that the study does not need has no shards."""

    def __init__(self, graph: "Graph", store: "Store", upstream: Mapping[str, Manifest], settle_seconds: float) -> None:
        self.graph, self.study, self.store = graph, graph.study, store
        self.upstream, self.settle_seconds = upstream, settle_seconds
        self._indexes: dict[tuple[str, ...], dict[tuple[str | None, ...], list[Shard]]] = {}

    def all_shards(self, schema: type[Table]) -> Sequence[Shard]:
        """Including those that were refused or not run."""
        manifest = self.upstream.get(schema.table_name())
        return manifest.shards if manifest else ()

    def select(self, schema: type[Table], **labels: str | None) -> Selection:
        index_name = (schema.table_name(), *labels)
        if index_name not in self._indexes:
            self._indexes[index_name] = defaultdict(list)
            for shard in self.all_shards(schema):
                if shard.status == "done":
                    self._indexes[index_name][tuple(shard.labels.get(name) for name in labels)].append(shard)
        return Selection(schema, self._indexes[index_name].get(tuple(labels.values()), []))

    def files(self, source: type[Table], **labels: str | None) -> list[InputFile]:
        """The files that a source asset found."""
        return [file for shard in self.all_shards(source) for file in shard.inputs if has_labels(file.labels, labels)]

    def table(self, selection: Selection) -> pa.Table:
        return self.store.read(selection.shards, selection.schema.arrow_schema())
