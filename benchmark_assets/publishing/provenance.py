"""provenance.json and the published tables: the last step, after which the outputs are replaced."""

import json
import os
import platform
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_assets.engine.chain import unbroken_chain
from benchmark_assets.engine.code_version import libraries_behind
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs.fingerprint import fingerprint
from benchmark_assets.inputs.sources import named_paths
from benchmark_assets.publishing.gathering import Gathered
from benchmark_assets.publishing.generations import publish
from benchmark_assets.publishing.tables import Catalog, Provenance, Report
from benchmark_assets.store.atomic import share
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PROVENANCE, Store
from benchmark_assets.store.records import FORMAT_VERSION, Manifest, Shard, describe
from benchmark_assets.store.snapshot import Snapshot

PACKAGES = ("benchmark-assets", "dagster", "duckdb", "numpy", "pandera", "pyarrow", "pyhmmer", "pyopal", "scipy")


class ProvenanceParams(Gathered, frozen=True):
    fingerprint: str
    tables: dict[str, str]  # The file of each published table.
    packages: dict[str, str]
    libraries: dict[str, dict[str, str]]  # By asset. They are in its shards' keys, so they are those that made it.


def plan(planner: Planner) -> Iterator[Task[ProvenanceParams]]:
    study, store, graph = planner.study, planner.store, planner.graph
    sources = [manifest for source in named_paths(study) if (manifest := store.manifest(source))]
    files = [file for manifest in sources for shard in manifest.shards for file in shard.inputs]
    params = ProvenanceParams.upstream_of(
        "provenance",
        planner,
        fingerprint=fingerprint(study, store, files),
        tables={asset.name: asset.published_as for asset in graph.assets.values() if asset.published_as},
        packages={"python": platform.python_version()} | {package: version(package) for package in PACKAGES},
        libraries={name: libraries_behind(step.build.__module__) for name, step in graph.steps.items()},
    )
    yield Task(params=params)


def build(work: Work[ProvenanceParams]) -> pa.Table:
    params, snapshot = work.params, work.params.snapshot(work.store)
    shards = [shard for asset in snapshot.assets for shard in snapshot.manifest(asset).shards]
    checksums = {name: sha256 for name, (_, sha256) in work.store.public_files(shards).items()}
    for asset, name in params.tables.items():
        write_table(snapshot, asset, work.public(name))
        checksums[name] = sha256_of(work.public(name))
    outputs = [{"path": name, "sha256": sha256} for name, sha256 in sorted(checksums.items())]
    provenance = {
        "format_version": FORMAT_VERSION,
        "experiment": snapshot.study.name,
        "written_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "run_id": work.run_id,
        "fingerprint": params.fingerprint,
        "packages": params.packages,
        "study_file": str(snapshot.study.file),
        "study": snapshot.study.model_dump(mode="json"),
        "inputs": _inputs(snapshot),
        "outputs": outputs,
        "assets": [_asset(snapshot.manifest(name), params.libraries[name]) for name in snapshot.assets],
        "refused": list(dict.fromkeys(_refusal(shard, work.store) for shard in shards if shard.status == "refused")),
        "warnings": [vars(finding) for shard in shards for finding in shard.findings],
    }
    work.public(PROVENANCE).write_bytes(as_json(provenance))
    return Provenance.from_rows(outputs)


def write_table(snapshot: Snapshot, asset: str, file: Path) -> None:
    """A table as one Parquet file: its own part, if it has only one."""
    parts = snapshot.store.parts(snapshot.sound(snapshot.shards(asset)))
    if len(parts) == 1:
        share(parts[0], file)
    else:
        pq.write_table(snapshot.table(asset), file)


def as_json(provenance: dict[str, Any]) -> bytes:
    return f"{json.dumps(provenance, indent=2, ensure_ascii=False)}\n".encode()


def _refusal(shard: Shard, store: Store) -> str | None:
    """The name of a kept output does not say whose it is."""
    is_kept = shard.reason and shard.reason.startswith(f"{store.baselines.name}/")
    return f"{describe(shard.labels)}: {shard.reason}" if is_kept else shard.reason


def _inputs(snapshot: Snapshot) -> list[dict[str, Any]]:
    manifests = map(snapshot.manifest, snapshot.assets)
    files = {file.name: file for manifest in manifests for shard in manifest.shards for file in shard.inputs}
    return [
        {
            "name": name,
            "path": os.path.normpath(file.path),
            # Finds the file after the study has been moved together with its results.
            "path_from_out": os.path.relpath(file.path.resolve(), snapshot.store.out),
            "sha256": file.sha256,
            "size_bytes": file.size,
        }
        for name, file in sorted(files.items())
    ]


def _asset(manifest: Manifest, libraries: dict[str, str]) -> dict[str, Any]:
    return {
        "name": manifest.asset,
        "code_version": manifest.code_version,
        "data_version": manifest.version,
        "libraries": libraries,
        "rows": manifest.rows,
        "run_id": manifest.run_id,
    }


def _publish(graph: Graph, store: Store) -> None:
    own = store.manifest(Provenance.table_name())
    assert own
    publish(store, [*unbroken_chain(graph, store, own.asset), own])


STEP = Step(
    [Asset(Provenance, reads=[Catalog, Report])],
    "outputs",
    plan,
    build,
    lambda study: True,
    makes=Makes.PUBLICATION,
    then=_publish,
)
