"""`benchmark-assets init`."""

import re
import shlex
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from benchmark_assets.errors import UsageError


class Template(StrEnum):
    BLANK = "blank"
    SCOP40 = "scop40"
    QFO = "qfo"
    QFO_FULL = "qfo-full"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write study.yaml.")],
    template: Annotated[
        Template,
        typer.Option(
            help="blank: for your own files. scop40: the standard homology benchmark, 2.3 MB to download. "
            "qfo: human against two relatives, about 25 MB. qfo-full: 15 relatives and three truth sets, about 32 GB."
        ),
    ] = Template.BLANK,
) -> None:
    """Write a commented study file. Nothing is downloaded until it is run."""
    text = (files("benchmark_assets.templates") / f"{template}.yaml").read_text("utf-8")
    study = folder / "study.yaml"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with study.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{error.filename or study}: {error.strerror}. Choose another folder.") from error
    typer.echo(f"Wrote {study}")
    if sizes := re.search(r"^# Downloads.*\n(# .*\n)+", text, re.MULTILINE):
        typer.echo(re.sub(r"(?m)^# ", "", sizes[0]) + "Nothing has been downloaded. A run first checks every address.")
    edit = "put your paths in it, then " if template == Template.BLANK else ""
    typer.echo(f"Next: {edit}benchmark-assets run {shlex.quote(str(study))}")
