"""The command that writes tables, figures and methods for a paper."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer


def _price(dollars: float | None) -> float | None:
    if dollars is not None and not (math.isfinite(dollars) and dollars >= 0):
        raise typer.BadParameter("a price is a number of 0 or more.")
    return dollars


Price = Annotated[float | None, typer.Option(metavar="DOLLARS", callback=_price, help="Default: the study's price.")]


def export(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")],
    truth_set: Annotated[str | None, typer.Option(help="Default: each of them.")] = None,
    relative: Annotated[
        list[str] | None,
        typer.Option(help="Repeat it for several. Default: all, with the figures of one relative for the first."),
    ] = None,
    tool: Annotated[
        list[str] | None,
        typer.Option(metavar="TOOL[:SETTING]", help="Repeat it for several. Default: all, each at its best setting."),
    ] = None,
    calls: Annotated[str | None, typer.Option(metavar="projected|raw|dedup", help="Default: projected.")] = None,
    stratum: Annotated[str, typer.Option(metavar="AXIS=BIN", help="Such as length=61-120.")] = "all",
    metric: Annotated[str | None, typer.Option(help="A score of annotation, such as auprc. Default: fmax.")] = None,
    scope: Annotated[str | None, typer.Option(help="Of gene clusters. Default: each of them.")] = None,
    cpu_hour: Price = None,
    gpu_hour: Price = None,
    captions: Annotated[bool, typer.Option(help="Whether each figure holds its title and caption.")] = True,
) -> None:
    """Write tables, figures and a methods paragraph for a paper."""
    from benchmark_assets.paper.parts import Selection
    from benchmark_assets.paper.wording import counted
    from benchmark_assets.report.export.contents import contents, tools_asked
    from benchmark_assets.report.export.files import RECORD, export_files
    from benchmark_assets.report.folder import write_site
    from benchmark_assets.store.snapshot import Snapshot

    snapshot = Snapshot.published(out)
    selection = Selection(
        truth_set=truth_set,
        relatives=relative or (),
        tools=tools_asked(snapshot, tool or ()),
        calls=calls,
        stratum="all" if stratum == "all=all" else stratum,
        metric=metric,
        scope=scope,
        prices={
            name: price for name, price in {"cpu_hour": cpu_hour, "gpu_hour": gpu_hour}.items() if price is not None
        },
    )
    paper = contents(snapshot, selection)
    for name in write_site(export_files(paper, is_captioned=captions), to, RECORD):
        print(f"Warning: {to / name} is of an earlier export. It was edited, so it stays.", file=sys.stderr)
    print(f"Wrote {counted(len(paper.figures), 'figure')}, {counted(len(paper.tables), 'table')} and methods.md.")
    print(f"They are listed in {to.resolve() / 'captions.md'}")
