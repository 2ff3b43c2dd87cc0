"""One suite over each back end: this process, local workers, and a Dask scheduler with two worker processes."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

import pyarrow.parquet as pq
import pytest

from benchmark_assets.engine.workers import open_workers
from benchmark_assets.errors import BenchmarkError, CheckError
from benchmark_assets.tracks.proteins.calls.calls import build_raw
from benchmark_assets_tests.commands import command
from benchmark_assets_tests.servers import eventually, free_port, is_listening, running
from benchmark_assets_tests.toy import Toy


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    from distributed import Client

    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address = f"tcp://127.0.0.1:{port}"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    options = {"stderr": subprocess.DEVNULL, "cwd": tmp_path_factory.mktemp("dask")}
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", "--port", port, *loopback, **options))
        eventually(lambda: is_listening(port))
        stack.enter_context(running(*dask, "worker", address, "--nworkers", 2, "--nthreads", 1, *loopback, **options))
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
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
    return build_raw(work)


def without_scores(work):
    return build_raw(work).drop_columns("score")


def test_results_are_identical_also_when_a_worker_is_killed(back_end, expected, tmp_path):
    toy = many_groups(tmp_path)
    with open_workers(**back_end) as workers:
        built = toy.refresh("hits", workers=workers)
        if "scheduler" in back_end:
            built.rebuild_with("raw_calls", die_once)
        else:
            with pytest.raises(BenchmarkError, match="died or ran out of memory while building raw_calls"):
                built.rebuild_with("raw_calls", die_once)
    assert (toy.out / "died").exists()

    with open_workers(**back_end) as workers:
        built = toy.refresh(workers=workers)
        assert outcome(toy) == expected
        assert {shard.labels["setting"] for shard in built.shards("hits") if shard.status == "refused"} == {"broken"}
        with pytest.raises(CheckError, match="raw_calls failed its check schema"):
            built.rebuild_with("raw_calls", without_scores)


def test_run_takes_a_scheduler(scheduler, expected, tmp_path):
    toy = many_groups(tmp_path)
    done = command("run", toy.file, "--scheduler", scheduler, status=1)
    assert "hits/broken.mouse.tsv" in done.stderr
    assert outcome(toy) == expected


def test_a_silent_scheduler_gives_a_message(monkeypatch):
    monkeypatch.setattr("benchmark_assets.engine.workers.SCHEDULER_TIMEOUT_S", 0.2)
    with pytest.raises(BenchmarkError, match="No Dask scheduler answers"), open_workers(1, f"127.0.0.1:{free_port()}"):
        pass
