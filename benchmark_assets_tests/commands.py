"""Running the command as users do."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "benchmark_assets"]


def command(*arguments, status=0, **options):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done
