"""One suite over each back end: this process, local workers, and a Dask scheduler with worker processes."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import benchmark_assets
from benchmark_assets.engine import code_version
from benchmark_assets.engine.workers import open_workers
from benchmark_assets.errors import BenchmarkError, CheckError
from benchmark_assets.store.folder import Store
from benchmark_assets.tracks.proteins.reference import sequences
from benchmark_assets_tests.commands import command
from benchmark_assets_tests.servers import dask_scheduler, dask_worker, eventually, free_port
from benchmark_assets_tests.toy import Toy


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with dask_scheduler(folder) as (address, _), dask_worker(address, folder, "--nworkers", 2):
        yield address


@pytest.fixture(params=["local", "dask"])
def back_end(request):
    return {"count": 2} if request.param == "local" else {"scheduler": request.getfixturevalue("scheduler")}


def many_groups(folder):
    toy = Toy(folder, n_proteins=40)
    toy.hits(toy.random_hits(seed=1), "slow")
    toy.hits([("Q0", "M0", "a", "b")], "broken")
    toy.save(searches=[toy.study["searches"][0] | {"tool": tool} for tool in ("mine", "yours")])
    return toy


def outcome(toy):
    return toy.results(), pq.read_table(toy.out / "rankings.parquet")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    toy = many_groups(tmp_path_factory.mktemp("alone"))
    toy.refresh()
    assert toy.results()["ci_low"].null_count < len(toy.results())
    return outcome(toy)


def die_once(work):
    """As the kernel ends a process that has run out of memory."""
    with suppress(FileExistsError):
        (work.store.out / "died").touch(exist_ok=False)
        os.kill(os.getpid(), signal.SIGKILL)
    return sequences.STEP.build(work)


def without_a_column(work):
    return sequences.STEP.assets[0].table.from_rows([]).drop_columns("protein")


def test_results_are_identical_also_when_a_worker_is_killed(back_end, expected, tmp_path):
    toy = many_groups(tmp_path)
    with open_workers(tmp_path, **back_end) as workers:
        built = toy.refresh("sequences", workers=workers)
        if "scheduler" in back_end:
            built.rebuild_with("sequences", die_once)
        else:
            with pytest.raises(BenchmarkError, match="died or ran out of memory while building sequences"):
                built.rebuild_with("sequences", die_once)
    assert (toy.out / "died").exists()

    with open_workers(tmp_path, **back_end) as workers:
        built = toy.refresh(workers=workers)
        assert outcome(toy) == expected
        assert {shard.labels["setting"] for shard in built.shards("hits") if shard.status == "refused"} == {"broken"}
        with pytest.raises(CheckError, match="sequences failed its check schema"):
            built.rebuild_with("sequences", without_a_column)


def span(cores):
    started = time.monotonic()
    time.sleep(0.05)
    return started, time.monotonic()


def test_a_job_of_several_cores_keeps_the_other_workers_idle(tmp_path):
    with open_workers(tmp_path, 2) as workers:
        spans = list(workers.start(span, [1, 1, 2, 1, 8, 1], cores_of=lambda cores: cores))
    assert len(spans) == 6
    for cores, (start, end) in spans:
        assert cores == 1 or sum(other[0] < end and start < other[1] for _, other in spans) == 1


ENDED_IN_MID_RESULT = """
import sys, time
from benchmark_assets.engine.workers import open_workers
for wait_ms in range(20):
    with open_workers(sys.argv[1], 2, may_fork=True) as workers:
        workers.start(bytes, [2_000_000] * 20)
        time.sleep(wait_ms / 1000)
"""


def test_a_run_ends_even_while_workers_hand_in_large_results(tmp_path):
    assert subprocess.run([sys.executable, "-c", ENDED_IN_MID_RESULT, tmp_path], timeout=60).returncode == 0


def test_run_takes_a_scheduler(scheduler, expected, tmp_path):
    toy = many_groups(tmp_path)
    done = command("run", toy.file, "--scheduler", scheduler, status=1)
    assert "hits/broken.mouse.tsv" in done.stderr
    assert outcome(toy) == expected


def test_a_worker_with_other_libraries_refuses(scheduler, toy, monkeypatch, tmp_path):
    monkeypatch.setitem(code_version.environment(), "duckdb", "99")
    refusal = r"refused its job.*its duckdb is [\d.]+, and this one is 99"
    with open_workers(tmp_path, scheduler=scheduler) as workers, pytest.raises(BenchmarkError, match=refusal):
        toy.refresh(workers=workers)
    assert not list(Store(toy.out).shards.glob("sequences/*"))


def test_a_run_waits_aloud_for_workers_refuses_other_code_and_ends_with_its_scheduler(tmp_path, caplog):
    other = shutil.copytree(Path(benchmark_assets.__file__).parent, tmp_path / "other" / "benchmark_assets")
    with (other / "engine" / "sql.py").open("a") as file:
        file.write("LIMIT = 1\n")
    elsewhere = os.environ | {"PYTHONPATH": os.pathsep.join([str(other.parent), os.environ.get("PYTHONPATH", "")])}

    with dask_scheduler(tmp_path) as (address, process), open_workers(tmp_path, scheduler=address) as workers:
        refusal = r"refused its job.*its benchmark-assets code is"
        with dask_worker(address, tmp_path, "--no-nanny", env=elsewhere), pytest.raises(BenchmarkError, match=refusal):
            list(workers.start(abs, [-1]))

        caplog.clear()
        threading.Thread(target=lambda: eventually(lambda: "has no workers" in caplog.text) and process.kill()).start()
        with open_workers(tmp_path, scheduler=address) as idle, pytest.raises(BenchmarkError, match="has gone away"):
            list(idle.start(abs, [-1]))
    assert {record.name for record in caplog.records} == {"benchmark_assets.engine.dask_workers"}


def test_a_silent_scheduler_gives_a_message(monkeypatch, tmp_path):
    monkeypatch.setattr("benchmark_assets.engine.dask_workers.SCHEDULER_TIMEOUT_S", 0.2)
    with (
        pytest.raises(BenchmarkError, match="No Dask scheduler answers"),
        open_workers(tmp_path, 1, f"127.0.0.1:{free_port()}"),
    ):
        pass
