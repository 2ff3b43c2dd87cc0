"""The one factory that makes a Dagster asset of a step."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from pydantic import Field

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.step import Step
from benchmark_assets.errors import CheckError
from benchmark_assets.orchestration.checks import check_result, check_results, check_specs, checks_of
from benchmark_assets.orchestration.metadata import materialization_metadata, sql_metadata, table_schema
from benchmark_assets.orchestration.resources import Output, as_failure


class ShardChoice(dg.Config):
    only: list[str] = Field(default=[], description="Build only the shards of these tools, settings or relatives.")
    force: bool = Field(default=False, description="Build them even if they are cached.")


def asset_of(graph: Graph, step: Step, freshness: dg.FreshnessPolicy, with_lineage: bool) -> dg.AssetsDefinition:
    specs = [
        dg.AssetSpec(
            asset.name,
            group_name=step.group,
            description=asset.table.description(),
            deps=graph.dependencies(asset.name),
            code_version=graph.code_versions[asset.name],
            kinds={"duckdb" if asset.models else "python"},
            metadata={"dagster/column_schema": table_schema(asset.table)}
            | (sql_metadata(graph, asset) if with_lineage else {}),
            freshness_policy=freshness if asset.published_as else None,
        )
        for asset in step.assets
    ]

    @dg.multi_asset(name=step.name, specs=specs, check_specs=[c for a in step.assets for c in check_specs(step, a)])
    def assets(config: ShardChoice, output: dg.ResourceParam[Output]) -> Iterator[Any]:
        with as_failure():
            try:
                manifests = output.materialize(graph, step, config.only, config.force)
            except CheckError as error:
                asset = graph.assets[error.table]
                failed = (check for check in checks_of(step, asset) if check.name == error.check)
                yield from (check_result(asset, check, [error.detail]) for check in failed)
                raise
        for asset, manifest in zip(step.assets, manifests, strict=True):
            yield dg.MaterializeResult(
                asset_key=asset.name,
                data_version=dg.DataVersion(manifest.version),
                metadata=materialization_metadata(output.store, manifest),
                check_results=list(check_results(step, asset, manifest)),
            )

    return assets
