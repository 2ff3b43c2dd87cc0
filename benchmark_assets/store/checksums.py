"""SHA-256 of files, remembered for as long as a name leads to the same file, with the same size and times."""

import hashlib
import json
import os
from pathlib import Path

from benchmark_assets.store.atomic import write_atomically


def sha256_of(path: Path | str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def signature_of(path: Path | str) -> str:
    """Changes whenever the content may have. The change time cannot be set back, and a link may lead elsewhere."""
    stat = os.stat(path)  # noqa: PTH116 (tens of thousands of calls a run)
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}:{stat.st_ino}"


class Checksums:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.has_changed = False
        try:
            self.known: dict[str, list[str]] = json.loads(file.read_bytes())
        except FileNotFoundError, ValueError:
            self.known = {}
        self._hashed: dict[str, str] = {}  # By signature, so that a file with several names is read once.

    def signed(self, path: Path | str) -> tuple[str, str]:
        """The file's signature before it was read, and its checksum."""
        signature = signature_of(path)
        known = self.known.get(str(path))
        if not known or known[0] != signature:
            self._hashed[signature] = self._hashed.get(signature) or sha256_of(path)
            self.remember(path, self._hashed[signature], signature)
        return signature, self.known[str(path)][1]

    def matches(self, path: Path | str, sha256: str) -> bool:
        try:
            return self.signed(path)[1] == sha256
        except OSError:
            return False

    def remember(self, path: Path | str, sha256: str, signature: str | None = None) -> None:
        self.known[str(path)] = [signature or signature_of(path), sha256]
        self.has_changed = True

    def save(self) -> None:
        if self.has_changed and self.file.parent.exists():
            present = {path: entry for path, entry in self.known.items() if os.path.lexists(path)}
            write_atomically(self.file, json.dumps(present).encode())
            self.has_changed = False
