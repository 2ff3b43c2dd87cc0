"""A script that runs a command and prints its exit status, wall time and peak memory as JSON.

A child's peak memory starts at its parent's, so the parent has to be as small as this. It imports nothing of ours.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time

# What this process may grow by between starting one child and the next.
SLACK_BYTES = 1 << 20


def children_peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def stop_with_caller() -> None:
    """The caller holds our standard input open, so even its `kill -9` ends the search."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(command: list[str]) -> None:
    threading.Thread(target=stop_with_caller, daemon=True).start()
    subprocess.call([sys.executable, "-I", "-S", "-c", ""])
    floor = children_peak_bytes() + SLACK_BYTES
    started = time.perf_counter()
    status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    seconds, peak = time.perf_counter() - started, children_peak_bytes()
    print(json.dumps({"status": status, "realtime_s": seconds, "peak_rss_bytes": peak if peak > floor else None}))


if __name__ == "__main__":
    main(sys.argv[1:])
