"""The source assets: what was found on disk, with checksums."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs import downloads
from benchmark_assets.inputs import tables as sources
from benchmark_assets.inputs.scan import fetch, scan
from benchmark_assets.inputs.sources import TOOL_OUTPUTS, named_paths, remotes
from benchmark_assets.store.records import InputFile, describe

UNCHANGED = Check("downloads_unchanged", "No unpinned download has changed at its source.", is_blocking=False)
# Each is drawn beside the assets that read it.
_GROUPS = {
    sources.FastaFiles: "reference",
    sources.TruthFiles: "reference",
    sources.PlddtFiles: "subsets",
    sources.IdentityFiles: "subsets",
    sources.SearchFiles: "searches",
    sources.TraceFiles: "compute",
    sources.ClusterReferenceFiles: "clusters",
    sources.PredictionFiles: "clusters",
}


class Changes(Params, frozen=True):
    messages: list[str]


def _plan(source: str, planner: Planner) -> Iterator[Task[Changes]]:
    fetch(planner.study, planner.store, source)
    files = scan(planner.study, planner.store, source, planner.settle_seconds)
    yield Task(files=files, params=Changes(messages=[] if source in TOOL_OUTPUTS else _changes(source, planner, files)))


def _changes(source: str, planner: Planner, files: list[InputFile]) -> list[str]:
    """What has happened to unpinned downloads: on their servers, or on being fetched again."""
    unpinned = [remote for remote in remotes(planner.study, source) if not remote.sha256]
    paths = {downloads.cached_path(remote, planner.store.downloads) for remote in unpinned}
    manifest = planner.store.manifest(source)
    before = {file.name: file.sha256 for shard in manifest.shards for file in shard.inputs} if manifest else {}
    return downloads.changes(unpinned, planner.store.downloads) + [
        f"{file.name} has changed since it was last downloaded: its SHA-256 was {before[file.name]}, and is now "
        f"{file.sha256}. The results use the new file."
        for file in files
        if file.path in paths and before.get(file.name, file.sha256) != file.sha256
    ]


def _list_files(work: Work[Changes]) -> pa.Table:
    for change in work.params.messages:
        work.warn(UNCHANGED, 1, change)
    return sources.Files.from_rows(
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


def source_step(table: type[sources.Files], group: str) -> Step[Changes]:
    """The step that lists the files which the study's input paths give to this table."""
    name = table.table_name()
    asset = Asset(table, checks=[] if name in TOOL_OUTPUTS else [UNCHANGED])
    return Step([asset], group, partial(_plan, name), _list_files, lambda study: name in named_paths(study))


STEPS = [source_step(table, group) for table, group in _GROUPS.items()]
