"""Replacing a file or a link in one step, and giving a file a second name."""

import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(path)
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def link_atomically(path: Path, target: Path) -> None:
    draft = _draft(path)
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    draft.replace(path)


def share(source: Path, target: Path) -> None:
    """The same file under another name: a hard link, or a copy on a file system that has none."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def _draft(path: Path) -> Path:
    # One fixed name, so that what a killed run left is reused and does not pile up.
    return path.with_name(f".{path.name}.benchmark-assets-draft")
