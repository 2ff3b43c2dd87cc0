"""The commands of the cluster track."""

import json
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from benchmark_assets.errors import BenchmarkError, InputError, UsageError
from benchmark_assets.tracks.clusters.result import HEADLINES, MUST_AGREE, as_json, fields, why_incomparable

app = typer.Typer()


class Status(StrEnum):
    ACTIVE = "active"
    PENDING = "pending"
    RETIRED = "retired"


def _file(help: str) -> Any:
    return typer.Option(help=help, exists=True, dir_okay=False)


@app.command()
def clusters(
    predictions: Annotated[
        list[str], typer.Option(help="The finder's output: a file or a glob. May be repeated.", metavar="PATH")
    ],
    ground_truth: Annotated[
        Path,
        typer.Option(help="MIBiG's archive or folder, or a table: cluster_id, contig, start, end.", exists=True),
    ],
    output: Annotated[Path, typer.Option(help="The JSON file to write.", dir_okay=False)],
    more: Annotated[
        list[str] | None, typer.Argument(help="More predictions, as a shell makes of a glob.", metavar="PATH")
    ] = None,
    format: Annotated[
        Literal["table", "antismash", "deepbgc", "gecco"],
        typer.Option(help="The predictions' format. A table has region_id, contig, start, end and p_bgc."),
    ] = "table",
    contigs: Annotated[Path | None, _file("The scope: the contigs that the finder was run on, one a line.")] = None,
    aliases: Annotated[Path | None, _file("A table of other names for contigs: alias, canonical.")] = None,
    min_cluster_frac: Annotated[
        float | None, typer.Option(help="How much of a cluster a match covers.  [default: 0.5]")
    ] = None,
    min_prediction_frac: Annotated[
        float | None, typer.Option(help="How much of a prediction a match covers.  [default: 0]")
    ] = None,
    reciprocal_frac: Annotated[
        float | None, typer.Option(help="How much of both a reciprocal match covers.  [default: 0.5]")
    ] = None,
    min_p_bgc: Annotated[float | None, typer.Option(help="The lowest score to keep.  [default: 0]")] = None,
    max_listed_ids: Annotated[
        int | None, typer.Option(help="The most ids in each list; 0 for all.  [default: 1000]")
    ] = None,
    status: Annotated[
        list[Status] | None, typer.Option(help="The MIBiG entries to keep. May be repeated.  [default: active]")
    ] = None,
    record_lengths: Annotated[Path | None, _file("A table, contig and length, for MIBiG loci with no bounds.")] = None,
    detector: Annotated[str | None, typer.Option(help="The DeepBGC detector to score.  [default: all]")] = None,
) -> None:
    """Score one gene-cluster finder, without a study, and write a benchmark.json."""
    from benchmark_assets.store.atomic import write_atomically
    from benchmark_assets.tracks.clusters.standalone import criteria_from_flags, find_files, score_files

    files = find_files("--predictions", [*predictions, *(more or [])])
    inputs = filter(None, [*files.values(), ground_truth, contigs, aliases, record_lengths])
    if output.exists() and any(output.samefile(file) for file in inputs):
        raise UsageError(f"--output: {output} is one of the inputs. Name another file.")
    flags = {
        "min_cluster_frac": min_cluster_frac,
        "min_prediction_frac": min_prediction_frac,
        "reciprocal_frac": reciprocal_frac,
        "min_p_bgc": min_p_bgc,
        "max_listed_ids": max_listed_ids,
    }
    result = score_files(
        predictions=files,
        format=format,
        detector=detector,
        ground_truth=ground_truth,
        statuses=status,
        record_lengths=record_lengths,
        contigs=contigs,
        aliases=aliases,
        criteria=criteria_from_flags(flags),
    )
    try:
        if output.exists() and not output.is_file():  # A pipe or a device must not be replaced.
            output.write_bytes(as_json(result))
            return
        write_atomically(output.resolve(), as_json(result))
    except OSError as error:
        raise InputError(output, f"it cannot be written ({error.strerror})", "Check its folder") from error
    print_headlines({output.name: fields(result)})


@app.command()
def compare(
    results: Annotated[list[Path], typer.Argument(help="benchmark.json files.", exists=True, dir_okay=False)],
) -> None:
    """Show the headline figures of gene-cluster results side by side, if they are comparable."""
    loaded = {str(file): _read_result(file) for file in results}
    if reasons := why_incomparable(loaded):
        raise BenchmarkError(
            f"These results are not comparable: {'; '.join(reasons)}. "
            "Score every tool on one list of contigs, with the same truth and thresholds."
        )
    short = [Path(name).name.removesuffix(".json").removesuffix(".benchmark") for name in loaded]
    print_headlines(dict(zip(short, loaded.values(), strict=True)) if len(set(short)) == len(short) else loaded)


def _read_result(file: Path) -> dict[str, Any]:
    remedy = "Give a file that `clusters`, `run` or sharp wrote"
    try:
        document = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(file, f"it cannot be read as JSON ({error})", remedy) from error
    values = fields(document) if isinstance(document, dict) else {}
    for name in ["scope.source", *MUST_AGREE, *(metric for headline in HEADLINES for metric in headline.metrics)]:
        kinds = {"scope.source": str, "provenance.scope": str | None}.get(name, int | float)
        if not isinstance(values.get(name), kinds):
            raise InputError(file, f"it is not a benchmark.json: {name} is missing or of the wrong type", remedy)
    return values


def print_headlines(results: Mapping[str, Mapping[str, Any]]) -> None:
    from benchmark_assets.tracks.clusters.leaderboard import headlines

    print(headlines(results))
