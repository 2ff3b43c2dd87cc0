"""Unpacking a bundle, and reading all that a shared folder says, however it is stored."""

import stat
import zipfile

import duckdb
import pyarrow.parquet as pq

from benchmark_assets_tests.report.browsing import texts_of


def unpacked(file, folder):
    with zipfile.ZipFile(file) as archive:
        assert all(stat.S_ISREG(member.external_attr >> 16) for member in archive.infolist())
        archive.extractall(folder)
    return folder


def mentions(folder, *words):
    """The files whose name or content holds one of these words."""
    found = [path for path in folder.rglob("*") if any(word in text for text in _texts(path, folder) for word in words)]
    return [str(path.relative_to(folder)) for path in found]


def _texts(path, folder):
    yield str(path.relative_to(folder))
    if path.is_file():
        yield path.read_bytes().decode("latin-1")
    if path.name == "index.html":
        yield from texts_of(path.parent)
    elif path.suffix == ".parquet":
        yield str(pq.read_table(path).to_pydict())
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as db:
            yield from (str(db.table(name).fetchall()) for (name,) in db.sql("show tables").fetchall())
