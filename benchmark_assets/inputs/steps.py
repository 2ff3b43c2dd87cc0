"""The source assets: what was found on disk, with checksums."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from benchmark_assets.inputs.scan import scan
from benchmark_assets.inputs.sources import named_paths
from benchmark_assets.schemas.sources import Files
from benchmark_assets.store.records import describe
from benchmark_assets.store.step import Planner, Step, Task
from benchmark_assets.store.work import Work
from benchmark_assets.study import Study


def _plan(source: str, planner: Planner) -> Iterator[Task]:
    yield Task(files=scan(planner.study, planner.store, source, planner.settle_seconds))


def _list_files(work: Work) -> pa.Table:
    return Files.from_rows(
        [
            {
                "file": file.name,
                "used_for": describe({name: value for name, value in file.labels.items() if name != "entry"}),
                "size_bytes": file.size,
                "sha256": file.sha256,
            }
            for file in work.files
        ]
    )


def _is_named(source: str, study: Study) -> bool:
    return source in named_paths(study)


STEPS = [
    Step(
        schema,
        "sources",
        partial(_plan, schema.table_name()),
        _list_files,
        partial(_is_named, schema.table_name()),
        opens_files=False,
    )
    for schema in Files.__subclasses__()
]
