"""Making sure that assets belong together before anything is made from several of them."""

from benchmark_assets.engine.graph import Graph
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Manifest


def unbroken_chain(graph: Graph, store: Store, asset: str) -> list[Manifest]:
    """The manifests of all that an asset is made from. Refuses, naming the first that is out of date."""
    manifests: dict[str, Manifest] = {}
    for upstream in graph.upstream_of(asset):
        manifest = store.manifest(upstream.name)
        if not manifest:
            problem = "has not been materialized"
        elif manifest.study_version != graph.study_version:
            problem = "is stale: the study file has changed"
        elif manifest.code_version != graph.code_versions[upstream.name]:
            problem = "is stale: its code has changed"
        elif any(shard.status == "pending" for shard in manifest.shards):
            problem = "is incomplete: it was materialized with `only`"
        elif newer := [
            name for name in graph.dependencies(upstream.name) if manifest.upstream.get(name) != manifests[name].version
        ]:
            problem = f"is stale: {newer[0]} has changed"
        else:
            manifests[upstream.name] = manifest
            continue
        raise BenchmarkError(
            f"{upstream.name} {problem}, so {asset} would mix old and new. Materialize {upstream.name} and all that "
            "follows it. The published results are untouched."
        )
    return list(manifests.values())
