"""Writing a site into a folder that may hold other things too."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from benchmark_assets.errors import BenchmarkError, listed
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PRIVATE

# The checksums of the files that were written here. A file that differs from them is someone else's.
RECORD = ".benchmark-assets-report.json"
_RECORD_JSON = TypeAdapter(dict[str, list[str]])


def write_site(files: Mapping[str, bytes], folder: Path, record: str = RECORD) -> list[str]:
    """Replaces the site that an earlier call wrote, and leaves every other file alone.

    Returns the files of earlier sites that this one lacks, and that stay because they were edited.
    """
    if PRIVATE in folder.resolve().parts:
        raise BenchmarkError(f"{folder} belongs to a study's results, which `run` replaces. Use another folder.")
    recorded = _recorded(folder, record)
    ours = {name: checksums for name, checksums in recorded.items() if _is_unchanged(folder, name, checksums)}
    if foreign := [name for name in files if name not in ours and os.path.lexists(folder / name)]:
        raise _not_ours(folder, foreign)
    edited = {name: recorded[name] for name in sorted(recorded.keys() - ours.keys()) if os.path.lexists(folder / name)}
    written = edited | {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
    # Old and new together at first, so that a call that is stopped halfway can be repeated.
    both = {name: ours.get(name, []) + written.get(name, []) for name in ours | written}
    write_atomically(folder / record, _RECORD_JSON.dump_json(both))
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in ours.keys() - files.keys():
        (folder / name).unlink()
    write_atomically(folder / record, _RECORD_JSON.dump_json(written))
    return list(edited)


def _recorded(folder: Path, record: str) -> dict[str, list[str]]:
    try:
        return _RECORD_JSON.validate_json((folder / record).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        raise _not_ours(folder, [record]) from error


def _is_unchanged(folder: Path, name: str, checksums: list[str]) -> bool:
    path = folder / name
    is_inside = path.resolve().is_relative_to(folder.resolve())
    return is_inside and path.is_file() and not path.is_symlink() and sha256_of(path) in checksums


def _not_ours(folder: Path, names: list[str]) -> BenchmarkError:
    return BenchmarkError(
        f"{folder} already has {listed(names)}, which this command did not write, or which changed since. "
        "Nothing was written. Move that away, or use another folder."
    )
