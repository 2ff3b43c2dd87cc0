"""A study as Dagster's Definitions."""

import dagster as dg

from benchmark_assets.engine.graph import Graph
from benchmark_assets.orchestration.assets import assets_of
from benchmark_assets.orchestration.automation import REFRESH, input_sensor, refresh_schedule
from benchmark_assets.orchestration.explain_job import explain_job
from benchmark_assets.orchestration.io_manager import TABLES, table_io_manager
from benchmark_assets.orchestration.keys import run_tags
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.orchestration.summary import summary_of
from benchmark_assets.steps import STEPS
from benchmark_assets.study.model import Study


def build_definitions(study: Study, output: OutputFolder, report_url: str | None = None) -> dg.Definitions:
    return dg.Definitions.merge(
        # Only the UI shows column lineage, which takes a second to derive.
        refreshable(Graph(study, STEPS), output, report_url, with_lineage=True),
        dg.Definitions(
            jobs=[explain_job(study, output.store)],
            schedules=[refresh_schedule(study, output)],
            sensors=[input_sensor(study, output)],
        ),
    )


def refreshable(
    graph: Graph, output: OutputFolder, report_url: str | None = None, with_lineage: bool = False
) -> dg.Definitions:
    description = "Scans the inputs, builds what has changed, and publishes."
    return dg.Definitions(
        assets=assets_of(graph, report_url, with_lineage),
        asset_checks=[summary_of(graph, report_url)],
        jobs=[dg.define_asset_job(REFRESH, description=description, run_tags=run_tags(graph.study))],
        resources={"output": output, TABLES: table_io_manager(graph.study)},
        # Assets fan out by themselves, and a process for each would cost seconds.
        executor=dg.in_process_executor,
    )
