"""Hashing every input, stored shard and published file again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PROVENANCE
from benchmark_assets.store.generations import public_files
from benchmark_assets.store.snapshot import Snapshot


def verify(snapshot: Snapshot) -> tuple[int, list[str]]:
    """How many files were checked, and what is wrong with any of them."""
    files = list(_recorded(snapshot))
    with ThreadPoolExecutor() as threads:
        return len(files), [problem for problem in threads.map(lambda file: _problem(*file), files) if problem]


def _recorded(snapshot: Snapshot) -> Iterator[tuple[str, Path, str]]:
    store = snapshot.store
    for file in snapshot.provenance["inputs"]:
        yield "input", snapshot.locate(file), file["sha256"]
    shards = [shard for asset in snapshot.assets for shard in snapshot.shards(asset)]
    published = {output["path"]: output["sha256"] for output in snapshot.provenance["outputs"]}
    published[PROVENANCE] = public_files(store, shards)[PROVENANCE][1]
    for name, sha256 in published.items():
        yield "output", store.out / name, sha256
    for shard in shards:
        for name, sha256 in shard.checksums.items():
            yield "shard", store.shards / shard.folder / name, sha256


def _problem(kind: str, path: Path, expected: str) -> str | None:
    try:
        found = sha256_of(path)
    except OSError as error:
        return f"The {kind} {path} cannot be read: {error.strerror}."
    return None if found == expected else f"The {kind} {path} has changed: its SHA-256 is {found}, not {expected}."
