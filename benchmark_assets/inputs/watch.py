"""A look at the inputs that is cheap enough for a sensor: it hashes nothing and downloads nothing."""

from pathlib import Path

from benchmark_assets.engine.code_version import package_version
from benchmark_assets.inputs.fingerprint import is_up_to_date, scan_all
from benchmark_assets.store.checksums import Checksums, signature_of
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import digest
from benchmark_assets.study.model import Study


class _Remembered(Checksums):
    """Takes a file that has been touched for a changed one."""

    def signed(self, path: Path | str) -> tuple[str, str]:
        signature = signature_of(path)
        known = self.known.get(str(path))
        return signature, known[1] if known and known[0] == signature else "unknown"


def pending_change(study: Study, store: Store) -> str | None:
    """A stamp of the settled inputs, or None if the published results were made from them."""
    store.checksums = _Remembered(store.checksums.file)
    files = scan_all(study, store, study.settle_seconds)
    if is_up_to_date(study, store, files):
        return None
    return digest(study, package_version(), [(file.name, file.signature) for file in files])
