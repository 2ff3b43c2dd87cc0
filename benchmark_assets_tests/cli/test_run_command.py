import os
import pty
import resource
import signal
import subprocess
from contextlib import suppress

import dagster as dg

import benchmark_assets
from benchmark_assets.orchestration.instance import ensure_home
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
    assert "raw_calls" in shown and "━" in shown
    assert "toy: pfam, against mouse" in leaderboard
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}

    again = command("run", toy.file, status=1)
    assert again.stderr.startswith("Nothing has changed") and "hits/swapped.mouse.tsv" in again.stderr
    assert again.stdout == leaderboard


def test_a_killed_run_is_closed_in_the_history_by_the_next(toy):
    with dg.DagsterInstance.from_config(str(ensure_home(Store(toy.out)))) as instance:
        with running(*COMMAND, "run", toy.file):
            eventually(instance.get_runs, pause=0.02)
        assert not (toy.out / "results.parquet").exists()

        command("run", toy.file)

        assert [run.status.name for run in instance.get_runs(ascending=True)] == ["FAILURE", "SUCCESS"]
        assert benchmark_assets.open(toy.out).provenance["run_id"] == instance.get_runs()[0].run_id


def test_a_history_that_cannot_be_written_gives_a_message(toy):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "Could not write Dagster's history" in command("run", toy.file, status=1, preexec_fn=limit_files).stderr


def test_a_bad_reference_exits_1_and_publishes_nothing(toy):
    toy.write("pfam.tsv", "protein\tfamily\tstart\tend\nQ0\tPF00001\tten\t20\n")
    assert "pfam.tsv, line 2" in command("run", toy.file, "--workers", 1, status=1).stderr
    assert not (toy.out / "results.parquet").exists()


def test_ctrl_c_stops_a_run_quietly(toy):
    with (
        dg.DagsterInstance.from_config(str(ensure_home(Store(toy.out)))) as instance,
        running(*COMMAND, "run", toy.file, stderr=subprocess.PIPE, preexec_fn=heed_interrupts) as process,
    ):
        eventually(lambda: instance.all_asset_keys() and instance.get_runs()[0].status.name == "STARTED", pause=0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_another_studys_results_are_not_replaced(toy):
    toy.refresh()
    other = toy.write("other.yaml", toy.file.read_text().replace("name: toy", "name: other"))
    assert "holds the results of 'toy'" in command("run", other, status=2).stderr


def test_an_invalid_study_exits_2(toy):
    toy.save(queries="querys.fasta")
    assert "did you mean 'queries.fasta'" in command("run", toy.file, status=2).stderr
