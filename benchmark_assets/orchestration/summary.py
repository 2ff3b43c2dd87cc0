"""The last op of a refresh, so that the run's page ends as `run` does: with the leaderboards and what was refused."""

from collections.abc import Iterator
from dataclasses import replace

import dagster as dg

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.step import Makes
from benchmark_assets.orchestration.checks import ACCEPTED, check_result, check_spec, described
from benchmark_assets.orchestration.leaderboards import published_leaderboards
from benchmark_assets.orchestration.logs import as_failure
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.orchestration.scores import report_page
from benchmark_assets.store.snapshot import Snapshot

ALL_ACCEPTED = replace(ACCEPTED, description="Fails, and fails the run, if the published results lack a refused input.")


class RefusedInputs(dg.Failure):
    """Everything else has been published."""


def summary_of(graph: Graph, report_url: str | None) -> dg.AssetChecksDefinition:
    """A refusal fails the run, as `run` exits with 1. In an op of its own, that holds up no asset."""
    (published,) = (step.name for step in graph if step.makes is Makes.PUBLICATION)

    @dg.multi_asset_check(specs=[check_spec(graph, published, ALL_ACCEPTED)])
    def summary(context: dg.AssetCheckExecutionContext, output: OutputFolder) -> Iterator[dg.AssetCheckResult]:
        with as_failure():
            snapshot = Snapshot.published(output.store.out)
            boards = published_leaderboards(snapshot)
        refused = snapshot.provenance["refused"]
        yield check_result(graph, published, ALL_ACCEPTED, refused)
        context.log.info(f"Report: {report_url or report_page(output.store)}\n\n{boards}")
        if refused:
            raise RefusedInputs(f"All is published but what was refused. {described(refused)}", allow_retries=False)

    return summary
