"""The commands that read published results."""

from pathlib import Path
from typing import Annotated, Any

import typer

from benchmark_assets.errors import BenchmarkError

Out = Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with longer lists.")]
Name = Annotated[str | None, typer.Option(help="May be left out when there is only one.")]

app = typer.Typer()


@app.command()
def explain(
    out: Out,
    tool: Annotated[str, typer.Option()],
    metric: Annotated[str, typer.Option(help="A score (fmax), a cost (core_hours) or a figure (detection.recall).")],
    setting: Name = None,
    relative: Name = None,
    truth_set: Name = None,
    calls: Annotated[str, typer.Option(metavar="raw|dedup")] = "raw",
    stratum: Annotated[
        str, typer.Option(metavar="AXIS=BIN", help="Such as length=61-120, or class=NRPS for clusters.")
    ] = "all",
    stage: Annotated[str | None, typer.Option(metavar="search|build", help="For a cost. Default: search.")] = None,
    scope: Name = None,
    protein: Annotated[str | None, typer.Option(help="Draw this query's annotations and calls.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show where one number comes from, and recompute it."""
    from benchmark_assets.explain.question import Question
    from benchmark_assets.inspection import explaining
    from benchmark_assets.store.snapshot import Snapshot

    asked = Question(tool, metric, setting, relative, truth_set, calls, stratum, stage, scope, protein)
    explanation = explaining.explain(Snapshot.published(out), asked)
    print(_json(explanation.to_dict()) if as_json else explanation)
    if not explanation.matches:
        raise BenchmarkError("the recomputed value differs from the published one. Try `verify`, and run again.")


@app.command()
def verify(out: Out) -> None:
    """Recheck the checksum of every input, stored shard and output."""
    from benchmark_assets.inspection import verify as checking
    from benchmark_assets.store.snapshot import Snapshot

    n_files, problems = checking.verify(Snapshot.published(out))
    if problems:
        listing = "".join(f"\n  {problem}" for problem in problems)
        raise BenchmarkError(f"{len(problems):,} of {n_files:,} files differ. Run the study again.{listing}")
    print(f"All {n_files:,} files match their checksums.")


@app.command()
def diff(
    out_a: Annotated[Path, typer.Argument(metavar="OUT_A")],
    out_b: Annotated[Path, typer.Argument(metavar="OUT_B")],
    as_json: AsJson = False,
) -> None:
    """Show which numbers moved between two output folders, and which inputs or settings differ."""
    from benchmark_assets.inspection import diff as comparing
    from benchmark_assets.store.snapshot import Snapshot

    sections = comparing.diff(Snapshot.published(out_a), Snapshot.published(out_b))
    if as_json:
        print(_json({section.name: section.rows for section in sections}))
    else:
        print("\n\n".join(map(str, sections)) or "No number, input or setting differs.")


def _json(value: Any) -> str:
    from pydantic_core import to_json

    # JSON has no infinity, which is a legal E-value.
    return to_json(value, indent=2, inf_nan_mode="strings").decode()
