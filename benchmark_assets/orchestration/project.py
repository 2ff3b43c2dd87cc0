"""A study as Dagster's Definitions, and running it in this process."""

from pathlib import Path

import dagster as dg
from sqlalchemy.exc import OperationalError

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.head_start import HeadStart
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.orchestration.assets import asset_of
from benchmark_assets.orchestration.automation import REFRESH, freshness_policy, input_sensor, refresh_schedule
from benchmark_assets.orchestration.event_log import instance_for_one_run
from benchmark_assets.orchestration.explain_job import explain_job
from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.orchestration.resources import Output, OutputFolder
from benchmark_assets.steps import STEPS
from benchmark_assets.study.model import Study

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_FROM_COMMAND = {"started_by": "benchmark-assets run"}
_UNFINISHED = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]


def build_definitions(study: Study, output: OutputFolder) -> dg.Definitions:
    graph = Graph(study, STEPS)
    return dg.Definitions.merge(
        # Only the UI shows column lineage, which takes a second to derive.
        _refreshable(graph, output, with_lineage=True),
        dg.Definitions(
            jobs=[explain_job(Path(output.path))],
            schedules=[refresh_schedule(graph, output)],
            sensors=[input_sensor(graph, output)],
        ),
    )


def _refreshable(graph: Graph, output: Output, with_lineage: bool = False) -> dg.Definitions:
    freshness = freshness_policy(graph.study)
    return dg.Definitions(
        assets=[asset_of(graph, step, freshness, with_lineage) for step in graph],
        jobs=[dg.define_asset_job(REFRESH, description="Scans the inputs, builds what has changed, and publishes.")],
        resources={"output": output},
        # Assets fan out by themselves, and a process for each would cost seconds.
        executor=dg.in_process_executor,
    )


def execute(head_start: HeadStart) -> None:
    """Runs the refresh in this process, which holds the output folder's lock."""
    job = _refreshable(head_start.run.graph, head_start).resolve_job_def(REFRESH)
    try:
        with instance_for_one_run(ensure_home(head_start.store)) as instance:
            # With the lock free, these are not running any more, but Dagster would show them so for ever.
            for killed in instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED, tags=_FROM_COMMAND)):
                instance.report_run_failed(killed, "The command was killed.")
            job.execute_in_process(_QUIET, instance, run_id=head_start.run.run_id, tags=_FROM_COMMAND)
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except (dg.Failure, dg.DagsterError, OperationalError) as failure:
        cause: BaseException | None = failure
        while cause and not isinstance(cause, BenchmarkError | OSError | OperationalError):
            cause = cause.__cause__
        if isinstance(cause, OperationalError):
            raise BenchmarkError(
                f"Could not write Dagster's history: {cause.orig}. Check the free space and the permissions of "
                f"{head_start.store.out}, and run again. The published results are one complete set."
            ) from cause
        raise cause or failure from None
