"""Replacing a file or a link in one step."""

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


def _draft(path: Path) -> Path:
    # One fixed name, so that what a killed run left is reused and does not pile up.
    return path.with_name(f".{path.name}.benchmark-assets-draft")
