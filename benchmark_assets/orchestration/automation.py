"""The schedule and the sensor that keep results fresh. A broken study fails their ticks, with its message."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

import dagster as dg
from cronsim import CronSim

from benchmark_assets.errors import listed
from benchmark_assets.inputs.scan import StillGrowingError, still_growing
from benchmark_assets.inputs.sources import remotes
from benchmark_assets.inputs.watch import pending_change
from benchmark_assets.orchestration.keys import asset_key, run_tags
from benchmark_assets.orchestration.logs import as_failure
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import Store, store_of
from benchmark_assets.study.file import load_study
from benchmark_assets.study.model import Study

REFRESH = "refresh"
SENSOR_INTERVAL_S = 15
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]
# A run holds the folder's lock by then. One that is older and does not was killed.
_START_UP = timedelta(minutes=2)


@dataclass(frozen=True)
class _Outlook:
    """What a tick finds."""

    study: Study
    change: str | None = None  # A stamp of the inputs, if a refresh would change the results.
    reason_to_wait: str | None = None
    is_idle: bool = False  # Nothing has changed, and nothing is in a run's way.


def freshness_policy(study: Study) -> dg.FreshnessPolicy:
    """Results are overdue when two scheduled ticks in a row have not renewed them."""
    return dg.FreshnessPolicy.time_window(fail_window=_shelf_life(study))


def refresh_schedule(study: Study, output: OutputFolder) -> dg.ScheduleDefinition:
    @dg.schedule(study.schedule, job_name=REFRESH, default_status=dg.DefaultScheduleStatus.RUNNING)
    def scheduled_refresh(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a refresh if the results are not those of the present inputs, or would soon be overdue."""
        outlook = _look(study, output, context.instance)
        if outlook.change or (outlook.is_idle and _is_ageing(study, context.instance)):
            return _request(outlook.study, output)
        return dg.SkipReason(outlook.reason_to_wait)

    return scheduled_refresh


def input_sensor(study: Study, output: OutputFolder) -> dg.SensorDefinition:
    @dg.sensor(
        job_name=REFRESH, minimum_interval_seconds=SENSOR_INTERVAL_S, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def input_files_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a refresh when the study or an input file has changed, once the file has stopped growing."""
        outlook = _look(study, output, context.instance)
        if outlook.is_idle:
            context.update_cursor(None)
        if not outlook.change:
            return dg.SkipReason(outlook.reason_to_wait)
        if outlook.change == context.cursor:
            return dg.SkipReason("The last refresh did not publish these inputs. The schedule will try again.")
        context.update_cursor(outlook.change)
        return _request(outlook.study, output)

    return input_files_changed


def _look(loaded: Study, output: OutputFolder, instance: dg.DagsterInstance) -> _Outlook:
    with as_failure():
        study = load_study(loaded.file)
        store = store_of(study, output.path)
        if _is_busy(loaded, store, instance):
            return _Outlook(study, reason_to_wait="Another run of this study is under way.")
        if remotes(study) and not store.provenance():
            advice = "The study downloads reference files, which may be large. Start its first run yourself."
            return _Outlook(study, reason_to_wait=advice)
        try:
            if change := pending_change(study, store):
                return _Outlook(study, change)
        except StillGrowingError as error:
            return _Outlook(study, reason_to_wait=f"{error} {_settling(study)}")
        if growing := still_growing(study, store):
            return _Outlook(study, reason_to_wait=f"Waiting for {listed(growing)} to settle. {_settling(study)}")
        return _Outlook(study, reason_to_wait="Nothing has changed since the results were published.", is_idle=True)


def _settling(study: Study) -> str:
    return f"A file is read once it has not been written to for {study.settle_seconds:g} s (settle_seconds)."


def _request(study: Study, output: OutputFolder) -> dg.RunRequest:
    settings = output.model_dump(exclude={"duckdb"}) | {"settle_seconds": study.settle_seconds}
    return dg.RunRequest(run_config={"resources": {"output": {"config": settings}}})


def _is_busy(study: Study, store: Store, instance: dg.DagsterInstance) -> bool:
    starting = dg.RunsFilter(statuses=_WAITING, tags=run_tags(study), created_after=datetime.now(UTC) - _START_UP)
    return store.is_locked() or instance.get_runs_count(starting) > 0


def _shelf_life(study: Study) -> timedelta:
    ticks = islice(CronSim(study.schedule, datetime(2025, 1, 1, tzinfo=UTC)), 200)
    return 2 * max(later - earlier for earlier, later in pairwise(ticks)) + timedelta(hours=1)


def _is_ageing(study: Study, instance: dg.DagsterInstance) -> bool:
    """Freshness counts from the last materialization, and only a run may record one."""
    last = instance.get_latest_materialization_event(asset_key(study, "provenance"))
    return last is not None and time.time() - last.timestamp > _shelf_life(study).total_seconds() / 2
