"""A study with a private name wherever one can be, shared in every way."""

import getpass
import json
import re
import shutil
import socket
import sys
from types import SimpleNamespace

import duckdb
import pyarrow.parquet as pq
import pytest

import benchmark_assets
from benchmark_assets.bundle.places import Places
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import build
from benchmark_assets_tests.bundle.sharing import mentions, unpacked
from benchmark_assets_tests.loopback import serving
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy, tsv
from benchmark_assets_tests.tracks.clusters.helpers import PREDICTIONS, TRUTH, command, write

SECRET = "Zq7secret"
TRACE = [
    ("task_id", "hash", "name", "status", "cpus", "realtime"),
    (1, "ab/cdef01", f"search (/scratch/{SECRET}/mouse.fa)", "COMPLETED", 2, "1h"),
]


@pytest.fixture(scope="module")
def shared_study(tmp_path_factory):
    """Its folder is deleted once it has been shared."""
    base = tmp_path_factory.mktemp("sharing")
    toy = Toy(base / f"ann's {SECRET}" / "study")
    out, outside = toy.folder.parent / f"out {SECRET}", toy.folder.parent / f"data {SECRET}"
    for relative in ("mouse", "yeast"):
        write(outside / "runs" / "slow" / f"{relative}.tsv").write_text(tsv(toy.random_hits(relative, seed=1)))
    write(outside / "runs/cut/mouse.tsv", "Q0 M0 1 100 1 100 50", "Q1 M1")
    (outside / "trace.txt").write_text(tsv(TRACE))
    script = write(outside / "tool.py")
    script.write_text("print('Q0', 'M0', 11, 110, 11, 110, 50, sep='\\t')")
    write(outside / "known.tsv", TRUTH, "k1 A 0 1000 PKS", "k2 B 0 1000 PKS")
    for number, contig in enumerate("AB"):
        write(outside / f"{SECRET}{number}" / "calls.tsv", PREDICTIONS, f"p{contig} {contig} 0 900 1")
    layout = {"format": "blast", "columns": HIT_COLUMNS}
    own = {"run": [sys.executable, str(script)], "settings": {"one": [f"-t/home/{SECRET}"]}, "relative": "mouse"}
    with pytest.MonkeyPatch.context() as patch, serving(patch) as server:
        patch.setattr(getpass, "getuser", lambda: f"user_{SECRET}")
        patch.setattr(socket, "gethostname", lambda: f"host_{SECRET}")
        url = server.offer(f"/{SECRET}/yeast.fasta?key={SECRET}", (toy.folder / "yeast.fasta").read_text())
        toy.study["relatives"]["yeast"]["proteome"] = {"url": url}
        toy.save(
            searches=[
                *toy.study["searches"],
                {"tool": "theirs", "path": f"../{outside.name}/runs/{{setting}}/{{relative}}.tsv", **layout},
                {"tool": "own", **own, **layout},
            ],
            compute={
                "traces": str(outside / "trace.txt"),
                "tasks": [{"match": "search", "tool": "mine", "stage": "build"}],
            },
            clusters={
                "truth": {"path": str(outside / "known.tsv"), "format": "table"},
                "predictions": [{"tool": "finder", "path": f"../{outside.name}/*/calls.tsv"}],
            },
        )
        build(toy.file, out)
    results = pq.read_table(out / "results.parquet")
    assert {"provenance.json", "clusters/inferred/finder.benchmark.json"} <= {
        *mentions(out / ".benchmark-assets/current", SECRET)
    }
    command("report", out, "--to", base / "site")
    command("export", out, "--to", base / "export")
    shutil.copytree(out / "report", base / "own_site")
    command("bundle", out, "--to", base / "bare.zip")
    said = command("bundle", out, "--to", base / "full.zip", "--with-inputs")
    script.write_text("edited")
    with pytest.raises(BenchmarkError, match=r"have changed .*tool\.py"):
        command("bundle", out, "--to", base / "late.zip", "--with-inputs")
    with pytest.raises(BenchmarkError, match="is not a bundle, so it is left alone"):
        command("bundle", out, "--to", toy.file)
    shutil.rmtree(toy.folder.parent)
    return SimpleNamespace(base=base, results=results, said=said)


