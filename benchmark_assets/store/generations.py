"""Replacing the published files as one set: a new generation folder, then one link."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.atomic import link_atomically
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import MANIFESTS, PRIVATE, PROVENANCE, PUBLIC, Store
from benchmark_assets.store.records import Manifest, Shard

_SHARD_FOLDER = re.compile(r"[0-9a-f]{24}-[0-9a-f]{8}")


def public_files(store: Store, shards: Iterable[Shard]) -> dict[str, tuple[Path, str]]:
    """By path under the output folder: where each file is stored, and its checksum."""
    return {
        name.removeprefix(PUBLIC): (store.shards / shard.folder / name, sha256)
        for shard in shards
        for name, sha256 in shard.checksums.items()
        if name.startswith(PUBLIC)
    }


def publish(store: Store, manifests: Sequence[Manifest]) -> None:
    files = public_files(store, (shard for manifest in manifests for shard in manifest.shards))
    checksums = {name: sha256 for name, (_, sha256) in files.items()}
    names = {name.partition("/")[0] for name in files}
    _reclaim_copies(store)
    for name in names:
        if os.path.lexists(store.out / name) and not _is_our_link(store.out / name):
            raise BenchmarkError(
                f"{store.out / name} was not written by benchmark-assets, so it is left alone and nothing is "
                "published. Move it, or use another output folder."
            )
    # A link dangles, and so shows nothing, until `current` has its file.
    for name in names:
        if not os.path.lexists(store.out / name):
            (store.out / name).symlink_to(_link_target(name))
    if not (is_published(store, checksums) and _manifests_of(store.current)):
        generation = _write_generation(store, files, manifests)
        if store.current.exists():
            link_atomically(store.previous, store.current.readlink())
        link_atomically(store.current, generation.relative_to(store.root))
    _clean_up(store, manifests)


def is_published(store: Store, checksums: Mapping[str, str]) -> bool:
    """Whether the output folder shows exactly these files."""
    return store.current.is_symlink() and all(
        _is_our_link(store.out / name.partition("/")[0])
        and store.checksums.matches((store.out / name).resolve(), sha256)
        for name, sha256 in checksums.items()
    )


def _link_target(name: str) -> Path:
    return Path(PRIVATE, "current", name)


def _is_our_link(path: Path) -> bool:
    return path.is_symlink() and path.readlink() == _link_target(path.name)


def _write_generation(store: Store, files: Mapping[str, tuple[Path, str]], manifests: Sequence[Manifest]) -> Path:
    draft = Path(tempfile.mkdtemp(dir=store.scratch)) / "generation"
    (draft / MANIFESTS).mkdir(parents=True)
    for name, (stored, sha256) in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stored, draft / name)
        if sha256_of(draft / name) != sha256:
            raise BenchmarkError(f"The stored copy of {name} is damaged. Materialize all assets to rebuild it.")
    for manifest in manifests:
        shutil.copyfile(store.manifests / f"{manifest.asset}.json", draft / MANIFESTS / f"{manifest.asset}.json")
    store.generations.mkdir(exist_ok=True)
    generation = draft.rename(store.generations / str(time.time_ns()))
    for name, (_, sha256) in files.items():
        store.checksums.remember(generation / name, sha256)
    return generation


def _reclaim_copies(store: Store) -> None:
    """A folder copied without its links holds our own files in their place, which may then be replaced."""
    if store.current.is_dir() and not store.current.is_symlink():
        _remove_published(store, store.out)
        for link in (store.previous, store.current):
            if link.is_dir():
                link_atomically(link, link.rename(store.generations / str(time.time_ns())).relative_to(store.root))


def _clean_up(store: Store, manifests: Sequence[Manifest]) -> None:
    for path in store.out.iterdir():
        if _is_our_link(path) and not path.exists():
            path.unlink()
    kept = {store.current.resolve(), store.previous.resolve()}
    for generation in set(store.generations.iterdir()) - kept:
        shutil.rmtree(generation / MANIFESTS, ignore_errors=True)
        _remove_published(store, generation)
        with suppress(OSError):
            generation.rmdir()
    used = {shard.folder for manifest in [*manifests, *_manifests_of(store.previous)] for shard in manifest.shards}
    for asset in store.shards.iterdir():
        for name in os.listdir(asset) if asset.is_dir() else ():  # noqa: PTH208 (tens of thousands of names)
            if _SHARD_FOLDER.fullmatch(name) and f"{asset.name}/{name}" not in used:
                shutil.rmtree(asset / name)


def _manifests_of(generation: Path) -> list[Manifest]:
    try:
        return [Manifest.from_json(path.read_bytes()) for path in (generation / MANIFESTS).iterdir()]
    except (OSError, ValueError):
        return []


def _remove_published(store: Store, folder: Path) -> None:
    """Deletes the files that the folder's provenance lists. What someone has added or edited there stays."""
    provenance = store.provenance(folder)
    for output in provenance["outputs"] if provenance else ():
        path = folder / output["path"]
        if path.resolve().is_relative_to(folder) and store.checksums.matches(path, output["sha256"]):
            path.unlink()
            with suppress(OSError):
                for parent in Path(output["path"]).parents[:-1]:
                    (folder / parent).rmdir()
    if provenance:
        (folder / PROVENANCE).unlink()
