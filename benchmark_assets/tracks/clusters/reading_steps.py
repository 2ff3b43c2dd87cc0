"""The assets that read the track's files: known clusters, aliases, scopes and predictions."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.clusters.tables import read_aliases
from benchmark_assets.inputs.tables import ClusterReferenceFiles, PredictionFiles
from benchmark_assets.store.records import Facts
from benchmark_assets.study.clusters import Clusters
from benchmark_assets.tracks.clusters.loading import load_predictions, load_scope, load_truth
from benchmark_assets.tracks.clusters.tables import ContigAliases

HAVE_BOUNDS = Check("loci_have_bounds", "No MIBiG locus was dropped for having no bounds.", is_blocking=False)
ONE_POOL = Check(
    "predictions_form_one_pool",
    "A tool's files hold predictions, from one detector, and no two are on the same contig.",
    is_blocking=False,
)


class TruthFacts(Facts, frozen=True):
    n_unbounded: int | None


class PoolFacts(Facts, frozen=True):
    n_genomes: int | None


def track(planner: Planner) -> Clusters:
    assert planner.study.clusters
    return planner.study.clusters


def plan_known_clusters(planner: Planner) -> Iterator[Task]:
    files = [file for role in ("truth", "record_lengths") for file in planner.files(ClusterReferenceFiles, role=role)]
    yield Task(files=files, params=track(planner).truth.model_dump(include={"format", "statuses"}))


def build_known_clusters(work: Work) -> pa.Table:
    lengths = list(_files(work, "record_lengths").values())
    truth = load_truth(_files(work, "truth"), work.params["format"], work.params["statuses"], lengths)
    work.note(TruthFacts(n_unbounded=truth.n_unbounded))
    work.warn(HAVE_BOUNDS, truth.n_unbounded or 0, "MIBiG loci have no bounds, and `record_lengths` would keep them")
    return truth.clusters


def plan_aliases(planner: Planner) -> Iterator[Task]:
    yield Task(files=planner.files(ClusterReferenceFiles, role="aliases"))


def build_aliases(work: Work) -> pa.Table:
    aliases = read_aliases([file.path for file in work.files])
    return ContigAliases.from_rows([{"alias": alias, "canonical": aliases[alias]} for alias in sorted(aliases)])


def plan_scopes(planner: Planner) -> Iterator[Task]:
    for scope in track(planner).scopes:
        yield Task({"scope": scope}, files=planner.files(ClusterReferenceFiles, role="scope", scope=scope))


def build_scope(work: Work) -> pa.Table:
    return load_scope(_files(work, "scope"))


def plan_predictions(planner: Planner) -> Iterator[Task]:
    for index, entry in enumerate(track(planner).predictions):
        yield Task(
            {"tool": entry.tool, "entry": str(index)},
            files=planner.files(PredictionFiles, entry=str(index)),
            params=entry.model_dump(include={"format", "detector"}),
        )


def build_predictions(work: Work) -> pa.Table:
    pool = load_predictions(_files(work, None), work.params["format"], work.params["detector"])
    work.note(PoolFacts(n_genomes=pool.n_genomes))
    work.warn(
        ONE_POOL, len(pool.warnings), f"doubt(s) about the files of {work.labels['tool']}: {'; '.join(pool.warnings)}"
    )
    return pool.predictions


def _files(work: Work, role: str | None) -> dict[str, Path]:
    return dict(sorted((file.name, file.path) for file in work.files if file.labels.get("role") == role))
