"""What a step's `plan` function works with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pyarrow as pa

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Selection
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import InputFile, Manifest, Shard, has_labels


class Planner:
    """An asset that the study does not need has no shards."""

    def __init__(self, graph: Graph, store: Store, upstream: Mapping[str, Manifest], settle_seconds: float) -> None:
        self.graph, self.study, self.store = graph, graph.study, store
        self.upstream, self.settle_seconds = upstream, settle_seconds
        self._indexes: dict[tuple[str, ...], dict[tuple[str | None, ...], Selection]] = {}

    def all_shards(self, schema: type[Table]) -> Sequence[Shard]:
        """Including those that were refused or not run."""
        manifest = self.upstream.get(schema.table_name())
        return manifest.shards if manifest else ()

    def select(self, schema: type[Table], **labels: str | None) -> Selection:
        index_name = (schema.table_name(), *labels)
        if index_name not in self._indexes:
            groups = defaultdict(list)
            for shard in self.all_shards(schema):
                if shard.status == "done":
                    groups[tuple(shard.labels[name] for name in labels)].append(shard)
            self._indexes[index_name] = {values: Selection(schema, shards) for values, shards in groups.items()}
        return self._indexes[index_name].get(tuple(labels.values())) or Selection(schema, [])

    def files(self, source: type[Table], **labels: str | None) -> list[InputFile]:
        """The files that a source asset found."""
        return [file for shard in self.all_shards(source) for file in shard.inputs if has_labels(file.labels, labels)]

    def table(self, selection: Selection) -> pa.Table:
        return self.store.read(selection.shards, selection.schema.arrow_schema())
