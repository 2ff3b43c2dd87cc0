"""The one factory that makes Dagster's assets of steps."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import dagster as dg
from pydantic import Field

from benchmark_assets.engine.chain import stored_manifest
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import Materialization, Run
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.errors import BenchmarkError, CheckError, UsageError, listed, near_match
from benchmark_assets.inputs.scan import find_all
from benchmark_assets.orchestration.automation import freshness_policy
from benchmark_assets.orchestration.checks import check_results, check_specs, failed_check
from benchmark_assets.orchestration.io_manager import TABLES
from benchmark_assets.orchestration.keys import asset_key, table_name
from benchmark_assets.orchestration.logs import as_failure, logging_progress, logging_to
from benchmark_assets.orchestration.metadata import lineage_metadata, materialization_metadata, table_schema
from benchmark_assets.orchestration.ops import steps_by_op
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.orchestration.scores import score_metadata, shows_scores, signpost
from benchmark_assets.store.records import Manifest

MAX_CHOICES_SHOWN = 50
_CHOOSABLE = ("tool", "setting", "scope")


class ShardChoice(dg.Config):
    only: list[str] = Field(default=[], description="Build only the shards of these tools, settings or relatives.")
    force: bool = Field(default=False, description="Build them even if they are cached.")


def assets_of(graph: Graph, report_url: str | None, with_lineage: bool) -> list[dg.AssetsDefinition]:
    freshness = freshness_policy(graph.study)

    def spec(step: Step[Any], asset: Asset) -> dg.AssetSpec:
        return dg.AssetSpec(
            asset_key(graph.study, asset.name),
            group_name=step.group,
            description=asset.table.description() + (signpost(report_url) if shows_scores(asset.name) else ""),
            deps=[asset_key(graph.study, name) for name in graph.dependencies(asset.name)],
            code_version=graph.code_versions[asset.name],
            kinds={"duckdb" if asset.models else "python"},
            metadata={"dagster/column_schema": table_schema(asset.table)}
            | (lineage_metadata(graph, asset) if with_lineage else {}),
            freshness_policy=freshness if asset.published_as else None,
            skippable=True,
        ).with_io_manager_key(TABLES)

    def op(name: str, steps: Sequence[Step[Any]]) -> dg.AssetsDefinition:
        pairs = [(step, asset) for step in steps for asset in step.assets]

        @dg.multi_asset(
            name=name,
            specs=[spec(step, asset) for step, asset in pairs],
            check_specs=[check for _, asset in pairs for check in check_specs(graph, asset.name)],
            can_subset=True,
        )
        def assets(context: dg.AssetExecutionContext, config: ShardChoice, output: OutputFolder) -> Iterator[Any]:
            with as_failure(), logging_to(context.log):
                run = output.run_of(graph)
                _require_known(config.only, run)
                with logging_progress(run.progress) as progress:
                    yield from _results(context, replace(run, progress=progress), steps, config, report_url)

        return assets

    return [op(name, steps) for name, steps in steps_by_op(graph).items()]


def _results(
    context: dg.AssetExecutionContext, run: Run, steps: Sequence[Step[Any]], choice: ShardChoice, report_url: str | None
) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
    selected, checks = {table_name(key) for key in context.selected_asset_keys}, context.selected_asset_check_keys
    chosen = [step for step in steps if any(asset.name in selected for asset in step.assets)]
    try:
        for manifest in _manifests(run, chosen, choice, selected):
            yield dg.MaterializeResult(
                asset_key=asset_key(run.graph.study, manifest.asset),
                data_version=dg.DataVersion(manifest.version),
                metadata=(score_metadata(run, manifest.asset, report_url) if shows_scores(manifest.asset) else {})
                | materialization_metadata(run.store, manifest),
                check_results=check_results(run.graph, manifest, checks),
            )
    except CheckError as error:
        yield from failed_check(run.graph, error, checks)
        raise
    # Checks that are run without their asset give what was found when it was built.
    for name in sorted({table_name(check.asset_key) for check in checks} - selected):
        yield from check_results(run.graph, stored_manifest(run.store, name, "Its check"), checks)


def _manifests(
    run: Run, steps: Sequence[Step[Any]], choice: ShardChoice, selected: Collection[str]
) -> Iterator[Manifest]:
    """Dagster takes as long to record a small step as a worker to build one, so it records while the workers build.

    The steps start in their order, each as soon as those that it is made from have finished.
    """
    under_way: list[Materialization] = []
    unrecorded: list[Manifest] = []

    def finish(awaited: Materialization) -> Iterator[Manifest]:
        has_all_tables = awaited.step.makes is not Makes.TABLES
        for manifest in list(unrecorded) if has_all_tables else _without_scores(unrecorded):
            if awaited.is_built():
                break
            unrecorded.remove(manifest)
            yield manifest
        under_way.remove(awaited)
        unrecorded.extend(awaited.finish(selected))

    try:
        for step in steps:
            # Indirectly too, since the assets in between may not be selected.
            needed = {
                run.graph.steps[each.name].name for own in step.assets for each in run.graph.upstream_of(own.name)
            }
            for earlier in [earlier for earlier in under_way if earlier.step.name in needed]:
                yield from finish(earlier)
            # Listing a source's files is too quick for anything to be done meanwhile.
            overlaps = bool(needed) and len(steps) > 1
            under_way.append(Materialization(run, step, choice.only, choice.force, in_background=overlaps))
        while under_way:
            yield from finish(under_way[0])
    except Exception:
        # What was built beside the failed step is kept, and no worker writes once the run has ended.
        for other in under_way:
            with suppress(BenchmarkError):
                unrecorded += other.finish(selected)
        yield from unrecorded
        raise
    yield from unrecorded


def _without_scores(manifests: Sequence[Manifest]) -> list[Manifest]:
    """Leaves out those that show a leaderboard, which needs the op's other tables, and those made from them."""
    later: set[str] = set()
    for manifest in manifests:
        if shows_scores(manifest.asset) or manifest.upstream.keys() & later:
            later.add(manifest.asset)
    return [manifest for manifest in manifests if manifest.asset not in later]


def _require_known(only: Sequence[str], run: Run) -> None:
    if not only:
        return
    study = run.graph.study
    of_files = (file.labels.get(label) for file in find_all(study, run.store) for label in _CHOOSABLE)
    of_runs = (name for search in study.all_searches if search.run for name in (search.tool, *search.options))
    choices = sorted({*filter(None, of_files), *of_runs, *study.relatives_and_decoys, *study.truth_sets})
    for name in only:
        if name not in choices:
            raise UsageError(
                f"`only` names {name!r}, which the study does not have{near_match(name, choices)}. "
                f"Choose from {listed(choices, MAX_CHOICES_SHOWN)}."
            )
