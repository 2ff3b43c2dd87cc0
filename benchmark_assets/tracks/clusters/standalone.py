"""Scoring files without a study, as the command `clusters` does."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from benchmark_assets.errors import UsageError, listed
from benchmark_assets.formats.clusters.tables import read_aliases
from benchmark_assets.formats.text.archives import TAR_SUFFIXES
from benchmark_assets.inputs.patterns import Pattern
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.tracks.clusters.contigs import (
    misses_every_prediction,
    naming_warnings,
    refuse_unscorable,
    resolve_contigs,
)
from benchmark_assets.tracks.clusters.loading import load_predictions, load_scope, load_truth
from benchmark_assets.tracks.clusters.result import Result, recall_caveat
from benchmark_assets.tracks.clusters.scoring import evaluate

log = logging.getLogger(__name__)


def criteria_from_flags(flags: Mapping[str, Any]) -> Criteria:
    try:
        return Criteria(**flags)
    except ValidationError as error:
        problem = error.errors()[0]
        flag = str(problem["loc"][0]).replace("_", "-")
        raise UsageError(f"--{flag}: {problem['msg']}, not {problem['input']}.") from error


def find_files(flag: str, patterns: Sequence[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for text in patterns:
        pattern = Pattern(text, Path())
        if not (names := pattern.matches()):
            raise UsageError(f"{flag}: there is no file at {text!r}{pattern.hint()}.")
        if folders := [name for name in names if Path(name).is_dir()]:
            raise UsageError(f"{flag}: {folders[0]} is a folder. Name its files, with a glob if there are many.")
        files |= {name: Path(name) for name in names}
    return dict(sorted(files.items()))


def score_files(
    *,
    predictions: Mapping[str, Path],
    format: str,
    detector: str | None,
    ground_truth: Path,
    statuses: Sequence[str] | None,
    record_lengths: Path | None,
    contigs: Path | None,
    aliases: Path | None,
    criteria: Criteria,
) -> Result:
    """One result without a study. Warnings are logged."""
    is_mibig = ground_truth.is_dir() or ground_truth.name.lower().endswith((*TAR_SUFFIXES, ".json"))
    if (statuses or record_lengths) and not is_mibig:
        raise UsageError("--status and --record-lengths go with MIBiG's archive or folder, not with a table.")
    if detector and format != "deepbgc":
        raise UsageError("--detector goes with --format deepbgc.")
    entries = sorted(ground_truth.rglob("[!.]*.json")) or [ground_truth]
    truth = load_truth(
        {str(file): file for file in entries},
        "mibig" if is_mibig else "table",
        statuses or ["active"],
        [record_lengths] if record_lengths else [],
    )
    merged = load_predictions(predictions, format, detector)
    scope = load_scope({str(contigs): contigs})["contig"].to_pylist() if contigs else None
    names = resolve_contigs(truth.clusters, merged.predictions, scope, read_aliases([aliases] if aliases else []))
    files = listed(predictions, 3)
    refuse_unscorable(names, str(contigs or files), files, is_mibig, misses_every_prediction(names))
    warnings = [*merged.warnings, *naming_warnings(names, is_mibig)[:5], recall_caveat(truth.n_unbounded)]
    if not contigs:
        warnings.append("without --contigs, clusters on contigs that have no prediction are not counted as missed")
    for warning in filter(None, warnings):
        log.warning("Warning: %s.", warning)
    return evaluate(truth.clusters, merged.predictions, names, criteria)
