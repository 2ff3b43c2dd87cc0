"""A study as Dagster's Definitions, and running it in this process."""

from pathlib import Path

import dagster as dg

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.orchestration.assets import asset_of
from benchmark_assets.orchestration.automation import REFRESH, freshness_policy, input_sensor, refresh_schedule
from benchmark_assets.orchestration.explain_job import explain_job
from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.orchestration.resources import OutputFolder, in_memory_duckdb
from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.store.graph import Graph
from benchmark_assets.study import Study

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def build_definitions(study: Study, output: OutputFolder, with_lineage: bool = True) -> dg.Definitions:
    graph, store, freshness = Graph(study, STEPS), Store(Path(output.path)), freshness_policy(study)
    return dg.Definitions(
        assets=[asset_of(graph, step, freshness, with_lineage) for step in graph],
        jobs=[
            dg.define_asset_job(REFRESH, description="Scans the inputs, builds what has changed, and publishes."),
            explain_job(store.out),
        ],
        schedules=[refresh_schedule(graph, output)],
        sensors=[input_sensor(graph, output)],
        resources={"output": output, "duckdb": in_memory_duckdb(store, output.workers)},
        # Assets fan out by themselves, and a process for each would cost seconds.
        executor=dg.in_process_executor,
    )


def refresh(study: Study, store: Store, workers: int = 0, scheduler: str = "") -> None:
    output = OutputFolder(path=str(store.out), workers=workers, scheduler=scheduler, show_progress=True)
    # Only the UI shows column lineage, and it has its own definitions.
    job = build_definitions(study, output, with_lineage=False).resolve_job_def(REFRESH)
    with dg.DagsterInstance.from_config(str(ensure_home(store))) as instance:
        try:
            job.execute_in_process(_QUIET, instance)
        except (dg.Failure, dg.DagsterError) as failure:
            cause: BaseException | None = failure
            while cause and not isinstance(cause, BenchmarkError | OSError):
                cause = cause.__cause__
            raise cause or failure from None
