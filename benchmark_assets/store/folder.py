"""The layout of an output folder."""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from benchmark_assets.errors import BenchmarkError, UsageError
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import Checksums
from benchmark_assets.store.records import Manifest, Shard
from benchmark_assets.study.model import Study

FORMAT_VERSION = 1
PRIVATE = ".benchmark-assets"
PROVENANCE = "provenance.json"
MANIFESTS = ".manifests"
PUBLIC = "public/"
MANIFEST_JSON = TypeAdapter(Manifest)

log = logging.getLogger(__name__)


def store_of(study: Study, out: Path | str | None) -> "Store":
    """Refuses a folder that holds another study's results. A study that was moved, or renamed, is still the same."""
    store = Store(Path(out) if out else study.file.parent / "results")
    held = store.provenance()
    if held and held["experiment"] != study.name and held["study_file"] != str(study.file):
        raise UsageError(
            f"{store.out} holds the results of {held['experiment']!r} ({held['study_file']}), which this study would "
            "replace. Give another folder with --out, or remove that one."
        )
    return store


def part_name(part: int) -> str:
    return f"part-{part:04d}.parquet"


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out.resolve()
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

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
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
                self.provenance()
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

    def provenance(self, generation: Path | None = None) -> dict[str, Any] | None:
        """What was last published, if anything readable was. Results of a newer format are refused."""
        try:
            provenance: dict[str, Any] = json.loads(((generation or self.current) / PROVENANCE).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        if provenance["format_version"] > FORMAT_VERSION:
            raise BenchmarkError(
                f"{self.out} holds results of format {provenance['format_version']}, and this version reads up to "
                f"format {FORMAT_VERSION}. Upgrade benchmark-assets, or use another output folder."
            )
        return provenance

    def manifest(self, asset: str) -> Manifest | None:
        if asset not in self._manifests:
            try:
                self._manifests[asset] = MANIFEST_JSON.validate_json((self.manifests / f"{asset}.json").read_bytes())
            except (FileNotFoundError, ValidationError):
                return None
        return self._manifests[asset]

    def save(self, manifest: Manifest) -> None:
        write_atomically(self.manifests / f"{manifest.asset}.json", MANIFEST_JSON.dump_json(manifest))
        self._manifests[manifest.asset] = manifest

    def is_intact(self, shard: Shard) -> bool:
        folder = f"{self.shards}/{shard.folder}"
        return all(self.checksums.matches(f"{folder}/{name}", sha256) for name, sha256 in shard.checksums.items())

    def parts(self, shards: Iterable[Shard], part: int | None = None) -> list[Path]:
        prefix = "part-" if part is None else part_name(part)
        return [
            self.shards / shard.folder / name for shard in shards for name in shard.checksums if name.startswith(prefix)
        ]

    def read(
        self, shards: Iterable[Shard], schema: pa.Schema, columns: Sequence[str] | None = None, part: int | None = None
    ) -> pa.Table:
        names = list(columns or schema.names)
        tables = list(self.read_parts(shards, names, part))
        return pa.concat_tables(tables) if tables else schema.empty_table().select(names)

    def read_parts(
        self, shards: Iterable[Shard], columns: Sequence[str], part: int | None = None, is_encoded: bool = False
    ) -> Iterator[pa.Table]:
        """`is_encoded` leaves text as the dictionaries that it is stored as."""
        for path in self.parts(shards, part):
            with pq.ParquetFile(path, read_dictionary=columns if is_encoded else None) as file:
                yield file.read(list(columns), use_threads=False)
