import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from benchmark_assets.errors import UsageError
from benchmark_assets.inputs.commands import command_files
from benchmark_assets.searches.baselines import stopwatch
from benchmark_assets.searches.baselines.measuring import measure
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import build

TABLE = "query,target,qstart,qend,tstart,tend,score\nQ0,gi|1|T0,1,40,1,40,9\n"
# It notes its words, and writes the table to the file named after -o, or else prints it.
SCRIPT = f"""#!/bin/sh
printf '[%s]' "$@" >> calls; echo >> calls
if [ "$1" = -o ]; then printf '{TABLE}' > "$2"; else printf '{TABLE}'; fi
"""


def tool(*words, name="mine", **keys):
    return {"tool": name, "run": list(words), "format": "table", **keys}


@pytest.fixture
def study(study):
    for name in ("mine.sh", "other.sh"):
        (study.folder / name).write_text(SCRIPT)
        (study.folder / name).chmod(0o755)
    return study


def new_calls(study, *searches):
    calls = study.folder / "calls"
    calls.write_text("")
    build(study(*searches), study.out, "baseline_runs")
    return calls.read_text().splitlines()


def append(file):
    with file.open("a") as stream:
        stream.write("# edited\n")


def test_a_command_is_scored_and_costed(study, caplog):
    (study.folder / "copy.sh").write_text(
        'cp "$1" seen.queries; cp "$2" seen.targets; ./mine.sh -o "$3" "$4" $OMP_NUM_THREADS'
    )
    mine = tool("sh", "copy.sh", "{queries}", "{targets}", "{hits}", "--cores={cores}", cores=3, version="0.1")
    with caplog.at_level("INFO"):
        built = build(study(mine), study.out)
    assert "Running mine / default on mouse: sh copy.sh '{queries}'" in caplog.text
    assert (study.folder / "calls").read_text().endswith("[--cores=3][3]\n")
    for side, published in (("queries", "queries"), ("targets", "relatives/mouse")):
        text = (study.folder / f"seen.{side}").read_text()
        assert text == (study.out / f"sequences/{published}.fasta").read_text()
        assert text == (study.folder / f"{Path(published).name}.fa").read_text()
    assert [(hit["query"], hit["score"]) for hit in built.rows("hits")] == [("Q0", 9)]
    (run,), (cost,) = built.rows("baseline_runs"), built.rows("compute")
    assert cost["core_hours"] == pytest.approx(3 * run["realtime_s"] / 3600)
    assert {row["version"] for row in built.rows("coverage")} == {"0.1"}


def test_words_arrive_as_typed(study):
    words = ["two words", "it's", '"', "$HOME; ls *", "{setting}", "", "7.50"]
    calls = new_calls(study, tool("./mine.sh", name="my tool's", settings={'a "b"': words}))
    assert calls == ["".join(f"[{word}]" for word in words)]


def test_an_edit_runs_only_what_depends_on_it(study):
    (study.folder / "lib" / "__pycache__").mkdir(parents=True)
    for name in ("a.cfg", "lib/part.py"):
        (study.folder / name).write_text("")
    searches = [
        tool("sh", "mine.sh", settings={"a": ["./a.cfg"], "b": ["b"]}),
        tool("./other.sh", "other", name="other", depends_on="lib"),
    ]
    assert len(new_calls(study, *searches)) == 3
    for edited, expected in {
        "mine.sh": ["[./a.cfg]", "[b]"],
        "a.cfg": ["[./a.cfg]"],
        "other.sh": ["[other]"],
        "lib/part.py": ["[other]"],
        "lib/__pycache__/part.pyc": [],
    }.items():
        append(study.folder / edited)
        assert new_calls(study, *searches) == expected, edited
    (study.folder / "mine.sh").touch()
    assert new_calls(study, searches[1] | {"tool": "renamed", "cores": 2}, searches[0]) == []


def test_a_folder_s_outputs_are_no_dependency(study):
    (study.out / ".benchmark-assets").mkdir(parents=True)
    (study.out / "results.parquet").write_text("")
    (search,) = load_study(study(tool("true", depends_on="."))).searches
    found = command_files(search, study.folder)["dependency"]
    assert "mine.sh" in found
    assert not [name for name in found if "results" in name]


def test_a_program_on_the_path_counts_by_its_content(study, monkeypatch):
    monkeypatch.setenv("PATH", f"{study.folder}{os.pathsep}{os.environ['PATH']}")
    assert [new_calls(study, tool("mine.sh", "x")) for _ in range(2)] == [["[x]"], []]
    append(study.folder / "mine.sh")
    assert new_calls(study, tool("mine.sh", "x")) == ["[x]"]


def test_output_of_a_file_that_changed_meanwhile_is_not_reused(study):
    file = study.folder / "notes"
    file.write_text("before")
    mine = tool("sh", "-c", 'echo after > "$0"; ./mine.sh', "notes")
    (shard,) = build(study(mine), study.out, "baseline_runs").shards("baseline_runs")
    assert [finding.check for finding in shard.findings] == ["commands_keep_their_files"]
    file.write_text("before")
    assert len(new_calls(study, mine)) == 1


