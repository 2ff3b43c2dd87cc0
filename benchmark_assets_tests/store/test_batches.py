"""The small searches of a sweep are scored in batches, which share files."""

import duckdb
import pytest

import benchmark_assets
from benchmark_assets.tracks.proteins.calls import searches
from benchmark_assets.tracks.proteins.diagnosis import step as diagnosis
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy, tsv

SETTINGS = [f"s{n}" for n in range(12)]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("sweep"), n_proteins=35)
    for seed, setting in enumerate(SETTINGS):
        toy.hits(toy.random_hits(seed=seed), setting)
    toy.write("hits/broken.mouse.tsv", (toy.folder / "hits/s0.mouse.tsv").read_text() + "Q0\tM0\t9\n")
    # With a rival, rankings have intervals. With a second relative, a batch of diagnoses spans both.
    for relative in ("mouse", "yeast"):
        toy.write(f"rival/{relative}.tsv", tsv(toy.random_hits(relative, seed=50)))
    mine = toy.study["searches"][0]
    toy.save(searches=[mine, mine | {"tool": "rival", "path": "rival/{relative}.tsv"}])
    return toy, toy.refresh()


def test_a_batch_gives_what_its_searches_give_alone(sweep, tmp_path, monkeypatch):
    toy, batched = sweep
    monkeypatch.setattr(searches, "MIN_SETTINGS_TO_BATCH", 100)
    monkeypatch.setattr(diagnosis, "MAX_BATCHED_CALLS", 0)
    alone = build(toy.file, tmp_path, "results", "coverage", "outcomes")
    assert len({shard.folder for shard in batched.shards("hits")}) == 5 < len({s.folder for s in alone.shards("hits")})
    assert len({s.folder for s in batched.shards("outcomes") if s.labels["tool"] == "mine"}) == 1
    for asset in ("results", "coverage", "rankings"):
        assert batched.rows(asset) == alone.rows(asset)
    assert any(row["gap_ci_low"] for row in batched.rows("rankings"))
    for asset in ("outcomes", "annotation_outcomes", "fmax_resamples"):
        assert sorted(map(str, batched.rows(asset))) == sorted(map(str, alone.rows(asset)))
    for asset in ("hits", "projected_calls", "scores"):
        together, apart = ({(*s.labels.values(), s.status, s.rows) for s in b.shards(asset)} for b in (batched, alone))
        assert together == apart


def test_a_reader_gets_only_the_rows_of_its_search(sweep):
    results = benchmark_assets.open(sweep[0].out)
    assert set(results.table("hits", setting="s3").file) == {"hits/s3.mouse.tsv"}
    explanation = results.explain("mine", "fmax", setting="s3", relative="mouse", calls="projected")
    assert explanation.matches
    assert [file["name"] for file in explanation.inputs if "hits/" in file["name"]] == ["hits/s3.mouse.tsv"]
    with duckdb.connect(sweep[0].out / "benchmark.duckdb", read_only=True) as db:
        counts = dict(db.sql("select setting, count(*) from hits where relative = 'mouse' group by all").fetchall())
    assert counts == dict.fromkeys([*SETTINGS, "fast", "default"], 140)


def test_a_changed_file_costs_only_its_batch(sweep):
    toy, _ = sweep
    toy.hits(toy.random_hits(seed=99), "s3")
    built = toy.refresh("hits")
    rebuilt = [shard for shard in built.shards("hits") if shard.run_id == built.run.run_id]
    assert "s3" in {shard.labels["setting"] for shard in rebuilt}
    assert len({shard.folder for shard in rebuilt}) == 1
