import json
import shutil

import pytest

from benchmark_assets.inspection.diff import diff
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.commands import command


def test_verify_names_each_changed_file(toy):
    built = toy.refresh()
    assert "match their checksums" in command("verify", toy.out).stdout

    toy.hits(toy.random_hits(seed=1))
    (toy.folder / "yeast.fasta").unlink()
    (toy.out / "rankings.parquet").write_bytes(b"edited")
    built.run.store.parts(built.shards("scores"))[0].write_bytes(b"rotten")

    message = command("verify", toy.out, status=1).stderr
    assert "4 of " in message
    for problem in ("fast.mouse.tsv has changed", "yeast.fasta cannot be read", "rankings.parquet has", "The shard"):
        assert problem in message


def test_diff_shows_what_moved_and_why(toy, tmp_path):
    toy.refresh()
    before, old = shutil.copytree(toy.out, tmp_path / "before", symlinks=True), toy.results().to_pandas()
    assert "No number, input or setting differs" in command("diff", before, toy.out).stdout

    toy.hits(toy.random_hits(seed=1))
    toy.hits(toy.random_hits(), "slow")
    toy.save(bootstrap={"seed": 3})
    toy.refresh()

    found = json.loads(command("diff", before, toy.out, "--json").stdout)
    assert [row["file"] for row in found["inputs"]] == ["hits/fast.mouse.tsv", "hits/slow.mouse.tsv"]
    assert found["settings"] == [{"setting": "bootstrap.seed", "a": 0, "b": 3}]
    assert {(row["setting"], row["relative"]) for row in found["results_moved"]} == {("fast", "mouse")}
    assert {row["setting"] for row in found["results_only_in_b"]} == {"slow"}
    first = found["results_moved"][0]
    keys = ["setting", "relative", "dedup_or_raw", "stratum_axis", "stratum_bin", "metric"]
    assert old.set_index(keys).value[tuple(first[key] for key in keys)] == pytest.approx(first["a"])


def test_a_folder_without_results_is_wrong_usage(tmp_path):
    assert "Give the --out folder of a finished run" in command("verify", tmp_path, status=2).stderr


def test_no_published_table_differs_from_itself(demo):
    assert diff(Snapshot.published(demo.out), Snapshot.published(demo.out)) == []
