"""Building assets in the test's own process, without Dagster."""

from dataclasses import replace

import duckdb

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import Materialization, Run
from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study


def materialize(run, step, selected=(), **options):
    return Materialization(run, step, **options).finish(selected)


class Built:
    def __init__(self, study_file, out, **run_options):
        self.run = Run(Graph(load_study(study_file), STEPS), Store(out), duckdb.connect(), **run_options)

    def materialize(self, asset, **options):
        with self.run.store.locked():
            (manifest,) = materialize(self.run, self.run.graph.steps[asset], selected=[asset], **options)
            return manifest

    def rebuild_with(self, asset, build):
        """Materializes an asset with another function in place of its own."""
        with self.run.store.locked():
            return materialize(self.run, replace(self.run.graph.steps[asset], build=build), force=True)

    def shards(self, asset):
        return self.run.store.manifest(asset).shards

    def table(self, asset):
        return self.run.store.read(self.shards(asset), self.run.graph.schemas[asset].arrow_schema())

    def rows(self, asset):
        return self.table(asset).to_pylist()


def build(study_file, out, *assets, **run_options):
    """Materializes these assets and all that they are made from. With none, it builds and publishes everything."""
    built = Built(study_file, out, **run_options)
    graph, assets = built.run.graph, assets or ["provenance"]
    needed = {graph.steps[asset].name for asset in assets}
    for step in reversed(list(graph)):
        if step.name in needed:
            needed |= {graph.steps[name].name for name in graph.inputs(step)}
    with built.run.store.locked():
        for step in graph:
            if step.name in needed:
                materialize(built.run, step)
    return built
