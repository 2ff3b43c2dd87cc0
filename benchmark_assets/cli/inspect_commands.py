"""The commands that read published results."""

from pathlib import Path
from typing import Annotated, Any

import typer

from benchmark_assets.errors import BenchmarkError

Out = Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with longer lists.")]
Name = Annotated[str | None, typer.Option(help="May be left out when there is only one.")]
Stratum = Annotated[str, typer.Option(metavar="AXIS=BIN", help="Such as length=61-120, subset=NAME or class=NRPS.")]
Level = Annotated[str | None, typer.Option(help="For a score of pairs, the level of homology.")]

CALL_SETS = "raw|dedup|projected"
Calls = Annotated[str | None, typer.Option(metavar=CALL_SETS, help="Default: projected.")]
TOOL_OR_SETTING = "TOOL, at its best setting, or TOOL:SETTING."

app = typer.Typer()


@app.command()
def explain(
    out: Out,
    tool: Annotated[str, typer.Option()],
    metric: Annotated[
        str,
        typer.Option(help="A score, an outcome (annotation.no_hit), a cost (core_hours) or a cluster figure."),
    ] = "fmax",
    setting: Name = None,
    relative: Name = None,
    truth_set: Name = None,
    calls: Annotated[str, typer.Option(metavar=CALL_SETS)] = "raw",
    stratum: Stratum = "all",
    stage: Annotated[str | None, typer.Option(metavar="search|build", help="For a cost. Default: search.")] = None,
    scope: Name = None,
    protein: Annotated[str | None, typer.Option(help="Draw this query's annotations and calls.")] = None,
    family: Annotated[str | None, typer.Option(help="List what became of this family's annotations and calls.")] = None,
    level: Level = None,
    track: Annotated[
        str | None,
        typer.Option(metavar="proteins|homology|clusters", help="For the cost of a tool that is in several."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show where one number comes from, and recompute it."""
    from benchmark_assets.explain.question import Question
    from benchmark_assets.inspection import explaining
    from benchmark_assets.store.snapshot import Snapshot

    asked = Question(
        tool, metric, setting, relative, truth_set, calls, stratum, stage, scope, protein, family, level, track
    )
    explanation = explaining.explain(Snapshot.published(out), asked)
    print(_json(explanation.to_dict()) if as_json else explanation)
    if not explanation.matches:
        raise BenchmarkError("the recomputed value differs from the published one. Try `verify`, and run again.")


@app.command()
def diagnose(
    out: Out,
    tool: Annotated[str, typer.Argument(metavar="TOOL", help=TOOL_OR_SETTING)],
    relative: Name = None,
    truth_set: Name = None,
    calls: Calls = None,
    as_json: AsJson = False,
) -> None:
    """Show which errors cost a tool most, and which families it misses."""
    from benchmark_assets.api import Results

    errors = Results(out).diagnose(tool, relative=relative, truth_set=truth_set, calls=calls)
    print(_json(errors.to_dict()) if as_json else errors)


@app.command()
def versus(
    out: Out,
    a: Annotated[str, typer.Argument(metavar="A", help=TOOL_OR_SETTING)],
    b: Annotated[str | None, typer.Argument(metavar="[B]", help="With --before it may be left out: A again.")] = None,
    truth_set: Name = None,
    relative: Annotated[
        list[str] | None, typer.Option(help="May be repeated. Default: all that both tools were run on.")
    ] = None,
    calls: Calls = None,
    stratum: Stratum = "all",
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help='Such as "length <= 60 and identity < 30".')
    ] = None,
    before: Annotated[Path | None, typer.Option(metavar="OTHER_OUT", help="Take B from this earlier folder.")] = None,
    metric: Annotated[str | None, typer.Option(help="Default: fmax. Or sensitivity_to_first_fp, for pairs.")] = None,
    level: Level = None,
    scope: Name = None,
    as_json: AsJson = False,
) -> None:
    """Compare two tools, or one with its earlier self, with a paired interval."""
    from benchmark_assets.api import Results

    comparison = Results(out).versus(
        a,
        b,
        truth_set=truth_set,
        relative=relative,
        calls=calls,
        stratum=stratum,
        where=where,
        before=before,
        metric=metric,
        level=level,
        scope=scope,
    )
    print(_json(comparison.to_dict()) if as_json else comparison)


@app.command()
def verify(out: Out) -> None:
    """Recheck the checksum of every input, stored shard and output."""
    from benchmark_assets.inspection import verify as checking
    from benchmark_assets.store.snapshot import Snapshot

    print(checking.verdict(Snapshot.published(out)))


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
