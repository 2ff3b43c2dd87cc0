"""The steps from traces to costs."""

from benchmark_assets.costs import executions, tasks
from benchmark_assets.costs import totals as costs

STEPS = [tasks.STEP, executions.STEP, *costs.STEPS]
