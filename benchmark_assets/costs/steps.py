"""The steps from traces to costs."""

from collections.abc import Sequence
from typing import Any

from benchmark_assets.costs import executions, tasks, totals
from benchmark_assets.costs.workload import Workload
from benchmark_assets.engine.step import Step


def steps(workloads: Sequence[Workload]) -> list[Step[Any]]:
    return [tasks.STEP, executions.step(workloads), totals.step(workloads)]
