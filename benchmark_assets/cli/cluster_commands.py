"""The commands of the cluster track."""

import typer

app = typer.Typer()
