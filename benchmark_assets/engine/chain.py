"""Making sure that assets belong together before anything is made from several of them."""

from collections.abc import Mapping

from benchmark_assets.engine.graph import Graph
from benchmark_assets.errors import BenchmarkError, listed
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Manifest, describe


def stored_manifest(store: Store, asset: str, wanted_by: str) -> Manifest:
    if manifest := store.manifest(asset):
        return manifest
    raise BenchmarkError(f"{wanted_by} needs {asset}, which has not been materialized. Materialize it first.")


def complete_manifest(store: Store, asset: str, wanted_by: str) -> Manifest:
    manifest = stored_manifest(store, asset, wanted_by)
    if pending := [describe(shard.labels) for shard in manifest.shards if shard.status == "pending"]:
        raise BenchmarkError(
            f"{asset} is incomplete, so {wanted_by} would lack {listed(pending)}. Materialize {asset} without `only`. "
            "The published results are untouched."
        )
    return manifest


def unbroken_chain(graph: Graph, store: Store, asset: str) -> list[Manifest]:
    """The manifests of all that an asset is made from. Refuses, naming the first that is out of date."""
    manifests: dict[str, Manifest] = {}
    for name in (upstream.name for upstream in graph.upstream_of(asset)):
        manifests[name] = complete_manifest(store, name, asset)
        if change := _change_since(manifests[name], graph, manifests):
            raise BenchmarkError(
                f"{name} is stale: {change} has changed, so {asset} would mix old and new. Materialize {name} and all "
                "that follows it. The published results are untouched."
            )
    return list(manifests.values())


def fresh_assets(graph: Graph, store: Store) -> list[str]:
    """Those that are up to date with all that they are made from."""
    fresh: dict[str, Manifest] = {}
    for name in (asset.name for step in graph for asset in step.assets):
        if (manifest := store.manifest(name)) and not _change_since(manifest, graph, fresh):
            fresh[name] = manifest
    return list(fresh)


def _change_since(manifest: Manifest, graph: Graph, fresh: Mapping[str, Manifest]) -> str | None:
    if manifest.study_version != graph.study_version:
        return "the study file"
    if manifest.code_version != graph.code_versions[manifest.asset]:
        return "its code"
    for name in graph.dependencies(manifest.asset):
        if name not in fresh or manifest.upstream.get(name) != fresh[name].version:
            return name
    return None
