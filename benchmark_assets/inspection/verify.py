"""Hashing every input, stored shard and published file again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PROVENANCE
from benchmark_assets.store.records import Facts
from benchmark_assets.store.snapshot import Snapshot


class BundledProvenance(Facts, frozen=True):
    """A bundle's shards do not hold its published files a second time, so this stands for provenance.json there."""

    sha256: str


@dataclass(frozen=True)
class _Recorded:
    kind: str
    path: Path
    sha256: str

    def problem(self) -> str | None:
        try:
            found = sha256_of(self.path)
        except OSError as error:
            return f"The {self.kind} {self.path} cannot be read: {error.strerror}."
        changed = f"The {self.kind} {self.path} has changed: its SHA-256 is {found}, not {self.sha256}."
        return None if found == self.sha256 else changed


def verdict(snapshot: Snapshot) -> str:
    """Raises when a file is missing or has changed. An input that a bundle leaves out is only named."""
    inputs = [(file, snapshot.locate(file)) for file in snapshot.provenance["inputs"]]
    unseen = dict.fromkeys(file["name"] for file, path in inputs if file.get("is_left_out") and not path.exists())
    seen = (_Recorded("input", path, file["sha256"]) for file, path in inputs if file["name"] not in unseen)
    files = [*seen, *_own_files(snapshot)]
    with ThreadPoolExecutor() as threads:
        problems = list(filter(None, threads.map(_Recorded.problem, files)))
    if problems:
        remedy = "Unpack the bundle again" if "bundle" in snapshot.provenance else "Run the study again"
        raise BenchmarkError("\n  ".join([f"{len(problems):,} of {len(files):,} files differ. {remedy}.", *problems]))
    matching = f"All {len(files):,} files match their checksums."
    if not unseen:
        return matching
    heading = f"Inputs that could not be seen, because the bundle leaves them out ({len(unseen):,}):"
    return "\n  ".join([heading, *unseen]) + f"\n{matching} Those inputs are not among them."


def _own_files(snapshot: Snapshot) -> Iterator[_Recorded]:
    store = snapshot.store
    (own,) = snapshot.shards("provenance")
    published = {output["path"]: output["sha256"] for output in snapshot.provenance["outputs"]}
    is_bundle = "bundle" in snapshot.provenance
    published[PROVENANCE] = BundledProvenance.of(own).sha256 if is_bundle else store.public_files([own])[PROVENANCE][1]
    yield from (_Recorded("output", store.out / name, sha256) for name, sha256 in published.items())
    # A published file and its shard are one file, which is named once.
    shown = {(_identity(store.out / name), sha256) for name, sha256 in published.items()}
    for path, sha256 in store.files(shard for asset in snapshot.assets for shard in snapshot.shards(asset)).items():
        if (_identity(Path(path)), sha256) not in shown:
            yield _Recorded("shard", Path(path), sha256)


def _identity(path: Path) -> int | Path:
    return path.stat().st_ino if path.exists() else path
