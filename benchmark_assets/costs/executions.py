"""Everything that ran, once each: whose it was, and whether it went into the result."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import pyarrow as pa

from benchmark_assets.costs.repeats import Execution, find_executions
from benchmark_assets.costs.tables import Executions, Tasks
from benchmark_assets.costs.workload import Workload, tools_by_track, track_of
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import UsageError, listed
from benchmark_assets.searches.baselines.tables import STAGES, BaselineRuns
from benchmark_assets.study.compute import TaskRule
from benchmark_assets.study.search import DEFAULT_SETTING

ALL_RECORDS = Check("executions_hold_all_tasks", "The executions account for every task record, once.")
HAVE_RULES = Check("tasks_have_rules", "A rule of `compute.tasks` matches every task.", is_blocking=False)
REPEATS_CERTAIN = Check(
    "repeats_are_certain", "No trace lacks the fields that tell a repeated task from a new one.", is_blocking=False
)
_OWNER = ("tool", "setting", "relative", "stage")

Row = dict[str, Any]


class RuleParams(Params, frozen=True):
    rules: list[TaskRule]
    hardware: str | None
    tools: dict[str, list[str]]  # By track.
    decoys: list[str]


def step(workloads: Sequence[Workload]) -> Step[RuleParams]:
    return Step(
        [Asset(Executions, reads=[Tasks, BaselineRuns], checks=[ALL_RECORDS, HAVE_RULES, REPEATS_CERTAIN])],
        "compute",
        partial(plan, workloads),
        build,
        lambda study: study.has_baselines or bool(study.compute.traces),
    )


def plan(workloads: Sequence[Workload], planner: Planner) -> Iterator[Task[RuleParams]]:
    study = planner.study
    params = RuleParams(
        rules=study.compute.tasks,
        hardware=study.compute.hardware,
        tools=tools_by_track(workloads, study),
        decoys=list(study.decoys),
    )
    yield Task(uses=[planner.select(Tasks), planner.select(BaselineRuns)], params=params)


def build(work: Work[RuleParams]) -> pa.Table:
    params = work.params
    baselines = [_of_baseline(run) for run in work.table(BaselineRuns).to_pylist()]
    run_here = {_owner(row | {"relative": side}) for row in baselines for side in (row["relative"], None)}
    assign = cache(partial(_assigned, params))
    executions = sorted(find_executions(work.table(Tasks)), key=lambda e: (e.merged.file, e.merged.line))
    rows = []
    for execution in executions:
        row = execution.merged._asdict()
        row |= assign(row["name"]) | {"hardware": params.hardware or row["hardware"]}
        why_wasted = _why_wasted(execution, _owner(row) in run_here)
        rows.append(
            row
            | {
                "gpus": row.get("rule_gpus") if row["gpus"] is None else row["gpus"],
                "is_counted": not why_wasted,
                "why_wasted": why_wasted,
                "n_records": len(execution.records),
                "other_records": "; ".join(record.place for record in execution.records[1:]) or None,
            }
        )
    _warn_of_unmatched(work, [row for row in rows if "tool" not in row])
    doubts = [f"{e.merged.name} ({e.merged.place}) {e.doubt}" for e in executions if e.doubt]
    remedy = "Put hash and submit in trace.fields, with trace.raw = true"
    work.warn(REPEATS_CERTAIN, len(doubts), f"tasks are in doubt: {listed(doubts, 2)}. {remedy}")
    return Executions.from_rows(
        [row | {"is_on_decoy": row.get("relative") in params.decoys} for row in rows + baselines]
    )


def _owner(row: Row) -> tuple[str | None, ...]:
    return tuple(map(row.get, ("track", *_OWNER)))


def _of_baseline(run: Row) -> Row:
    return run | {"name": run["command"], "status": "COMPLETED", "line": 1, "is_counted": True, "n_records": 0}


def _assigned(params: RuleParams, name: str) -> Row:
    """What the first rule found in a task's name says of it."""
    for index, rule in enumerate(params.rules):
        if found := re.search(rule.match, name):
            groups = found.groupdict()
            owner = {key: groups.get(key) or getattr(rule, key) for key in _OWNER}
            if not owner["tool"] or owner["stage"] not in STAGES:
                raise UsageError(
                    f"In the study, compute.tasks.{index} gives the task {name!r} the tool {owner['tool']!r} and the "
                    f"stage {owner['stage']!r}. Make its groups capture a tool's name, and `search` or `build`."
                )
            if owner["stage"] == "search":
                owner["setting"] = owner["setting"] or DEFAULT_SETTING
            track = track_of(owner["tool"], rule.track, params.tools, f"compute.tasks.{index}")
            return owner | {"track": track, "rule": index, "n_queries": rule.n_queries, "rule_gpus": rule.gpus}
    return {}


def _why_wasted(execution: Execution, is_run_here: bool) -> str | None:
    if not execution.is_successful:
        return execution.merged.status.lower()
    if execution.superseded_by:
        return f"superseded by {execution.superseded_by.place}"
    return "superseded by the baseline that was run here" if is_run_here else None


def _warn_of_unmatched(work: Work[RuleParams], rows: Sequence[Row]) -> None:
    hours: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        is_known = row["cpus"] and row["realtime_s"] is not None
        hours[row["name"].partition(" (")[0]].append(row["cpus"] * row["realtime_s"] / 3600 if is_known else math.inf)
    totals = sorted((-math.fsum(spent), process) for process, spent in hours.items())
    processes = [f"{name} ({'unknown' if math.isinf(total) else f'{-total:.4g}'} core-hours)" for total, name in totals]
    work.warn(HAVE_RULES, len(rows), f"tasks match no rule, and count towards no tool: {listed(processes, 20)}")
