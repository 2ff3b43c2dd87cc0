"""Benchmarks of whole commands, as users call them: wall time, and the peak memory of all their processes together."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

from benchmark_assets.searches.baselines import stopwatch
from benchmark_assets_tests.commands import COMMAND
from benchmark_assets_tests.perf.workload import Workload, write_clusters, write_pairs
from benchmark_assets_tests.servers import eventually, free_port, is_listening, running

BIG = Workload(5_000_000)
PUBLISHED = Workload(2000, n_tools=10, n_settings=10, n_relatives=15, n_truth_sets=3)
DOWNSTREAM = """
import os, sys, dagster as dg, pandas as pd, pyarrow as pa
os.environ.update(BENCHMARK_STUDY=sys.argv[1], BENCHMARK_OUT=sys.argv[2])
from benchmark_assets.definitions import defs

@dg.asset(ins={name: dg.AssetIn(["simulated", name]) for name in ("results", "hits")})
def mine(results: pd.DataFrame, hits: pa.Table) -> None:
    assert len(results) and len(hits)

everything = dg.Definitions.merge(defs, dg.Definitions([mine], jobs=[dg.define_asset_job("own", [mine])]))
everything.resolve_job_def("own").execute_in_process()
"""


def timed(*command: object, floor: float | None = None) -> str:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    watch = [sys.executable, "-I", stopwatch.__file__, "", *map(str, command)]
    with subprocess.Popen(watch, start_new_session=True, **pipes) as process:
        measured = json.loads(process.stdout.read())
    if measured["status"]:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    seconds, megabytes = measured["realtime_s"], (measured["peak_rss_bytes"] or 0) / 1e6
    return f"{seconds:.1f} s{f' = {seconds / floor:.1f}x floor' if floor else ''}, {megabytes:.0f} MB"


def floor_of(files: list[Path]) -> float:
    """The seconds that one DuckDB thread takes merely to load these files."""
    with duckdb.connect(config={"threads": 1}) as db:
        detected = db.execute("select columns, hasheader from sniff_csv(?)", [str(files[0])]).fetchall()
        columns = {column["name"]: column["type"] for column in detected[0][0]}
        options = f"delim = '\t', header = ?, columns = {columns}, auto_detect = false"
        started = time.perf_counter()
        for file in files:
            db.execute(f"create or replace table t as from read_csv(?, {options})", [str(file), detected[0][1]])
        return time.perf_counter() - started


def stored(out: Path) -> str:
    entries = list(out.rglob("*"))
    sizes = {(stat := entry.lstat()).st_ino: stat.st_size for entry in entries}  # A hard link takes no more space.
    return f"{sum(sizes.values()) / 1e6:.0f} MB in {len(entries):,} files and folders"


def cold_run(workload: Workload, folder: Path, seed: int) -> str:
    study = workload.write(folder, seed)
    files = sorted(folder.glob("hits/*"))
    floor = floor_of(files) if workload.n_hits * len(files) >= 100_000 else None
    cold = timed(*COMMAND, "run", study, floor=floor)
    return f"cold {cold}; leaves {stored(folder / 'results')}; unchanged {timed(*COMMAND, 'run', study, floor=floor)}"


def one_file_changed(workload: Workload, folder: Path, seed: int) -> str:
    first, out = cold_run(workload, folder, seed), folder / "results"
    file = folder / "hits" / "t0.s7.species00.tsv"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[5:]))
    question = ["--tool", "t0", "--setting", "s7", "--relative", "species00", "--truth-set", "domains"]
    commands = {
        "one file changed": ["run", folder / "study.yaml"],
        "explain": ["explain", out, *question, "--metric", "fmax"],
        "versus": ["versus", out, "t0:s1", "t0:s2", "--truth-set", "domains"],
        "report": ["report", out, "--to", folder / "site"],
        "export": ["export", out, "--to", folder / "paper"],
    }
    times = {name: timed(*COMMAND, *command) for name, command in commands.items()}
    # With the hits of five settings it wins by so much that its tool has a new best setting over all relatives.
    pooled = (line for other in folder.glob("hits/t0.s[0-4].species00.tsv") for line in other.read_text().splitlines())
    file.write_text("".join(f"{line}\n" for line in sorted(pooled)))
    times["one file changed, and with it a best setting"] = timed(*COMMAND, "run", folder / "study.yaml")
    return first + "".join(f"\n  {name}: {time}" for name, time in times.items())


def in_chunks(folder: Path, seed: int) -> str:
    study = Workload(1_000_000).write(folder, seed)
    whole = timed(*COMMAND, "run", study, "--out", folder / "whole")
    (file,) = folder.glob("hits/*")
    lines = file.read_bytes().splitlines(keepends=True)
    for number in range(2000):
        file.with_suffix(f".tsv.{number + 1}").write_bytes(b"".join(lines[500 * number : 500 * (number + 1)]))
    file.unlink()
    study.write_text(study.read_text().replace("{setting}.{relative}.tsv", "{setting}.{relative}.tsv.*"))
    return f"one file {whole}; 2,000 chunks {timed(*COMMAND, 'run', study)}"


def pairs(n_pairs: int, folder: Path, seed: int) -> str:
    study = write_pairs(folder, seed, n_pairs)
    return timed(*COMMAND, "run", study, floor=floor_of([folder / "pairs.tsv"]))


def from_the_ui(folder: Path, seed: int) -> str:
    """From pressing "Materialize all" to the end of the run."""
    study, port = BIG.write(folder, seed), free_port()
    study.write_text(study.read_text() + "settle_seconds: 3600\n")  # So that the sensor does not get there first.
    with running(*COMMAND, "ui", study, "--port", port, stderr=subprocess.DEVNULL), sync_playwright() as playwright:
        started = time.perf_counter()
        eventually(lambda: is_listening(port))
        start_up = time.perf_counter() - started
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{port}/asset-groups")
        page.get_by_role("button", name="Materialize all").click()
        started = time.perf_counter()
        eventually((folder / "results" / "results.parquet").exists)
        return f"up in {start_up:.1f} s, published {time.perf_counter() - started:.1f} s after the click"


def clusters(sizes: tuple[int, int, int], folder: Path, seed: int) -> str:
    write_clusters(folder, seed, *sizes)
    files = ["--predictions", folder / "predictions.tsv", "--ground-truth", folder / "known.tsv"]
    floor = floor_of([folder / "predictions.tsv"]) if sizes[2] > 1 else None
    return timed(*COMMAND, "clusters", *files, "--output", folder / "benchmark.json", floor=floor)


def reading_results(n_hits: int, folder: Path, seed: int) -> str:
    """Of two searches of this many hits each."""
    out, study = folder / "results", Workload(n_hits, n_tools=2).write(folder, seed)
    study.write_text(study.read_text() + "subsets: {short_and_remote: length <= 60 and identity < 30}\n")
    timed(*COMMAND, "run", study)
    explain = [*COMMAND, "explain", out, "--tool", "t0", "--calls", "projected", "--metric"]
    api = [sys.executable, "-c"], f"import benchmark_assets; benchmark_assets.open({str(out)!r})"
    catalog = f"import duckdb; duckdb.connect({str(out / 'benchmark.duckdb')!r}, read_only=True).execute"
    calls = {
        "results": ".results",
        "hits of a query": ".table('hits', query='Q00001')",
        "sql over all hits": ".sql('select query, count(*) from hits group by 1')",
        "versus": ".versus('t0', 't1')",
    }
    commands = {
        "--help": [*COMMAND, "--help"],
        "explain fmax": [*explain, "fmax"],
        "explain auprc --protein": [*explain, "auprc", "--protein", "Q00001"],
        "explain fmax --family": [*explain, "fmax", "--family", "PF00001"],
        "versus": [*COMMAND, "versus", out, "t0", "t1"],
        "versus --where": [*COMMAND, "versus", out, "t0", "t1", "--where", "identity < 30"],
        "versus by sensitivity": [*COMMAND, "versus", out, "t0", "t1", "--metric", "sensitivity_to_first_fp"],
        "verify": [*COMMAND, "verify", out],
        "diff": [*COMMAND, "diff", out, out],
        "report": [*COMMAND, "report", out, "--to", folder / "site"],
        "export": [*COMMAND, "export", out, "--to", folder / "paper"],
        "bundle": [*COMMAND, "bundle", out, "--to", folder / "bundle.zip"],
        **{f"API {name}": [*api[0], api[1] + call] for name, call in calls.items()},
        "catalog over all hits": [*api[0], f"{catalog}('select query, count(*) from hits group by 1')"],
        "IO manager: results, then hits": [*api[0], DOWNSTREAM, study, out],
    }
    return "".join(f"\n  {name}: {timed(*command)}" for name, command in commands.items())


CASES: dict[str, Callable[[Path, int], str]] = {
    "demo": lambda folder, seed: timed(*COMMAND, "demo", folder),
    "small": partial(cold_run, Workload(10_000)),
    "big": partial(cold_run, BIG),
    "many": partial(cold_run, Workload(100_000, n_settings=60)),
    "free_ends": partial(cold_run, Workload(5_000_000, free_ends=True)),
    "giant_protein": partial(cold_run, Workload(5_000_000, free_ends=True, giant_repeats=300)),
    "50_million_hits": partial(cold_run, Workload(50_000_000)),
    "20_000_queries": partial(cold_run, Workload(5_000_000, n_queries=20_000)),
    "sweep": partial(cold_run, Workload(2000, n_settings=300, n_truth_sets=2)),
    "tenth_of_published_study": partial(one_file_changed, replace(PUBLISHED, n_tools=1)),
    "published_study": partial(one_file_changed, PUBLISHED),
    "published_study_of_one_tool": partial(one_file_changed, replace(PUBLISHED, n_tools=1, n_settings=100)),
    "2_000_chunks": in_chunks,
    "20_million_pairs": partial(pairs, 20_000_000),
    "125_million_pairs": partial(pairs, 125_000_000),
    "from_the_ui": from_the_ui,
    "clusters": partial(clusters, (1_000_000, 200_000, 100_000)),
    "clusters_on_one_contig": partial(clusters, (20_000, 5000, 1)),
    "reading_small_results": partial(reading_results, 10_000),
    "reading_big_results": partial(reading_results, 5_000_000),
}
