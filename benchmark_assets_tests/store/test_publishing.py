"""One study to a folder, each file stored once, and edits that are noticed."""

import json
import os
import re
import threading
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
from typer.main import get_command

import benchmark_assets
from benchmark_assets.cli import app
from benchmark_assets.errors import BenchmarkError, UsageError
from benchmark_assets.inputs.watch import pending_change
from benchmark_assets.steps import STEPS
from benchmark_assets.store.checksums import Checksums, sha256_of
from benchmark_assets.store.folder import Store, store_of
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import Built
from benchmark_assets_tests.toy import Toy


def test_of_two_studies_started_at_once_the_second_is_refused(toy, tmp_path):
    other = Toy(tmp_path / "other")
    waiting, refusals = store_of(load_study(other.save(name="other")), toy.out), []

    def take_turn():
        with pytest.raises(UsageError, match="holds the results of 'toy'") as refusal, waiting.locked():
            pass
        refusals.append(refusal)

    with Store(toy.out).locked():
        (second := threading.Thread(target=take_turn)).start()
        toy.refresh()
    second.join()
    assert refusals


def test_a_link_pointed_at_a_file_of_the_same_size_and_times_is_noticed(tmp_path, monkeypatch):
    def stat_with_a_coarse_clock(path, stat=os.stat, **options):
        found = stat(path, **options)
        return SimpleNamespace(st_size=found.st_size, st_ino=found.st_ino, st_mtime_ns=0, st_ctime_ns=0)

    link, checksums = tmp_path / "link", Checksums(tmp_path / "checksums.json")
    for name in "ab":
        (tmp_path / name).write_text(name)
        link.unlink(missing_ok=True)
        link.symlink_to(name)
        with monkeypatch.context() as patch:
            patch.setattr(os, "stat", stat_with_a_coarse_clock)
            assert checksums.signed(link)[1] == sha256_of(tmp_path / name)


def test_published_files_are_stored_once_and_an_edit_reaches_no_later_result(toy):
    toy.save(settle_seconds=0)
    for seed in range(2):
        toy.hits(toy.random_hits(seed=seed))
        store = toy.refresh().run.store
    stored = {path.stat().st_ino for folder in (store.shards, store.manifests) for path in folder.rglob("*")}
    assert {path.stat().st_ino for path in store.published.rglob("*") if path.is_file()} <= stored

    before = toy.results()
    pq.write_table(before.slice(1), toy.out / "results.parquet")
    with pytest.raises(BenchmarkError, match="missing or damaged"):
        benchmark_assets.open(toy.out).table("results")
    with pytest.raises(BenchmarkError, match="missing or damaged"):
        Built(toy.file, toy.out).materialize("catalog", force=True)
    edited = store.published / "results.parquet"
    (toy.out / "provenance.json").write_text("{}")
    toy.refresh()
    assert toy.results() == before
    assert pq.read_table(edited) == before.slice(1)
    assert pending_change(load_study(toy.file), Store(toy.out)) is None

    assets = {asset["name"]: asset for asset in json.loads((toy.out / "provenance.json").read_text())["assets"]}
    assert assets["results"]["libraries"]["pyarrow"] == version("pyarrow")
    assert "pyopal" not in assets["fasta_files"]["libraries"]


def test_the_manual_lists_every_command_table_and_published_file():
    manual = (Path(__file__).parents[2] / "docs" / "outputs.md").read_text("utf-8")
    assets = [asset for step in STEPS for asset in step.assets]
    names = [*get_command(app).commands, *(name for asset in assets for name in (asset.name, asset.published_as))]
    assert [name for name in names if name and not re.search(f"`{name}[` ]", manual)] == []
