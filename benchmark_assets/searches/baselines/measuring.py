"""Running a program under the stopwatch."""

import json
import os
import platform
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.searches.baselines import stopwatch
from benchmark_assets.searches.baselines.kept import Measurement

LOG_LINES_SHOWN = 6
LOG_BYTES_READ = 1200
# BLAST would otherwise report each use to NCBI.
NO_TELEMETRY = {"BLAST_USAGE_REPORT": "false"}
# Numerical libraries would otherwise take every core, or the one thread that we limit our own to.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Ending:
    """How a program ended. It has a measurement or a failure."""

    measurement: Measurement | None
    failure: str | None
    last_lines: str  # Each on a line of its own, indented.
    left_open: Sequence[str] = ()  # Files that its children still had open when they were ended.


def measure(command: Sequence[str], folder: Path, log: Path, stdout: Path | None = None, cores: int = 1) -> Ending:
    timed = [sys.executable, "-P", stopwatch.__file__, str(stdout or ""), *command]
    with log.open("wb") as errors:
        process = subprocess.Popen(
            timed,
            cwd=folder,
            env=os.environ | NO_TELEMETRY | dict.fromkeys(_THREAD_LIMITS, str(cores)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        )
    assert process.stdin and process.stdout
    try:
        answer = json.loads(process.stdout.read() or "{}")
        process.wait()
    finally:
        # On Ctrl-C this tells the stopwatch to end the program, which is waited for.
        process.stdin.close()
        process.wait()
        process.stdout.close()
    if failure := _failure(answer.get("status")):
        return Ending(None, failure, _last_lines(log))
    return Ending(Measurement(**answer, hardware=_processor()), None, _last_lines(log), answer["left_open"])


def _failure(status: int | None) -> str | None:
    if status is None:
        return "could not be run"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"failed with status {status}" if status else None


def _last_lines(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - LOG_BYTES_READ))
        text = file.read().decode(errors="replace")
    lines = ["".join(filter(str.isprintable, line.expandtabs(4))) for line in text.splitlines() if line.strip()]
    return "".join(f"\n    {line}" for line in lines[-LOG_LINES_SHOWN:])


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return model[1] if model else f"{platform.system()} {platform.machine()}"
