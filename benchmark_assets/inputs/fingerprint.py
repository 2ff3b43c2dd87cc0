"""Telling, without Dagster and without building anything, whether a run would change the outputs."""

from collections.abc import Iterable

from benchmark_assets.engine.code_version import package_version
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inputs.scan import scan
from benchmark_assets.inputs.sources import named_paths
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import InputFile, digest
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Study


def fingerprint(study: Study, store: Store, files: Iterable[InputFile]) -> str:
    listed = sorted((file.name, file.sha256, str(dict(file.labels))) for file in files)
    return digest(study, study.file, store.out, package_version(), listed)


def scan_all(study: Study, store: Store, settle_seconds: float = 0) -> list[InputFile]:
    return [file for source in named_paths(study) for file in scan(study, store, source, settle_seconds)]


def is_up_to_date(study: Study, store: Store, files: Iterable[InputFile]) -> bool:
    """Whether the published set was made from exactly these files, by this code, and is undamaged."""
    provenance = store.provenance()
    if not provenance or provenance["fingerprint"] != fingerprint(study, store, files):
        return False
    try:
        snapshot = Snapshot.published(store.out)
        shards = [shard for asset in snapshot.assets for shard in snapshot.shards(asset)]
    except BenchmarkError:
        return False
    baselines = [file for shard in shards for file in shard.inputs if file.path.is_relative_to(store.baselines)]
    return (
        store.shows({output["path"]: output["sha256"] for output in provenance["outputs"]})
        and all(store.checksums.matches(file.path, file.sha256) for file in baselines)
        and all(store.checksums.matches(path, sha256) for path, sha256 in store.files(shards).items())
    )


def has_failed_runs(store: Store) -> bool:
    """Whether a search that is run here failed last time. It may work now, although no file has changed."""
    manifest = store.manifest("baseline_runs")
    return manifest is not None and any(shard.status == "refused" for shard in manifest.shards)
