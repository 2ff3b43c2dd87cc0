import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmark_assets.errors import BenchmarkError, UsageError
from benchmark_assets.searches.baselines import stopwatch
from benchmark_assets.searches.baselines.kept import Invocation
from benchmark_assets.searches.baselines.programs import PROGRAMS
from benchmark_assets.store.folder import Store
from benchmark_assets_tests.building import build
from benchmark_assets_tests.conftest import require

PHMMER = {"tool": "phmmer", "run": "phmmer"}


def table_of(built):
    (name,) = [shard.facts["hits"] for shard in built.shards("baseline_runs") if shard.labels["setting"]]
    return built.run.store.out / name


def domain_rows(file):
    """Without E-values, which HMMER's versions round differently when they are tiny."""
    rows = [line.split() for line in file.read_text().splitlines() if not line.startswith("#")]
    return sorted([*row[:6], *row[7:11], *row[13:22]] for row in rows)


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        ("phmmer", []),
        ("phmmer", ["--max", "--mx", "BLOSUM45", "--popen", "0.03", "-E", "1000", "--nonull2", "--cpu", "2"]),
        ("jackhmmer", ["-N", "3", "--mx", "PAM120"]),
        ("hmmscan", ["--max", "--domT", "-5"]),
    ],
)
def test_tables_are_those_of_hmmer_itself(study, program, arguments):
    require(shutil.which(program), "HMMER on the PATH")
    hmms = "models.hmm" if program == "hmmscan" else None
    built = build(study({"tool": "t", "run": program, "hmms": hmms, "settings": {"s": arguments}}), study.out, "hits")
    inputs = ["models.hmm", "queries.fa"] if hmms else ["queries.fa", "mouse.fa"]
    for command in (["hmmpress", "models.hmm"], [program, *arguments, "--domtblout", "native", *inputs]):
        subprocess.run(command, cwd=study.folder, check=True, capture_output=True)
    assert domain_rows(table_of(built)) == domain_rows(study.folder / "native")
    assert len(built.rows("hits")) == len(domain_rows(table_of(built))) >= 3
    assert built.rows("baseline_runs")[-1]["cpus"] == 1 + ("--cpu" in arguments)


@pytest.mark.parametrize(
    ("program", "settings"),
    [
        ("diamond", {"fast": ["--fast"], "two": ["-p2"]}),
        ("blastp", {"two": ["-num_threads", "2"]}),
        ("mmseqs2", {"fast": ["-s", "6", "-k", "5"]}),
    ],
)
def test_outside_programs_build_once_and_search_apart(study, program, settings):
    require(shutil.which(PROGRAMS[program].executable), f"{program} on the PATH")
    built = build(study({"tool": "t", "run": program, "settings": settings}), study.out, "compute")
    found = {(hit["setting"], hit["query"], hit["target"]) for hit in built.rows("hits")}
    assert found >= {(setting, f"Q{n}", f"gi|1|T{n}") for setting in settings for n in range(3)}
    runs = {run["setting"]: run for run in built.rows("baseline_runs")}
    costs = built.rows("compute")
    assert [(row["setting"], row["stage"]) for row in costs] == [*((s, "search") for s in settings), (None, "build")]
    for row in costs:
        cpus = 2 if row["setting"] == "two" else 1
        assert row["core_hours"] == pytest.approx(cpus * runs[row["setting"]]["realtime_s"] / 3600)
        assert (row["source"], row["n_tasks"]) == ("measured", 1)
    assert built.shards("hits")[0].facts["version"] == runs[None]["version"]
    assert runs[None]["version"][0].isdigit()


def test_output_outlives_moves_renames_and_the_cache(study, tmp_path):
    first = build(study(PHMMER), study.out, "hits")
    runs, shards = first.rows("baseline_runs"), first.shards("baseline_runs")
    assert build(study(PHMMER), study.out, "hits").shards("baseline_runs") == shards
    moved = study.out.rename(tmp_path / "moved")
    shutil.rmtree(moved / ".benchmark-assets")
    records = (study.folder / "queries.fa").read_text().split(">")[:0:-1]
    (study.folder / "queries.fa").write_text("".join(f">{record}" for record in records))
    again = build(study(PHMMER | {"tool": "renamed"}), moved, "hits")
    again.materialize("baseline_runs", force=True)
    assert again.rows("baseline_runs") == [run | {"tool": "renamed"} for run in runs]


@pytest.mark.parametrize("harm", [os.unlink, lambda file: file.write_text("# [ok]\n")])
def test_lost_output_is_searched_again(study, harm):
    first = build(study(PHMMER), study.out, "hits")
    hits, runs = first.rows("hits"), first.rows("baseline_runs")
    harm(table_of(first))
    with pytest.raises(BenchmarkError, match="missing or damaged"):
        first.materialize("hits")
    again = build(study(PHMMER), study.out, "hits")
    assert again.rows("hits") == hits
    assert again.rows("baseline_runs") != runs


