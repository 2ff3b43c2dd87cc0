"""Reading each trace and execution report."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.costs.tables import Tasks
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.nextflow.report import is_report, read_report
from benchmark_assets.formats.nextflow.trace import read_trace
from benchmark_assets.inputs.tables import TraceFiles


def plan(planner: Planner) -> Iterator[Task[Params]]:
    for file in planner.files(TraceFiles):
        yield Task({"file": file.name}, files=[file])


def build(work: Work[Params]) -> pa.Table:
    path = work.files[0].path
    is_html = is_report(path)
    tasks = read_report(path) if is_html else read_trace(path)
    return tasks.append_column("is_from_report", pa.repeat(is_html, len(tasks)))


STEP = Step(
    [Asset(Tasks, reads=[TraceFiles])],
    "compute",
    plan,
    build,
    lambda study: bool(study.compute.traces),
    survives_refusals=True,
)