def test_nothing_that_is_shared_names_a_private_folder_user_or_host(shared_study, tmp_path):
    base = shared_study.base
    assert sorted(path.name for path in base.iterdir()) == ["bare.zip", "export", "full.zip", "own_site", "site"]
    bundles = [unpacked(base / name, tmp_path / name) for name in ("bare.zip", "full.zip")]
    for folder in (base / "site", base / "export", base / "own_site", *bundles):
        # A folder's number depends on where Python, which the study runs, is installed.
        named = [re.sub(r"\d+", "N", name) for name in mentions(folder, SECRET, str(base), sys.prefix, "127.0.0.1")]
        assert named == (["inputs/elsewhere/N/trace.txt"] if folder.name == "full.zip" else [])
    assert "copied unchanged" in shared_study.said


def test_a_bundle_works_anywhere_without_its_inputs(shared_study, tmp_path, monkeypatch):
    out = unpacked(shared_study.base / "bare.zip", tmp_path / "a colleague's [folder]")
    monkeypatch.chdir(tmp_path)
    results = benchmark_assets.open(out)
    assert pq.read_table(out / "results.parquet") == shared_study.results
    with duckdb.connect(shutil.copy(out / "benchmark.duckdb", tmp_path), read_only=True) as db:
        for name in set(results.tables) - {"catalog", "report", "provenance"}:
            assert len(db.table(name)) == len(results.table(name))
        assert not db.sql("from duckdb_columns() where not internal and comment is null").fetchall()
    assert results.explain("theirs", "fmax", setting="slow", relative="yeast").matches
    assert results.explain("finder", "detection.recall").matches
    assert results.explain("own", "core_hours").matches
    assert sorted(results.cluster_predictions.file) == sorted(results.prediction_files.file.unique())

    unseen = command("verify", out)
    assert "could not be seen" in unseen and "\n  hits/fast.mouse.tsv\n" in unseen
    write(out / "inputs/study/mouse.fasta", ">another")
    (out / "provenance.json").write_text((out / "provenance.json").read_text() + " ")
    with pytest.raises(BenchmarkError, match=r"(?s)^2 of .*mouse\.fasta has changed.*provenance\.json has changed"):
        command("verify", out)


def test_with_its_inputs_a_bundle_is_reproduced(shared_study, tmp_path):
    out = unpacked(shared_study.base / "full.zip", tmp_path / "bundle")
    assert "(1):" in command("verify", out), "only Python itself is left out"
    again = build(out / "inputs/study/study.yaml", out / "inputs/study/results").run.store.out
    assert pq.read_table(again / "results.parquet") == shared_study.results
    assert not {key for key in json.loads(command("diff", out, again, "--json")) if key.startswith(("results", "clu"))}

    (out / "inputs/study/queries.fasta").unlink()
    with pytest.raises(BenchmarkError, match=r"queries\.fasta cannot be read"):
        command("verify", out)


@pytest.mark.parametrize(
    "path",
    [
        "../a/*/{setting}/**/{relative}.tsv",
        "../**/{setting}/deep/{relative}.tsv",
        "~/a/b/{setting}/deep/{relative}.*",
        ["../a/b/{setting}/deep/{relative}.tsv", "../a/b/{setting}/*/{relative}.tsv"],
    ],
)
def test_outside_patterns_find_the_same_searches_in_their_numbered_folders(tmp_path, monkeypatch, path):
    def found(file):
        built = build(file, file.parent / "results", "search_files")
        files = [file for shard in built.shards("search_files") for file in shard.inputs]
        return Snapshot(built.run.store, load_study(file), ["search_files"], built.run.store.manifests), files

    monkeypatch.setenv("HOME", str(tmp_path))
    toy, moved = Toy(tmp_path / "study"), Toy(tmp_path / "bundle" / "study")
    for setting in ("fast", "slow"):
        toy.write(f"../a/b/{setting}/deep/mouse.tsv", setting)
    snapshot, files = found(toy.save(searches=[toy.study["searches"][0] | {"path": path}]))
    places = Places(snapshot)
    for file in files:
        assert places.of(file.name) == f"../elsewhere/1/{file.labels['setting']}/deep/mouse.tsv"
        moved.write(places.of(file.name), file.path.read_text())
    _, again = found(moved.save(searches=places.study(keeps_addresses=False)["searches"]))
    assert [(file.sha256, file.labels) for file in again] == [(file.sha256, file.labels) for file in files] != []