def test_what_format_1_kept_is_found_again():
    """The name of the folder is what its first release gave it."""
    command, cpus = PROGRAMS["diamond"].search_command(["--fast"])
    search = Invocation(program="diamond", version="2.1.3", command=command, cpus=cpus, inputs=["a", "b"])
    build = search.model_copy(update={"command": PROGRAMS["diamond"].build_command()})
    assert [each.folder(Store(Path())).name for each in (search, build)] == [
        "diamond-a2413179d714832fe00909e4",
        "diamond-fb47cf22b9272c0c67c2c87d",
    ]


def test_a_changed_proteome_is_searched_again(study):
    before = table_of(build(study(PHMMER), study.out, "baseline_runs"))
    with (study.folder / "mouse.fa").open("a") as fasta:
        fasta.write(">extra\nMKVLAAGIVGL\n")
    assert table_of(build(study(PHMMER), study.out, "baseline_runs")) != before
    assert before.exists()


def test_a_trace_of_the_same_search_is_not_added_to_it(study):
    (study.folder / "trace.txt").write_text("name\tstatus\tcpus\trealtime\nsearch\tCOMPLETED\t1\t1h\n")
    compute = {"traces": "trace.txt", "tasks": [{"match": "search", "tool": "phmmer", "stage": "search"}]}
    (row,) = build(study(PHMMER, compute=compute), study.out, "compute").rows("compute")
    assert (row["n_tasks"], row["wasted_core_hours"]) == (1, 1)


def test_models_may_be_compressed_but_must_be_models(study):
    models = study.folder / "models.hmm"
    (study.folder / "models.gz").write_bytes(gzip.compress(models.read_bytes()))
    assert build(study({"tool": "t", "run": "hmmscan", "hmms": "models.gz"}), study.out, "hits").rows("hits")
    for text in ("", "not a model\n", models.read_text()[:3000]):
        models.write_text(text)
        with pytest.raises(BenchmarkError, match=r"hmms.*models\.hmm") as refusal:
            build(study({"tool": "t", "run": "hmmscan", "hmms": "models.hmm"}), study.out, "hits")
        assert "Traceback" not in str(refusal.value)


def test_an_absent_program(study, monkeypatch):
    monkeypatch.setenv("PATH", str(study.folder))
    with pytest.raises(BenchmarkError, match=r"diamond is not on the PATH.*diamond-aligner"):
        build(study({"tool": "t", "run": "diamond"}), study.out, "hits")


def test_a_failing_program_is_quoted_and_gets_no_shell(study):
    require(shutil.which("diamond"), "diamond on the PATH")
    witness = study.folder.parent / "witness"
    with pytest.raises(BenchmarkError, match=r"(?s)t / s / mouse failed with status 1.*Error"):
        build(study({"tool": "t", "run": "diamond", "settings": {"s": [f"--nope;touch {witness}"]}}), study.out, "hits")
    assert not witness.exists()


@pytest.mark.parametrize(
    ("searches", "message"),
    [
        ([PHMMER | {"settings": {"s": ["--cut_ga"]}}], "unrecognized arguments: --cut_ga"),
        ([PHMMER | {"settings": {"s": ["-E", "much"]}}], "invalid float"),
        ([PHMMER | {"settings": {"s": ["--cpu", "0"]}}], "1 or more"),
        ([PHMMER, PHMMER], r"searches\.1"),
    ],
)
def test_bad_settings_stop_the_run_before_any_search(study, searches, message):
    with pytest.raises(UsageError, match=message):
        build(study(*searches), study.out, "hits")
    assert not (study.out / "baselines").exists()


def test_the_output_format_cannot_be_set():
    with pytest.raises(ValueError, match="--outfmt is set by the platform"):
        PROGRAMS["diamond"].search_command(["--outfmt", "5"])


def timed(code):
    command = [sys.executable, "-P", stopwatch.__file__, "", sys.executable, "-I", "-S", "-c", code]
    return subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, start_new_session=True)


def test_peak_memory_is_the_task_s_own():
    ballast = b"x" * (200 << 20)
    with timed("b'x' * (50 << 20)") as large, timed("pass") as small:
        assert 50 << 20 < json.load(large.stdout)["peak_rss_bytes"] < len(ballast) / 2
        assert json.load(small.stdout)["peak_rss_bytes"] is None


def test_a_search_ends_with_its_caller():
    with timed("import time; print('started', flush=True); time.sleep(100); print('finished')") as watch:
        assert watch.stderr.readline() == b"started\n"
        watch.stdin.close()
        assert watch.stderr.read() == b""
