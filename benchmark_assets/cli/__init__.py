"""The `benchmark-assets` command. Each subcommand imports what it needs when it runs, so that start-up is quick."""

import atexit
import gc
import logging
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from benchmark_assets.cli import (
    bundle_command,
    cluster_commands,
    export_command,
    init_command,
    inspect_commands,
    report_command,
    run_commands,
)
from benchmark_assets.cli.options import Commands, print_version
from benchmark_assets.errors import BenchmarkError

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(init_command.init)
app.add_typer(run_commands.app)
app.add_typer(inspect_commands.app)
app.command()(report_command.report)
app.command()(export_command.export)
app.command()(bundle_command.bundle)
app.add_typer(cluster_commands.app)


@app.callback()
def _common(
    version: Annotated[bool, typer.Option("--version", callback=print_version, help="Print the version.")] = False,
) -> None:
    """Benchmark protein annotation tools and gene-cluster finders."""


def main() -> None:
    # Whatever the locale, since a name may hold any character.
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    log = logging.getLogger("benchmark_assets")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    # Libraries make a million objects as they load, and Python would search them all for garbage again and again.
    gc.set_threshold(100_000)
    # Read when NumPy and Arrow load. Workers share out the cores, so more threads and huge pages only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    status = 1
    # The last thing to run. Taking the interpreter apart is slow, and Arrow's threads now and then abort during it.
    atexit.register(lambda: os._exit(status))
    try:
        try:
            app()
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except SystemExit as stop:
        status = int(stop.code or 0)
    except BenchmarkError as error:
        print(f"Error: {error}", file=sys.stderr)
        status = error.exit_status
    except OSError as error:
        print(f"Error: {error}. Check the path, its permissions and the disk's free space.", file=sys.stderr)
