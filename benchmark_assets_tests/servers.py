"""Servers that tests start on loopback."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress


def free_port():
    """From below the range of outgoing connections, one of which could take it before the server starts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().randrange(10_000, 32_000)))
            return probe.getsockname()[1]


@contextmanager
def running(*command, **options):
    """A process in a group of its own, which ends with all its children."""
    process = subprocess.Popen([str(word) for word in command], start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def eventually(condition, seconds=180, pause=0.3):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


_DASK = [sys.executable, "-m", "dask"]
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_scheduler(folder):
    """Its address and its process."""
    port = free_port()
    with running(*_DASK, "scheduler", "--port", port, *_LOOPBACK, stderr=subprocess.DEVNULL, cwd=folder) as process:
        eventually(lambda: is_listening(port), pause=0.1)
        yield f"tcp://127.0.0.1:{port}", process


def dask_worker(address, folder, *arguments, **options):
    arguments = ["--nthreads", 1, *_LOOPBACK, *arguments]
    return running(*_DASK, "worker", address, *arguments, stderr=subprocess.DEVNULL, cwd=folder, **options)
