import json
import os
import pty
import resource
import signal
import subprocess
import time
from contextlib import suppress

import dagster as dg
import psutil
import pytest

import benchmark_assets
from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import Store
from benchmark_assets_tests.commands import COMMAND, command
from benchmark_assets_tests.servers import eventually, running
from benchmark_assets_tests.toy import tsv


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=theirs, text=True, env=os.environ | {"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 65536):
            shown += chunk
    return process.communicate()[0], shown.decode(), process.returncode


def test_a_swapped_file_is_refused_and_the_rest_is_published(toy):
    swapped = [(target, query, *rest) for query, target, *rest in toy.random_hits()]
    toy.write("hits/swapped.mouse.tsv", tsv(swapped))

    leaderboard, shown, status = on_a_terminal("run", toy.file)

    assert status == 1
    assert "hits/swapped.mouse.tsv, line 1" in shown and "query and target are swapped" in shown
    assert "hits  " in shown and "━" in shown
    assert "toy: pfam, against mouse" in leaderboard
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}

    with dg.DagsterInstance.from_config(str(ensure_home(store := Store(toy.out)))) as instance:
        (run,) = instance.get_runs()
        (op,) = instance.get_run_step_stats(run.run_id, ["hits"])
    assert run.status.name == "FAILURE"
    # The op's duration is that of its work.
    written = [file.stat().st_mtime for file in (store.shards / "hits").rglob("*.parquet")]
    assert op.start_time < min(written) and max(written) < op.end_time

    again = command("run", toy.file, status=1)
    assert again.stderr.startswith("Nothing has changed") and "hits/swapped.mouse.tsv" in again.stderr
    assert again.stdout == leaderboard


def published_hits(toy):
    """The checksum of the hits behind the outputs, all of which must be those that the provenance lists."""
    provenance = json.loads((toy.out / "provenance.json").read_text())
    assert [file["path"] for file in provenance["outputs"] if sha256_of(toy.out / file["path"]) != file["sha256"]] == []
    return next(file["sha256"] for file in provenance["inputs"] if file["name"] == "hits/fast.mouse.tsv")


def frozen(process):
    """The folder is now as `kill -9` would leave it, and the run can still go on to other such moments."""
    process.send_signal(signal.SIGSTOP)
    return os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == os.CLD_STOPPED


def test_a_killed_run_leaves_one_whole_set_and_no_process(toy):
    toy.refresh()
    old, new, store = published_hits(toy), sha256_of(toy.hits(toy.random_hits(seed=1))), Store(toy.out)
    generations, manifest = set(store.generations.iterdir()), store.manifests / "provenance.json"
    last_manifest = manifest.read_bytes()

    with running(*COMMAND, "run", toy.file, "--workers", 2) as process:
        eventually(lambda: manifest.read_bytes() != last_manifest, pause=0.001)
        workers = psutil.Process(process.pid).children()
        while frozen(process) and set(store.generations.iterdir()) == generations:
            assert published_hits(toy) == old
            process.send_signal(signal.SIGCONT)
            time.sleep(0.0002)
        process.kill()
        assert workers and eventually(lambda: not any(map(is_alive, workers)), pause=0.02)
    assert published_hits(toy) in (old, new)

    newest = sha256_of(toy.hits(toy.random_hits(seed=2)))
    with running(*COMMAND, "run", toy.file, "--workers", 1) as process:
        last_manifest, last = manifest.read_bytes(), published_hits(toy)
        eventually(lambda: manifest.read_bytes() != last_manifest, pause=0.001)
        while frozen(process) and (found := published_hits(toy)) != newest:
            assert found == last
            process.send_signal(signal.SIGCONT)
            time.sleep(0.0002)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 0

    with dg.DagsterInstance.from_config(str(ensure_home(store))) as instance:
        assert [run.status.name for run in instance.get_runs(ascending=True)] == ["FAILURE", "SUCCESS"]
        assert benchmark_assets.open(toy.out).provenance["run_id"] == instance.get_runs()[0].run_id


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_history_that_cannot_be_written_gives_a_message(toy):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "Could not write Dagster's history" in command("run", toy.file, status=1, preexec_fn=limit_files).stderr


def test_names_are_printed_whatever_the_locale(toy):
    toy.save(name="étude")
    toy.refresh()
    assert "étude: pfam" in command("run", toy.file, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout


def test_a_bad_reference_exits_1_and_publishes_nothing(toy):
    toy.write("pfam.tsv", "protein\tfamily\tstart\tend\nQ0\tPF00001\tten\t20\n")
    assert "pfam.tsv, line 2" in command("run", toy.file, "--workers", 1, status=1).stderr
    assert not (toy.out / "results.parquet").exists()


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["from a terminal", "to the command alone"])
def test_ctrl_c_stops_a_run_quietly_with_the_programs_that_it_started(toy, send):
    toy.save(searches=[{"tool": "slow", "format": "blast", "run": ["sh", "-c", "sleep 600; true", "{targets}"]}])
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_interrupts}
    with running(*COMMAND, "run", toy.file, "--workers", 2, **options) as process:

        def once_it_sleeps():
            with suppress(psutil.NoSuchProcess):
                started = psutil.Process(process.pid).children(recursive=True)
                return "sleep" in [child.name() for child in started] and started

        started = eventually(once_it_sleeps, pause=0.1)
        send(process.pid, signal.SIGINT)
        said = process.communicate(timeout=60)[1]
        assert eventually(lambda: not any(map(is_alive, started)), seconds=30, pause=0.02)
    assert process.returncode == 130
    assert "sleep 600" in said and "Error" not in said and "Traceback" not in said


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_another_studys_results_are_not_replaced(toy):
    toy.refresh()
    other = toy.write("other.yaml", toy.file.read_text().replace("name: toy", "name: other"))
    assert "holds the results of 'toy'" in command("run", other, status=2).stderr


def test_an_invalid_study_exits_2(toy):
    toy.save(queries="querys.fasta")
    assert "did you mean 'queries.fasta'" in command("run", toy.file, status=2).stderr
