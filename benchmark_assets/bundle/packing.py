"""Making a bundle: an output folder without links or private names, drafted beside the zip file and then packed."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from benchmark_assets.bundle.inputs import STUDY_FILE, Inputs
from benchmark_assets.bundle.places import Places
from benchmark_assets.bundle.readme import readme
from benchmark_assets.bundle.shards import ShardCopier
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inspection.verify import BundledProvenance
from benchmark_assets.publishing import catalog
from benchmark_assets.publishing.provenance import as_json, write_table
from benchmark_assets.publishing.tables import Catalog, Provenance, Report
from benchmark_assets.report import steps as report
from benchmark_assets.report.site import site_files
from benchmark_assets.steps import STEPS
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import MANIFESTS, PROVENANCE, Store
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Study

# A zip file's comment, by which a later call knows that it may replace the file.
MARK = b"A bundle of benchmark-assets"
_LISTINGS = [table.table_name() for table in (Catalog, Report, Provenance)]
_COMPRESSED = (".gz", ".bz2", ".zst", ".zip", ".tgz", ".parquet")


def write_bundle(source: Snapshot, file: Path, with_inputs: bool) -> None:
    """The file appears whole or not at all."""
    if os.path.lexists(file) and not _is_bundle(file):
        raise BenchmarkError(f"{file} exists and is not a bundle, so it is left alone. Move it, or name another file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bundle-", dir=file.parent) as scratch:
        draft = Store(Path(scratch, "draft"))
        try:
            _draft(source, draft, with_inputs)
        except (duckdb.IOException, duckdb.TransactionException, duckdb.OutOfMemoryException) as error:
            raise BenchmarkError(
                f"Could not write the bundle's catalog: {error}. Check the free space in {file.parent}."
            ) from error
        _pack(draft.out, Path(scratch, "zip")).replace(file)


def _draft(source: Snapshot, draft: Store, with_inputs: bool) -> None:
    places = Places(source)
    inputs = Inputs(source, places, draft.out)
    if with_inputs:
        inputs.include()
    copier = ShardCopier(source, draft, places.privacy, inputs.paths)
    tables = [asset for asset in source.assets if asset not in _LISTINGS]
    for asset in tables:
        copier.copy(asset)

    study = places.study(keeps_addresses=True)
    copy = Snapshot(draft, Study.model_validate(study), source.assets, draft.out / MANIFESTS)
    made = [*_write_tables(source, copy), _write_catalog(copy, tables, copier), *_write_report(copy, copier)]
    checksums = copier.published | {name: sha256_of(draft.out / name) for name in made}
    outputs = [{"path": name, "sha256": sha256} for name, sha256 in sorted(checksums.items())]

    original = source.provenance
    provenance: dict[str, Any] = original | {
        "bundle": {"has_inputs": with_inputs},
        "study_file": STUDY_FILE,
        "study": study,
        "inputs": inputs.records(with_inputs),
        "outputs": outputs,
        "assets": [asset | _versions(copy, asset["name"]) for asset in original["assets"]],
        **places.privacy.within({key: original[key] for key in ("refused", "warnings")}),
    }
    write_atomically(draft.out / PROVENANCE, as_json(provenance))
    own = BundledProvenance(sha256=sha256_of(draft.out / PROVENANCE))
    copier.replace_listing(Provenance.table_name(), Provenance.from_rows(outputs), own)
    text = readme(original["experiment"], original["packages"]["benchmark-assets"], original["written_at"], with_inputs)
    write_atomically(draft.out / "README.md", text.encode())


def _write_tables(source: Snapshot, copy: Snapshot) -> Iterator[str]:
    published = {output["path"] for output in source.provenance["outputs"]}
    for asset in copy.assets:
        if (name := f"{asset}.parquet") in published:
            write_table(copy, asset, copy.store.out / name)
            yield name


def _write_catalog(copy: Snapshot, tables: list[str], copier: ShardCopier) -> str:
    """Every table is stored in it, since a view would need the path at which the bundle is unpacked."""
    known = {asset.name: catalog.Entry.of(asset) for step in STEPS for asset in step.assets}
    entries = {name: known.get(name, catalog.Entry(comments={})) for name in tables}
    rows = catalog.write_catalog(copy.store.out / catalog.FILE, copy, entries, os.cpu_count() or 1)
    copier.replace_listing(Catalog.table_name(), rows)
    return catalog.FILE


def _write_report(copy: Snapshot, copier: ShardCopier) -> list[str]:
    """It is made anew, since an earlier version's report may name folders."""
    files = {f"{report.FOLDER}/{name}": content for name, content in site_files([copy], is_in_out=True).items()}
    for name, content in files.items():
        write_atomically(copy.store.out / name, content)
    rows = [{"path": name, "size_bytes": len(content)} for name, content in files.items()]
    copier.replace_listing(Report.table_name(), Report.from_rows(rows))
    return list(files)


def _versions(copy: Snapshot, asset: str) -> dict[str, Any]:
    manifest = copy.manifest(asset)
    return {"data_version": manifest.version, "rows": manifest.rows}


def _pack(folder: Path, file: Path) -> Path:
    """A link is packed as the file that it leads to."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.comment = MARK
        for path in sorted(path for path in folder.rglob("*") if not path.is_dir()):
            archive.write(path, path.relative_to(folder), zipfile.ZIP_STORED if path.suffix in _COMPRESSED else None)
    return file


def _is_bundle(file: Path) -> bool:
    if not (file.is_file() and zipfile.is_zipfile(file)):
        return False
    with zipfile.ZipFile(file) as archive:
        return archive.comment == MARK
