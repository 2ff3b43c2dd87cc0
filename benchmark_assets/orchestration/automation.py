"""The schedule and the sensor that keep results fresh, and do nothing while nothing has changed."""

from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from pathlib import Path

import dagster as dg
from cronsim import CronSim

from benchmark_assets.engine.graph import Graph
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inputs.watch import pending_change
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study
from benchmark_assets.study.model import Study

REFRESH = "refresh"
SENSOR_INTERVAL_S = 15
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]
# A run holds the folder's lock by then. One that is older and does not was killed.
_START_UP = timedelta(minutes=2)
_UNCHANGED = "Nothing has changed since the results were published."
_BUSY = "Another run is using the output folder."


def freshness_policy(study: Study) -> dg.FreshnessPolicy:
    """Results are overdue when two scheduled refreshes in a row have neither renewed nor confirmed them."""
    ticks = islice(CronSim(study.schedule, datetime(2025, 1, 1, tzinfo=UTC)), 200)
    longest = max(later - earlier for earlier, later in pairwise(ticks))
    return dg.FreshnessPolicy.time_window(fail_window=2 * longest + timedelta(hours=1))


def refresh_schedule(graph: Graph, output: OutputFolder) -> dg.ScheduleDefinition:
    @dg.schedule(graph.study.schedule, job_name=REFRESH, default_status=dg.DefaultScheduleStatus.RUNNING)
    def scheduled_refresh(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        study, store = load_study(graph.study.file), Store(Path(output.path))
        if _is_busy(context.instance, store):
            return dg.SkipReason(_BUSY)
        try:
            if pending_change(study, store):
                return _request(study, output)
        except BenchmarkError as error:
            return dg.SkipReason(str(error))
        _confirm_freshness(context.instance, graph)
        return dg.SkipReason(_UNCHANGED)

    return scheduled_refresh


def input_sensor(graph: Graph, output: OutputFolder) -> dg.SensorDefinition:
    @dg.sensor(
        job_name=REFRESH, minimum_interval_seconds=SENSOR_INTERVAL_S, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def input_files_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a refresh when the study or an input file has changed, once the file has stopped growing."""
        study, store = load_study(graph.study.file), Store(Path(output.path))
        if _is_busy(context.instance, store):
            return dg.SkipReason(_BUSY)
        try:
            change = pending_change(study, store)
        except BenchmarkError as error:
            return dg.SkipReason(str(error))
        already_tried = change == context.cursor
        context.update_cursor(change)
        if not change:
            return dg.SkipReason(_UNCHANGED)
        if already_tried:
            return dg.SkipReason("The last refresh did not publish these inputs. The schedule will try again.")
        return _request(study, output)

    return input_files_changed


def _request(study: Study, output: OutputFolder) -> dg.RunRequest:
    settings = output.model_dump(exclude={"duckdb"}) | {"settle_seconds": study.settle_seconds}
    return dg.RunRequest(run_config={"resources": {"output": {"config": settings}}})


def _is_busy(instance: dg.DagsterInstance, store: Store) -> bool:
    starting = dg.RunsFilter(statuses=_WAITING, created_after=datetime.now(UTC) - _START_UP)
    return store.is_locked() or instance.get_runs_count(starting) > 0


def _confirm_freshness(instance: dg.DagsterInstance, graph: Graph) -> None:
    """Freshness counts from the last materialization, so a check that finds no change repeats that record."""
    for step in graph.assets.values():
        event = instance.get_latest_materialization_event(dg.AssetKey(step.name)) if step.published_as else None
        if event and (last := event.asset_materialization):
            instance.report_runless_asset_event(
                dg.AssetMaterialization(last.asset_key, _UNCHANGED, last.metadata, tags=last.tags)
            )
