"""The asset that publishes one study's site."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.publishing.gathering import Gathered
from benchmark_assets.publishing.tables import Report

FOLDER = "report"


def plan(planner: Planner) -> Iterator[Task[Gathered]]:
    yield Task(params=Gathered.upstream_of("report", planner))


def build(work: Work[Gathered]) -> pa.Table:
    from benchmark_assets.report.site import site_files

    rows = []
    for name, content in site_files([work.params.snapshot(work.store)], is_in_out=True).items():
        path = f"{FOLDER}/{name}"
        rows.append({"path": path, "size_bytes": work.public(path).write_bytes(content)})
    return Report.from_rows(rows)


STEPS = [Step([Asset(Report)], "outputs", plan, build, lambda study: True, makes=Makes.FILES)]
