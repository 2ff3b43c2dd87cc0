"""Replacing the published files as one set: a new generation folder, then one link.

A generation's files are hard links to the shards' own, so nothing is stored twice. An edit to one damages its shard,
which is then refused by its checksum, and rebuilt by the next run.
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.atomic import link_atomically, share
from benchmark_assets.store.folder import MANIFESTS, PROVENANCE, Store, link_target
from benchmark_assets.store.records import Manifest

_SHARD_FOLDER = re.compile(r"[0-9a-f]{24}-[0-9a-f]{8}")


class _Placed(BaseModel, defer_build=True):
    folder: str = ""


class _Outline(BaseModel, defer_build=True):
    """As much of a manifest as the clean-up needs, which is far quicker to read than the whole."""

    shards: list[_Placed]


def publish(store: Store, manifests: Sequence[Manifest]) -> None:
    shards = [shard for manifest in manifests for shard in manifest.shards]
    files = store.public_files(shards)
    checksums = {name: sha256 for name, (_, sha256) in files.items()}
    names = {name.partition("/")[0] for name in files}
    _reclaim_copies(store)
    for name in names:
        if os.path.lexists(store.out / name) and not store.is_our_link(name):
            raise BenchmarkError(
                f"{store.out / name} was not written by benchmark-assets, so it is left alone and nothing is "
                "published. Move it, or use another output folder."
            )
    # A link dangles, and so shows nothing, until `current` has its file.
    for name in names:
        if not os.path.lexists(store.out / name):
            (store.out / name).symlink_to(link_target(name))
    if not (store.shows(checksums) and _shard_folders_of(store.current)):
        generation = _write_generation(store, files, manifests)
        if store.current.exists():
            link_atomically(store.previous, store.current.readlink())
        link_atomically(store.current, generation.relative_to(store.root))
    _clean_up(store, {shard.folder for shard in shards})
    # A file's change time moves with each name that it gains or loses, which the sensor would take for an edit.
    store.shows(checksums)
    for path, sha256 in store.files(shards).items():
        store.checksums.matches(path, sha256)


def _write_generation(store: Store, files: Mapping[str, tuple[Path, str]], manifests: Sequence[Manifest]) -> Path:
    draft = Path(tempfile.mkdtemp(dir=store.scratch)) / "generation"
    for name, (stored, sha256) in files.items():
        if not store.checksums.matches(stored, sha256):
            raise BenchmarkError(f"The stored {name} is damaged or was edited. Materialize all assets to rebuild it.")
        share(stored, draft / name)
    for manifest in manifests:
        share(store.manifests / f"{manifest.asset}.json", draft / MANIFESTS / f"{manifest.asset}.json")
    store.generations.mkdir(exist_ok=True)
    return draft.rename(store.generations / str(time.time_ns()))


def _reclaim_copies(store: Store) -> None:
    """A bundle, or a folder copied without its links, has our own files in their place, which may be replaced."""
    if store.published == store.out:
        _remove_generation(store, store.out)
    elif store.current.is_dir() and not store.current.is_symlink():
        _remove_published(store, store.out)
        for link in (store.previous, store.current):
            if link.is_dir():
                link_atomically(link, link.rename(store.generations / str(time.time_ns())).relative_to(store.root))


def _clean_up(store: Store, current_folders: set[str]) -> None:
    for path in store.out.iterdir():
        if store.is_our_link(path.name) and not path.exists():
            path.unlink()
    kept = {store.current.resolve(), store.previous.resolve()}
    for generation in set(store.generations.iterdir()) - kept:
        _remove_generation(store, generation)
        with suppress(OSError):
            generation.rmdir()
    used = current_folders | _shard_folders_of(store.previous)
    for step in store.shards.iterdir():
        for name in os.listdir(step) if step.is_dir() else ():  # noqa: PTH208 (tens of thousands of names)
            if _SHARD_FOLDER.fullmatch(name) and f"{step.name}/{name}" not in used:
                shutil.rmtree(step / name)


def _shard_folders_of(generation: Path) -> set[str]:
    """None at all, if a manifest cannot be read."""
    try:
        outlines = [_Outline.model_validate_json(path.read_bytes()) for path in (generation / MANIFESTS).iterdir()]
    except OSError, ValueError:
        return set()
    return {shard.folder for outline in outlines for shard in outline.shards}


def _remove_generation(store: Store, folder: Path) -> None:
    _remove_published(store, folder)
    shutil.rmtree(folder / MANIFESTS, ignore_errors=True)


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
