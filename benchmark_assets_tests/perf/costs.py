"""Benchmarks of compute cost, on simulated traces."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from benchmark_assets_tests.building import build
from benchmark_assets_tests.costs.studies import FIELDS, report, trace, write_study

START = datetime(2025, 1, 1)
START_MS = 1_735_689_600_000


def _launch(seed: int, n_tasks: int, is_raw: bool, status: str = "COMPLETED") -> list[tuple[object, ...]]:
    random, rows = Random(seed), []
    for number in range(n_tasks):
        at, seconds, megabytes = 137 * number, random.randint(60, 3599), random.randint(1, 999)
        figures = (START_MS + at, 4, 1000 * seconds, megabytes << 20)
        if not is_raw:
            figures = (START + timedelta(milliseconds=at), 4, f"{seconds // 60}m {seconds % 60}s", f"{megabytes} MB")
        task_hash = f"{random.getrandbits(8):02x}/{random.getrandbits(24):06x}"
        rows.append((task_hash, f"search (mouse {number})", status, *figures))
    return rows


def _timed(folder: Path, launches: dict[str, list[tuple[object, ...]]]) -> str:
    texts = {
        name: (report if name.endswith(".html") else trace)(*rows, fields=f"{FIELDS} peak_rss")
        for name, rows in launches.items()
    }
    built = build(write_study(folder, texts), folder / "out", "hits", "trace_files")
    figures = []
    for asset in ("tasks", "executions", "cost_bases", "compute"):
        started = time.process_time()
        rows = built.materialize(asset).rows
        figures.append(f"{asset} {time.process_time() - started:.2f} s ({rows:,} rows)")
    return f"CPU time: {', '.join(figures)}"


def one_trace(n_tasks: int, folder: Path, seed: int) -> str:
    return _timed(folder, {"trace.txt": _launch(seed, n_tasks, is_raw=False)})


def resumed_with_report(folder: Path, seed: int) -> str:
    launches = {
        "first.txt": _launch(seed, 100_000, is_raw=False),
        "resumed.txt": _launch(seed, 100_000, is_raw=False, status="CACHED"),
        "report.html": _launch(seed, 10_000, is_raw=True),
    }
    return _timed(folder, launches)


CASES: dict[str, Callable[[Path, int], str]] = {
    "trace_of_10_000_tasks": partial(one_trace, 10_000),
    "trace_of_100_000_tasks": partial(one_trace, 100_000),
    "resumed_trace_with_report": resumed_with_report,
}
