"""The assets that read the track's files: known clusters, aliases, scopes and predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.clusters.tables import read_aliases
from benchmark_assets.inputs.tables import ClusterReferenceFiles, PredictionFiles
from benchmark_assets.store.records import Facts
from benchmark_assets.tracks.clusters.loading import load_predictions, load_scope, load_truth
from benchmark_assets.tracks.clusters.planning import clusters_of
from benchmark_assets.tracks.clusters.tables import ContigAliases

HAVE_BOUNDS = Check("loci_have_bounds", "No MIBiG locus was dropped for having no bounds.", is_blocking=False)
ONE_POOL = Check(
    "predictions_form_one_pool",
    "A tool's files hold predictions, from one detector, and no two are on the same contig.",
    is_blocking=False,
)


class TruthParams(Params, frozen=True):
    format: str
    statuses: Sequence[str]


class TruthFacts(Facts, frozen=True):
    n_unbounded: int | None


class PredictionParams(Params, frozen=True):
    format: str
    detector: str | None


class PredictionFacts(Facts, frozen=True):
    n_genomes: int | None


def plan_known_clusters(planner: Planner) -> Iterator[Task[TruthParams]]:
    files = [file for role in ("truth", "record_lengths") for file in planner.files(ClusterReferenceFiles, role=role)]
    truth = clusters_of(planner.study).truth
    yield Task(files=files, params=TruthParams(format=truth.format, statuses=truth.statuses))


def build_known_clusters(work: Work[TruthParams]) -> pa.Table:
    lengths = list(_files(work, "record_lengths").values())
    truth = load_truth(_files(work, "truth"), work.params.format, work.params.statuses, lengths)
    work.note(TruthFacts(n_unbounded=truth.n_unbounded))
    work.warn(HAVE_BOUNDS, truth.n_unbounded or 0, "MIBiG loci have no bounds, and `record_lengths` would keep them")
    return truth.clusters


def plan_aliases(planner: Planner) -> Iterator[Task[Params]]:
    yield Task(files=planner.files(ClusterReferenceFiles, role="aliases"))


def build_aliases(work: Work[Params]) -> pa.Table:
    aliases = read_aliases([file.path for file in work.files])
    return ContigAliases.from_rows([{"alias": alias, "canonical": aliases[alias]} for alias in sorted(aliases)])


def plan_scopes(planner: Planner) -> Iterator[Task[Params]]:
    for scope in clusters_of(planner.study).scopes:
        yield Task({"scope": scope}, files=planner.files(ClusterReferenceFiles, role="scope", scope=scope))


def build_scope(work: Work[Params]) -> pa.Table:
    return load_scope(_files(work, "scope"))


def plan_predictions(planner: Planner) -> Iterator[Task[PredictionParams]]:
    for index, entry in enumerate(clusters_of(planner.study).predictions):
        yield Task(
            {"tool": entry.tool, "entry": str(index)},
            files=planner.files(PredictionFiles, entry=str(index)),
            params=PredictionParams(format=entry.format, detector=entry.detector),
        )


def build_predictions(work: Work[PredictionParams]) -> pa.Table:
    merged = load_predictions(_files(work, None), work.params.format, work.params.detector)
    work.note(PredictionFacts(n_genomes=merged.n_genomes))
    doubts = f"doubt(s) about the files of {work.labels['tool']}: {'; '.join(merged.warnings)}"
    work.warn(ONE_POOL, len(merged.warnings), doubts)
    return merged.predictions


def _files(work: Work[Any], role: str | None) -> dict[str, Path]:
    return dict(sorted((file.name, file.path) for file in work.files if file.labels.get("role") == role))
