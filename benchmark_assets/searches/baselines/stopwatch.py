"""A script that runs a command with all its children, ends those that it leaves, and prints what it saw as JSON.

A child's peak memory starts at its parent's, so the parent has to be as small as this. It imports nothing of ours,
and psutil only once the command has started.
"""

import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

# What this process may grow by between starting one child and the next.
SLACK_BYTES = 1 << 20
FIRST_SAMPLE_S, MAX_SAMPLE_INTERVAL_S = 0.2, 2.0
# How long children may outlive the command.
GRACE_S = 2.0
POLL_S = 0.01
PR_SET_CHILD_SUBREAPER = 36


class Watch:
    """A running command, in a process group of its own."""

    def __init__(self, command: list[str], stdout: Any) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, process_group=0)
        self.sampled_bytes = 0
        self.is_stopped = False
        for background in (self._stop_with_caller, self._sample_memory):
            threading.Thread(target=background, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: self.stop())

    def wait(self) -> int:
        """The command's exit status. Orphans that end meanwhile are ours to collect."""
        while (ended := os.wait())[0] != self.process.pid:
            pass
        return os.waitstatus_to_exitcode(ended[1])

    def children_finish(self) -> bool:
        deadline = time.perf_counter() + GRACE_S
        while (has_children := _has_children()) and not self.is_stopped and time.perf_counter() < deadline:
            time.sleep(POLL_S)
        return not has_children

    def stop(self) -> None:
        self.is_stopped = True
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def _stop_with_caller(self) -> None:
        """The caller holds our standard input open, so even its `kill -9` ends the search."""
        os.read(sys.stdin.fileno(), 1)
        self.stop()

    def _sample_memory(self) -> None:
        """The system records only the largest single process, and children may run side by side."""
        interval = FIRST_SAMPLE_S
        while True:
            time.sleep(interval)
            self.sampled_bytes = max(self.sampled_bytes, sum(size.rss for size in _ask_descendants("memory_info")))
            interval = min(1.1 * interval, MAX_SAMPLE_INTERVAL_S)


def _ask_descendants(method: str) -> list[Any]:
    import psutil

    answers = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            answers.append(getattr(process, method)())
    return answers


def _has_children() -> bool:
    """Collects those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _largest_child_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(command: list[str], stdout: Any) -> dict[str, Any]:
    if sys.platform == "linux":
        # Children that leave the command's process group then still come to us.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    subprocess.call([sys.executable, "-I", "-S", "-c", ""])
    floor = _largest_child_bytes() + SLACK_BYTES
    started = time.perf_counter()
    watch = Watch(command, stdout)
    status = watch.wait()
    ended, left_open = time.perf_counter(), []
    if status == 0 and watch.children_finish():
        ended = time.perf_counter()
    elif status == 0:
        left_open = [file.path for files in _ask_descendants("open_files") for file in files]
    watch.stop()
    while _has_children() and _ask_descendants("kill"):
        time.sleep(POLL_S)
    peak = max(_largest_child_bytes(), watch.sampled_bytes)
    return {
        "status": status,
        "realtime_s": ended - started,
        "peak_rss_bytes": peak if peak > floor else None,
        "left_open": left_open,
    }


def main(stdout_file: str, *command: str) -> None:
    """With no file named, the command's standard output joins its standard error, which is ours."""
    try:
        stdout = os.open(stdout_file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666) if stdout_file else sys.stderr
        print(json.dumps(measure(list(command), stdout)))
    except OSError as error:
        sys.exit(f"{command[0]} cannot be started: {error.strerror}")


if __name__ == "__main__":
    main(*sys.argv[1:])
