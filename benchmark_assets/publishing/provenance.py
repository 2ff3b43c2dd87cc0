"""provenance.json and the published tables: the last step, after which the outputs are replaced."""

import json
import os
import platform
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_assets.engine.gathering import gathering_task, snapshot_of
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs.fingerprint import fingerprint
from benchmark_assets.inputs.sources import named_paths
from benchmark_assets.publishing.tables import Catalog, Provenance, Report
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PROVENANCE
from benchmark_assets.store.generations import public_files
from benchmark_assets.store.records import FORMAT_VERSION
from benchmark_assets.store.snapshot import Snapshot

PACKAGES = ("benchmark-assets", "dagster", "duckdb", "numpy", "pandera", "pyarrow", "pyhmmer", "pyopal", "scipy")


def plan(planner: Planner) -> Iterator[Task]:
    study, store = planner.study, planner.store
    sources = [manifest for source in named_paths(study) if (manifest := store.manifest(source))]
    files = [file for manifest in sources for shard in manifest.shards for file in shard.inputs]
    yield gathering_task(
        planner,
        "provenance",
        fingerprint=fingerprint(study, store, files),
        tables={step.name: step.published_as for step in planner.graph.assets.values() if step.published_as},
        packages={"python": platform.python_version()} | {package: version(package) for package in PACKAGES},
    )


def build(work: Work) -> pa.Table:
    snapshot = snapshot_of(work)
    shards = [shard for asset in snapshot.assets for shard in snapshot.manifest(asset).shards]
    checksums = {name: sha256 for name, (_, sha256) in public_files(work.store, shards).items()}
    for asset, name in work.params["tables"].items():
        parts = work.store.parts(snapshot.sound(snapshot.shards(asset)))
        if len(parts) == 1:
            shutil.copyfile(parts[0], work.public(name))
        else:
            pq.write_table(snapshot.table(asset), work.public(name))
        checksums[name] = sha256_of(work.public(name))
    outputs = [{"path": name, "sha256": sha256} for name, sha256 in sorted(checksums.items())]
    provenance = {
        "format_version": FORMAT_VERSION,
        "experiment": snapshot.study.name,
        "written_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "run_id": work.run_id,
        "fingerprint": work.params["fingerprint"],
        "packages": work.params["packages"],
        "study_file": str(snapshot.study.file),
        "study": snapshot.study.model_dump(mode="json"),
        "inputs": _inputs(snapshot),
        "outputs": outputs,
        "assets": [_asset(snapshot, name) for name in snapshot.assets],
        "refused": list(dict.fromkeys(shard.reason for shard in shards if shard.status == "refused")),
        "warnings": [vars(finding) for shard in shards for finding in shard.findings],
    }
    work.public(PROVENANCE).write_text(json.dumps(provenance, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return Provenance.from_rows(outputs)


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


def _asset(snapshot: Snapshot, name: str) -> dict[str, Any]:
    manifest = snapshot.manifest(name)
    return {
        "name": name,
        "code_version": manifest.code_version,
        "data_version": manifest.version,
        "rows": manifest.rows,
        "run_id": manifest.run_id,
    }


STEP = Step(
    [Asset(Provenance, reads=[Catalog, Report])], "outputs", plan, build, lambda study: True, makes=Makes.PUBLICATION
)
