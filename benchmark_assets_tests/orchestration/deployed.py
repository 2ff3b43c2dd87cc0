"""A study's definitions and instance, in the test's own process."""

import dagster as dg

from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.orchestration.project import build_definitions
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def definitions(study_file, out):
    return build_definitions(load_study(study_file), OutputFolder.at(out, workers=1))


def instance_in(out):
    return dg.DagsterInstance.from_config(str(ensure_home(Store(out))))


def launch(defs, *tables, instance=None, **ops):
    """Runs the refresh job, or only these tables of the toy study, with a config for some ops."""
    return defs.resolve_job_def("refresh").execute_in_process(
        QUIET | {"ops": {op: {"config": config} for op, config in ops.items()}},
        instance,
        raise_on_error=False,
        asset_selection=[dg.AssetKey(["toy", table]) for table in tables] or None,
    )


def materialized(run):
    return {event.asset_key.path[-1]: event.materialization for event in run.get_asset_materialization_events()}


def failed_checks(run):
    checks = run.get_asset_check_evaluations()
    return {(check.asset_key.path[-1], check.check_name): check for check in checks if not check.passed}


def failures(run):
    return " ".join(event.step_failure_data.error.to_string() for event in run.get_step_failure_events())
