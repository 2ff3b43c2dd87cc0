"""Benchmarks of whole commands, as users call them: wall time, and the memory of the largest process."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

from benchmark_assets.searches.baselines import stopwatch
from benchmark_assets_tests.commands import COMMAND
from benchmark_assets_tests.perf.workload import Workload, write_clusters
from benchmark_assets_tests.servers import eventually, free_port, is_listening, running

BIG = Workload(5_000_000)


def timed(*command: object, floor: float | None = None) -> str:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    watch = [sys.executable, "-I", stopwatch.__file__, *map(str, command)]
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


def cold_run(workload: Workload, folder: Path, seed: int) -> str:
    study = workload.write(folder, seed)
    floor = floor_of(sorted(folder.glob("hits/*"))) if workload.n_hits >= 100_000 else None
    return f"cold {timed(*COMMAND, 'run', study, floor=floor)}; unchanged {timed(*COMMAND, 'run', study, floor=floor)}"


def one_file_changed(folder: Path, seed: int) -> str:
    first = cold_run(Workload(200, n_settings=400, n_relatives=15, n_queries=200, n_targets=1000), folder, seed)
    file = folder / "hits" / "s7.species03.tsv"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[5:]))
    question = ["--tool", "t", "--setting", "s7", "--relative", "species03", "--metric", "fmax"]
    return (
        f"{first}; one file changed {timed(*COMMAND, 'run', folder / 'study.yaml')}; "
        f"explain {timed(*COMMAND, 'explain', folder / 'results', *question)}"
    )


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


def reading_results(folder: Path, seed: int) -> str:
    out = folder / "results"
    timed(*COMMAND, "run", BIG.write(folder, seed))
    explain = [*COMMAND, "explain", out, "--tool", "t", "--metric"]
    api = f"import benchmark_assets; benchmark_assets.open({str(out)!r})"
    catalog = f"import duckdb; duckdb.connect({str(out / 'benchmark.duckdb')!r}, read_only=True).execute"
    commands = {
        "--help": [*COMMAND, "--help"],
        "explain fmax": [*explain, "fmax"],
        "explain auprc --protein": [*explain, "auprc", "--protein", "Q00001"],
        "explain core_hours": [*explain, "core_hours"],
        "verify": [*COMMAND, "verify", out],
        "diff": [*COMMAND, "diff", out, out],
        "report": [*COMMAND, "report", out, "--to", folder / "site"],
        "API results": [sys.executable, "-c", f"{api}.results"],
        "API hits of a query": [sys.executable, "-c", f"{api}.table('hits', query='Q00001')"],
        "catalog query over all hits": [
            sys.executable,
            "-c",
            f"{catalog}('select query, count(*) from hits group by 1')",
        ],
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
    "6_000_searches": one_file_changed,
    "from_the_ui": from_the_ui,
    "clusters": partial(clusters, (1_000_000, 200_000, 100_000)),
    "clusters_on_one_contig": partial(clusters, (20_000, 5000, 1)),
    "reading_results": reading_results,
}
