"""Whatever happens to a run, the outputs are one complete set, and no number is wrong."""

import json
import multiprocessing
import random
import resource
import time

import duckdb
import pytest

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.searches import reading
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import Store
from benchmark_assets_tests.building import Built
from benchmark_assets_tests.toy import Toy

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "benchmark_assets.report.site", "scipy.sparse", "scipy.special"])


def published_hits(toy):
    """The checksum of the mouse hits behind the outputs, all of which must be the ones that the provenance lists."""
    provenance = json.loads((toy.out / "provenance.json").read_text())
    assert [file["path"] for file in provenance["outputs"] if sha256_of(toy.out / file["path"]) != file["sha256"]] == []
    with duckdb.connect(toy.out / "benchmark.duckdb", read_only=True) as db:
        assert db.sql("select count(*) from hits").fetchall() == [(48,)]
    return next(file["sha256"] for file in provenance["inputs"] if file["name"] == "hits/fast.mouse.tsv")


def change(toy, seed):
    return sha256_of(toy.hits(toy.random_hits(seed=seed)))


def clean_results(toy, folder):
    clean = Toy(folder)
    clean.write("hits/fast.mouse.tsv", (toy.folder / "hits/fast.mouse.tsv").read_bytes())
    return clean.refresh("results").table("results")


def refresh_in_a_process(toy):
    process = PROCESSES.Process(target=toy.refresh)
    process.start()
    return process


def test_killed_runs_leave_the_old_set_or_the_new_and_disk_use_stays_level(toy, tmp_path):
    refresh_in_a_process(toy).join()
    change(toy, "timed")
    started = time.monotonic()
    refresh_in_a_process(toy).join()
    duration, draw, n_files = time.monotonic() - started, random.Random(0), []
    for seed in range(1, 9):
        old = published_hits(toy), toy.results()
        new_hits = change(toy, seed)
        process = refresh_in_a_process(toy)
        process.join(duration * draw.uniform(0.5, 1.1))
        process.kill()
        process.join()
        left = published_hits(toy), toy.results()

        toy.refresh()

        assert left in (old, (new_hits, toy.results()))
        n_files.append(sum(1 for _ in toy.out.rglob("*")))
    assert toy.results() == clean_results(toy, tmp_path / "clean")
    assert max(n_files[4:]) <= max(n_files[:4])


def test_two_runs_take_turns(toy, tmp_path):
    processes = [refresh_in_a_process(toy) for _ in range(2)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    published_hits(toy)
    assert toy.results() == clean_results(toy, tmp_path / "clean")


def test_an_open_catalog_does_not_block_a_refresh(toy):
    toy.refresh()
    query = "select sum(score) from hits"
    with duckdb.connect(toy.out / "benchmark.duckdb", read_only=True) as db:
        before = db.sql(query).fetchall()
        new_hits = change(toy, 1)
        (process := refresh_in_a_process(toy)).join()
        assert process.exitcode == 0
        assert db.sql(query).fetchall() == before
    assert published_hits(toy) == new_hits


def refresh_with_little_room(toy, largest_file, messages):
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    try:
        toy.refresh()
    except BenchmarkError as error:
        messages.put(str(error))


@pytest.mark.parametrize("largest_file", [100, 6_000, 100_000])
def test_a_disk_that_takes_no_more_gives_a_message(toy, largest_file):
    toy.refresh()
    old_hits, new_hits, messages = published_hits(toy), change(toy, 1), PROCESSES.Queue()
    PROCESSES.Process(target=refresh_with_little_room, args=(toy, largest_file, messages)).start()

    assert "The last published results are untouched" in messages.get(timeout=60)

    assert published_hits(toy) == old_hits
    toy.refresh()
    assert published_hits(toy) == new_hits


def test_an_input_that_changes_mid_run_is_not_scored(toy, monkeypatch):
    read_hits = reading.read_hits

    def changing(*arguments):
        remarks = yield from read_hits(*arguments)
        change(toy, 1)
        return remarks

    monkeypatch.setattr(reading, "read_hits", changing)
    with pytest.raises(BenchmarkError, match=r"fast\.mouse\.tsv has changed since"):
        toy.refresh()
    assert not list(Store(toy.out).shards.glob("hits/*"))


def test_damaged_shards_and_outputs_are_rebuilt(toy):
    built = toy.refresh()
    before = toy.results()
    for asset in ("judged_calls", "scores", "results"):
        part = built.run.store.parts(built.shards(asset))[0]
        content = bytearray(part.read_bytes())
        content[len(content) // 3] ^= 1
        part.write_bytes(content)
    (built.run.store.manifests / "hits.json").write_text("{")
    (toy.out / "results.parquet").write_bytes(b"")
    with pytest.raises(BenchmarkError, match=r"stored scores .* is damaged"):
        Built(toy.file, toy.out).materialize("results", force=True)

    toy.refresh()

    assert toy.results() == before


def test_other_peoples_files_are_left_alone(toy):
    mine = toy.write("results/rankings.parquet", "mine")
    with pytest.raises(BenchmarkError, match="was not written by benchmark-assets"):
        toy.refresh()
    assert mine.read_text() == "mine"
    assert not (toy.out / "results.parquet").exists()

    mine.rename(toy.out / "notes.txt")
    toy.refresh()
    in_report = toy.write("results/report/figure.png", "mine").resolve()
    for seed in range(1, 4):
        change(toy, seed)
        toy.refresh()
    assert (toy.out / "notes.txt").read_text() == in_report.read_text() == "mine"
