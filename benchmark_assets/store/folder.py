"""The layout of an output folder."""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout
from pydantic import ValidationError

from benchmark_assets.errors import BenchmarkError, UsageError
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import Checksums
from benchmark_assets.store.parts import by_folder, read_part
from benchmark_assets.store.records import FORMAT_VERSION, Manifest, Shard, table_of_part
from benchmark_assets.study.model import Study

PRIVATE = ".benchmark-assets"
PROVENANCE = "provenance.json"
MANIFESTS = ".manifests"
PUBLIC = "public/"
_ESSENTIAL_KEYS = {"experiment", "study_file", "fingerprint", "study", "inputs", "outputs", "assets"}

log = logging.getLogger(__name__)


def store_of(study: Study, out: Path | str | None) -> Store:
    """The study's output folder. One that holds another study's results is refused, now and when it is locked."""
    store = Store(Path(out) if out else study.file.parent / "results", study)
    store.require_own_results()
    return store


def link_target(name: str) -> Path:
    return Path(PRIVATE, "current", name)


class Store:
    def __init__(self, out: Path, writer: Study | None = None) -> None:
        self.out = out.resolve()
        self._writer = writer
        self.root = self.out / PRIVATE
        self.shards = self.root / "shards"
        self.manifests = self.root / "manifests"  # The latest materializations, published or not.
        self.generations = self.root / "generations"
        self.current = self.root / "current"
        self.previous = self.root / "previous"  # Kept, with its shards, for those who have it open.
        self.scratch = self.root / "scratch"
        self.dagster_home = self.root / "dagster"
        # These two took hours to make, so clean-up never touches them.
        self.downloads = self.out / "downloads"
        self.baselines = self.out / "baselines"
        self._manifests: dict[str, Manifest] = {}

    def __reduce__(self) -> tuple[type[Store], tuple[Path]]:
        return Store, (self.out,)

    @cached_property
    def checksums(self) -> Checksums:
        return Checksums(self.root / "checksums.json")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes this process the folder's only writer, waiting for another to finish."""
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.warning("Waiting for another run that is using %s", self.out)
            lock.acquire()
        is_outermost = lock.lock_counter == 1
        try:
            if is_outermost:
                self.require_own_results()  # Another study may have published while this one waited.
                shutil.rmtree(self.scratch, ignore_errors=True)
                self.scratch.mkdir(exist_ok=True)
                self._manifests.clear()
            yield
        finally:
            if is_outermost:
                with suppress(OSError):  # Only a cache, and the disk may be full.
                    self.checksums.save()
            lock.release()

    def is_locked(self) -> bool:
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.root / "lock", blocking=False):
                return False
        except Timeout:
            return True

    def require_own_results(self) -> None:
        """A study that was moved, or renamed, is still the same."""
        held, study = self.provenance(), self._writer
        if held and study and held["experiment"] != study.name and held["study_file"] != str(study.file):
            raise UsageError(
                f"{self.out} holds the results of {held['experiment']!r} ({held['study_file']}), which this study "
                "would replace. Give another folder with --out, or remove that one."
            )

    @property
    def published(self) -> Path:
        """The folder of the published set. An unpacked bundle has no links, and is that folder itself."""
        is_bundle = (self.out / MANIFESTS).is_dir() and not self.current.exists()
        return self.out if is_bundle else self.current.resolve()

    def is_our_link(self, name: str) -> bool:
        """Whether this name in the output folder leads into the current set."""
        return (self.out / name).is_symlink() and (self.out / name).readlink() == link_target(name)

    def shows(self, checksums: Mapping[str, str]) -> bool:
        """Whether the output folder has exactly these published files, through its links."""
        generation = self.current.resolve()
        return (
            self.current.is_symlink()
            and all(map(self.is_our_link, {name.partition("/")[0] for name in checksums}))
            and all(self.checksums.matches(f"{generation}/{name}", sha256) for name, sha256 in checksums.items())
        )

    def provenance(self, generation: Path | None = None) -> dict[str, Any] | None:
        """What was last published, if anything readable was. Results of a newer format are refused."""
        try:
            provenance = json.loads(((generation or self.published) / PROVENANCE).read_bytes())
        except FileNotFoundError, ValueError:
            return None
        if not isinstance(provenance, dict) or not isinstance(provenance.get("format_version"), int):
            return None
        if provenance["format_version"] > FORMAT_VERSION:
            raise BenchmarkError(
                f"{self.out} holds results of format {provenance['format_version']}, and this version reads up to "
                f"format {FORMAT_VERSION}. Upgrade benchmark-assets, or use another output folder."
            )
        return provenance if provenance.keys() >= _ESSENTIAL_KEYS else None

    def manifest(self, asset: str) -> Manifest | None:
        if asset not in self._manifests:
            try:
                self._manifests[asset] = Manifest.from_json((self.manifests / f"{asset}.json").read_bytes())
            except FileNotFoundError, ValidationError:
                return None
        return self._manifests[asset]

    def save(self, manifest: Manifest) -> None:
        write_atomically(self.manifests / f"{manifest.asset}.json", manifest.to_json())
        self._manifests[manifest.asset] = manifest

    def files(self, shards: Iterable[Shard]) -> dict[str, str]:
        """The checksums of the shards' files, by path."""
        return {f"{self.shards}/{s.folder}/{name}": sha256 for s in shards for name, sha256 in s.checksums.items()}

    def public_files(self, shards: Iterable[Shard]) -> dict[str, tuple[Path, str]]:
        """By path under the output folder: where each of the shards' published files is stored, and its checksum."""
        return {
            name.removeprefix(PUBLIC): (self.shards / shard.folder / name, sha256)
            for shard in shards
            for name, sha256 in shard.checksums.items()
            if name.startswith(PUBLIC)
        }

    def is_intact(self, shard: Shard) -> bool:
        return all(self.checksums.matches(path, sha256) for path, sha256 in self.files([shard]).items())

    def parts(self, shards: Iterable[Shard]) -> list[Path]:
        """The files with the shards' rows. They hold the rows of all shards of a batch."""
        names = dict.fromkeys((shard.folder, name) for shard in shards for name in shard.checksums)
        return [self.shards / folder / name for folder, name in names if table_of_part(name) is not None]

    def read(
        self, shards: Iterable[Shard], schema: pa.Schema, columns: Sequence[str] | None = None, /, **labels: str | None
    ) -> pa.Table:
        names = list(columns or schema.names)
        tables = list(self.read_parts(shards, names, False, **labels))
        return pa.concat_tables(tables) if tables else schema.empty_table().select(names)

    def read_parts(
        self, shards: Iterable[Shard], columns: Sequence[str], is_encoded: bool = False, /, **labels: str | None
    ) -> Iterator[pa.Table]:
        """The shards' rows that have these labels, a part at a time. `is_encoded` leaves text as dictionaries."""
        for sharing in by_folder(shards):
            for path in self.parts(sharing[:1]):
                yield read_part(path, sharing, columns, is_encoded, labels)
