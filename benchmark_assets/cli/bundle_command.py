"""The command that packs a finished run into one file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmark_assets.cli.inspect_commands import Out


def bundle(
    out: Out,
    to: Annotated[Path, typer.Option(metavar="FILE.zip", help="The file to write.", dir_okay=False)],
    with_inputs: Annotated[
        bool, typer.Option("--with-inputs", help="Add the inputs, unchanged, and a study that scores them again.")
    ] = False,
) -> None:
    """Pack the results into one zip file that works anywhere, and names no private folder."""
    from pydantic import ByteSize

    from benchmark_assets.bundle.packing import write_bundle
    from benchmark_assets.store.snapshot import Snapshot

    write_bundle(Snapshot.published(out), to, with_inputs)
    if with_inputs:
        print(
            "The inputs, and the output of searches that were run here, are copied unchanged. "
            "Any folder, user or host that they name is in the bundle.",
            file=sys.stderr,
        )
    print(f"Bundle: {to.resolve()} ({ByteSize(to.stat().st_size).human_readable(decimal=True, separator=' ')})")
