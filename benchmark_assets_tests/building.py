"""Building assets in the test's own process, without Dagster."""

import duckdb

from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.store.graph import Graph
from benchmark_assets.store.materialize import Run, materialize
from benchmark_assets.study_file import load_study


class Built:
    def __init__(self, study_file, out):
        self.run = Run(Graph(load_study(study_file), STEPS), Store(out), duckdb.connect())

    def materialize(self, asset, **options):
        with self.run.store.locked():
            return materialize(self.run, self.run.graph.steps[asset], **options)

    def shards(self, asset):
        return self.run.store.manifest(asset).shards

    def table(self, asset):
        return self.run.store.read(self.shards(asset), self.run.graph.schemas[asset].arrow_schema())

    def rows(self, asset):
        return self.table(asset).to_pylist()


def build(study_file, out, *assets):
    """Materializes these assets and all that they are made from."""
    built = Built(study_file, out)
    graph = built.run.graph
    needed = {*assets, *(step.name for asset in assets for step in graph.upstream_of(asset))}
    for step in graph:
        if step.name in needed:
            built.materialize(step.name)
    return built
