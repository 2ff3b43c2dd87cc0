"""The steps from traces to costs."""

from benchmark_assets.compute import costs, executions, tasks

STEPS = [tasks.STEP, executions.STEP, *costs.STEPS]
