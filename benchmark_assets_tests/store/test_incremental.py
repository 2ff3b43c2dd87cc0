"""What a refresh rebuilds, withdraws and refuses."""

import gzip
import json
import shutil

import duckdb
import pytest

from benchmark_assets.errors import BenchmarkError, InputError, UsageError
from benchmark_assets.inputs.fingerprint import is_up_to_date, scan_all
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import Built
from benchmark_assets_tests.toy import Toy, tsv

PER_SEARCH = ("hits", "raw_calls", "dedup_calls", "judged_calls", "curves", "scores")


def rebuilt(built):
    """The (asset, relative) of each shard that this run made."""
    return {
        (asset, shard.labels.get("relative"))
        for asset in built.run.graph.assets
        for shard in built.shards(asset)
        if shard.run_id == built.run.run_id
    }


def is_fresh(toy):
    study, store = load_study(toy.file), Store(toy.out)
    return is_up_to_date(study, store, scan_all(study, store))


@pytest.fixture
def toy(toy):
    toy.refresh()
    return toy


def test_only_what_an_input_touches_is_rebuilt(toy):
    assert is_fresh(toy)
    assert rebuilt(toy.refresh()) == set()

    toy.hits(toy.random_hits(seed=1))
    assert not is_fresh(toy)
    searches = {made for made in rebuilt(toy.refresh()) if made[0] in PER_SEARCH}
    assert searches == {(asset, "mouse") for asset in PER_SEARCH}

    toy.write("pfam.tsv", (toy.folder / "pfam.tsv").read_text().replace("M1\tPF00001", "M1\tPF00002"))
    searches = {made for made in rebuilt(toy.refresh()) if made[0] in PER_SEARCH}
    assert searches == {(asset, "mouse") for asset in PER_SEARCH}


def test_a_deleted_file_is_withdrawn_and_a_refused_one_too(toy):
    toy.hits(toy.random_hits(), "slow")
    (toy.folder / "hits/fast.yeast.tsv").unlink()
    toy.refresh()
    assert toy.searches() == {("fast", "mouse"), ("slow", "mouse")}

    (toy.folder / "hits/slow.mouse.tsv").unlink()
    toy.write("hits/slow.mouse.tsv.gz", gzip.compress(tsv(toy.random_hits()).encode())[:-20])
    built = toy.refresh()
    assert toy.searches() == {("fast", "mouse")}
    (refused,) = {row["reason"] for row in built.rows("coverage") if row["status"] == "refused"}
    assert refused.startswith("hits/slow.mouse.tsv.gz")


def test_a_vanished_folder_or_a_bad_reference_withdraws_nothing(toy):
    before = toy.results()
    (toy.folder / "hits").rename(toy.folder / "unmounted")
    with pytest.raises(UsageError, match="no file at 'hits/"):
        toy.refresh()
    (toy.folder / "unmounted").rename(toy.folder / "hits")
    toy.write("mouse.fasta", "not a FASTA file\n")
    with pytest.raises(InputError, match=r"mouse\.fasta"):
        toy.refresh()
    assert toy.results() == before


def test_one_vanished_folder_of_several_withdraws_nothing(toy):
    for relative in ("mouse", "yeast"):
        toy.write(f"by/{relative}/hits.tsv", tsv(toy.random_hits(relative)))
    toy.save(searches=[toy.study["searches"][0] | {"path": "by/{relative}/hits.tsv"}])
    toy.refresh()
    shutil.rmtree(toy.folder / "by/yeast")
    with pytest.raises(BenchmarkError, match="has vanished"):
        toy.refresh()
    assert toy.searches() == {("default", "mouse"), ("default", "yeast")}


def test_single_assets_never_publish_old_beside_new(toy):
    before = toy.results(), (toy.out / "provenance.json").read_text()
    toy.hits(toy.random_hits(seed=1))
    built = Built(toy.file, toy.out)
    for asset in ("search_files", "hits", "results"):
        built.materialize(asset)
    for asset in ("catalog", "report", "provenance"):
        with pytest.raises(BenchmarkError, match="raw_calls is stale: hits has changed"):
            built.materialize(asset)

    toy.hits(toy.random_hits("yeast", seed=1), relative="yeast")
    built.materialize("search_files")
    assert [shard.status for shard in built.materialize("hits", only=["mouse"]).shards] == ["done", "pending"]
    with pytest.raises(BenchmarkError, match="hits is incomplete"):
        built.materialize("provenance")
    assert (toy.results(), (toy.out / "provenance.json").read_text()) == before


def test_a_shard_of_other_code_is_rebuilt(toy):
    built = Built(toy.file, toy.out, run_id="upgraded")
    built.run.graph.code_versions["rankings"] = "newer"
    with pytest.raises(BenchmarkError, match="rankings is stale: its code has changed"):
        built.materialize("provenance")
    for asset in (asset for step in built.run.graph for asset in step.assets):
        built.materialize(asset.name)
    assert {asset for asset, _ in rebuilt(built)} & {*PER_SEARCH, "rankings"} == {"rankings"}


def test_a_newer_format_is_refused(toy):
    provenance = toy.out / "provenance.json"
    provenance.write_text(json.dumps(json.loads(provenance.read_text()) | {"format_version": 3}))
    with pytest.raises(BenchmarkError, match=r"format 3.*Upgrade"):
        toy.refresh()


@pytest.mark.parametrize("keeps_links", [True, False])
def test_a_moved_folder_refreshes_without_scoring_again(toy, tmp_path, keeps_links):
    before, moved = toy.results(), Toy(tmp_path / "moved")
    shutil.copytree(toy.out, moved.out, symlinks=keeps_links)
    shutil.rmtree(toy.folder)
    assert moved.results() == before

    assert {asset for asset, _ in rebuilt(moved.refresh())} <= {"catalog", "report", "provenance"}

    assert moved.results() == before
    with duckdb.connect(moved.out / "benchmark.duckdb", read_only=True) as db:
        assert db.sql("select count(*) from hits").fetchall() == [(48,)]
