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
    @dg.asset(
        name=step.name,
        group_name=step.group,
        description=step.schema.description(),
        deps=graph.dependencies(step),
        code_version=graph.code_versions[step.name],
        kinds={"duckdb" if step.models else "python"},
        metadata={"dagster/column_schema": table_schema(step.schema)}
        | (sql_metadata(graph, step) if with_lineage else {}),
        check_specs=check_specs(step),
        freshness_policy=freshness if step.published_as else None,
    )
    def asset(config: ShardChoice, output: dg.ResourceParam[Output]) -> Iterator[Any]:
        with as_failure():
            try:
                manifest = output.materialize(graph, step, config.only, config.force)
            except CheckError as error:
                yield from (
                    check_result(check, [error.detail]) for check in checks_of(step) if check.name == error.check
                )
                raise
        yield dg.MaterializeResult(
            data_version=dg.DataVersion(manifest.version),
            metadata=materialization_metadata(output.store, step, manifest),
            check_results=list(check_results(step, manifest)),
        )

    return asset