@pytest.mark.parametrize(("end", "warnings"), [("\n", []), ("", ["commands_end_their_output"])])
def test_output_that_ends_within_a_line_is_flagged(study, end, warnings):
    (shard,) = build(study(tool("printf", TABLE.strip() + end)), study.out, "baseline_runs").shards("baseline_runs")
    assert [finding.check for finding in shard.findings] == warnings


def test_a_direct_tool_runs_once_and_may_name_its_extension(study):
    script = 'printf "protein,family,start,end,score\\nQ0,SIM005,1,40,9\\n" | gzip > "$0"'
    built = build(study(tool("sh", "-c", script, "{hits}.csv.gz", format="calls")), study.out, "hits")
    assert [(hit["relative"], hit["family"]) for hit in built.rows("hits")] == [(None, "SIM005")]


FAILURES = {
    "status": (["sh", "-c", './mine.sh -o "$0"; echo "no room for $0"; exit 3', "{hits}"], "\n    no room for {hits}"),
    "killed": (["sh", "-c", "./mine.sh; kill -9 $$"], "was killed"),
    "no file": (["./mine.sh", "{hits}"], "wrote no file at {hits}"),
    "silent": (["true"], "printed nothing"),
    "absent": (["./absent.sh"], "./absent.sh cannot be started: No such file"),
}


def test_a_failed_command_is_refused_and_the_rest_is_published(study):
    failing = [tool(*words, name=name) for name, (words, _) in FAILURES.items()]
    searches = [tool("./other.sh"), tool("true", "vouched", name="empty", format="blast", complete=True), *failing]
    built = build(study(*searches), study.out)
    assert {row["tool"] for row in built.rows("results")} == {"mine", "empty"}
    reasons = {row["tool"]: row["reason"] for row in built.rows("coverage") if row["status"] == "refused"}
    assert {name: FAILURES[name][1] in reason for name, reason in reasons.items()} == dict.fromkeys(FAILURES, True)
    assert len(json.loads((study.out / "provenance.json").read_text())["refused"]) == len(FAILURES)
    assert len(new_calls(study, *searches)) == 3, "a failure is tried again"


def is_gone(pid_file):
    return not psutil.pid_exists(int(pid_file.read_text()))


def test_children_are_waited_for_briefly_and_then_ended(study):
    script = 'exec 3> "$0"; ./mine.sh >&3; setsid sleep 100 & echo $! > pid'
    (shard,) = build(study(tool("sh", "-c", script, "{hits}")), study.out, "baseline_runs").shards("baseline_runs")
    assert "still writing its hits" in shard.reason
    assert is_gone(study.folder / "pid")
    ending = measure(["sh", "-c", "(sleep 0.1; touch late) &"], study.folder, study.folder / "log")
    assert (study.folder / "late").exists()
    assert ending.measurement.realtime_s > 0.1


def test_the_memory_of_children_adds_up(tmp_path):
    hold = (
        f"{sys.executable} -I -S -c 'import time; x = b\"x\" * (40 << 20); time.sleep({10 * stopwatch.FIRST_SAMPLE_S})'"
    )
    ending = measure(["sh", "-c", f"{hold} & {hold} & wait"], tmp_path, tmp_path / "log")
    assert ending.measurement.peak_rss_bytes > 80 << 20


def test_ctrl_c_leaves_no_process_and_no_score(study):
    file = study(tool("sh", "-c", "./mine.sh; setsid sleep 100 & echo $! > new; mv new pid; wait"))
    command = [sys.executable, "-m", "benchmark_assets", "run", file, "--out", study.out, "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        while not (study.folder / "pid").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode
    assert is_gone(study.folder / "pid")
    assert not (study.out / "results.parquet").exists()
    assert not (study.out / "baselines").exists()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"tool": "t", "run": "python mine.py"}, "give a command as a list of words"),
        (tool("sh", {"queries": None}), "put quotes around this word"),
        (tool(), "at least 1 item"),
        ({"tool": "t", "run": ["sh"]}, r"format\): this key is required"),
        (tool("sh", "{targets}", format="calls"), "has no relative, so no {targets}"),
        ({"tool": "t", "run": "phmmer", "depends_on": "x"}, "`depends_on` goes with a command"),
        ({"tool": "t", "path": "x", "format": "table", "cores": 2}, "`cores` goes with `run`"),
    ],
)
def test_a_wrong_entry_is_explained(study, entry, message):
    with pytest.raises(UsageError, match=message):
        load_study(study(entry))


def test_a_dependency_must_exist(study):
    with pytest.raises(UsageError, match=r"the command of mine.*no file at 'mine\.s'.*did you mean"):
        new_calls(study, tool("./mine.sh", depends_on=["mine.s"]))
