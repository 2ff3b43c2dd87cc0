"""The command that makes one site from several finished runs."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def report(
    outs: Annotated[list[Path], typer.Argument(metavar="OUT...", help="The output folders of finished runs.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")],
) -> None:
    """Write one static site over several experiments."""
    from benchmark_assets.report.folder import write_site
    from benchmark_assets.report.site import site_files
    from benchmark_assets.store.snapshot import Snapshot

    distinct = {out.resolve(): out for out in outs}
    for name in write_site(site_files([Snapshot.published(out) for out in distinct.values()]), to):
        print(
            f"Warning: {to / name} is no longer part of the site, but was edited, so it stays. "
            "Delete it if it should not be published.",
            file=sys.stderr,
        )
    print(f"Report: {to.resolve() / 'index.html'}")
