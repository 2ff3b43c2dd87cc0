"""The asset that publishes one study's site."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.publishing.gathering import Gathered
from benchmark_assets.publishing.tables import Report
from benchmark_assets.store.folder import Store

FOLDER = "report"


def plan(planner: Planner) -> Iterator[Task[Gathered]]:
    yield Task(params=Gathered.upstream_of("report", planner))


def build(work: Work[Gathered]) -> pa.Table:
    from benchmark_assets.report.site import site_files

    rows = []
    files = site_files([work.params.snapshot(work.store)], is_in_out=True, earlier=_last_site(work.store, work.params))
    for name, content in files.items():
        path = f"{FOLDER}/{name}"
        rows.append({"path": path, "size_bytes": work.public(path).write_bytes(content)})
    return Report.from_rows(rows)


def _last_site(store: Store, now: Gathered) -> Callable[[str], bytes | None]:
    last = store.manifest(Report.table_name())
    # A site that is made again from the same tables was forced, and takes over nothing.
    is_forced = last and last.upstream.items() <= now.versions.items()
    files = store.public_files(last.shards if last and not is_forced else ())

    def content(name: str) -> bytes | None:
        found = files.get(f"{FOLDER}/{name}")
        return found[0].read_bytes() if found and store.checksums.matches(*found) else None

    return content


STEPS = [Step([Asset(Report)], "outputs", plan, build, lambda study: True, makes=Makes.FILES)]
