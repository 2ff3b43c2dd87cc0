"""What the track publishes for each scope and tool: its tables with their caveats, and a `benchmark.json`."""

import getpass
import json
import re
import socket
import subprocess
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import Field

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.store.records import Labels, describe, digest
from benchmark_assets.tracks.clusters.planning import clusters_of, entries_of, tasks_after
from benchmark_assets.tracks.clusters.reading_steps import PredictionFacts, TruthFacts
from benchmark_assets.tracks.clusters.result import (
    LOWER_BOUND_NOTE,
    LOWER_BOUNDS,
    as_json,
    recall_caveat,
    scope_caveat,
)
from benchmark_assets.tracks.clusters.scoring_steps import RESULT_FILE
from benchmark_assets.tracks.clusters.tables import (
    ClusterClassRecall,
    ClusterMatches,
    ClusterPredictions,
    ClusterResults,
    ClusterScores,
    JudgedClusters,
    JudgedPredictions,
    KnownClusters,
)

COMPARABLE = Check(
    "cluster_results_are_comparable",
    "The tools of a scope were scored on one explicit list of contigs, with the same known clusters and criteria.",
    is_blocking=False,
)


class Notes(Params, frozen=True):
    """What every published table says about itself."""

    experiment: str
    recall_note: str | None
    lower_bound_note: str = LOWER_BOUND_NOTE


class Origin(Params, frozen=True):
    """Where a `benchmark.json` comes from."""

    pool: str
    pool_n_genomes: int | None
    evaluate_args: str
    # These describe the run that writes it. They stay out of its key, or every run would write it again.
    study_folder: Path = Field(exclude=True)
    predictions: str = Field(exclude=True)
    predictions_reused: bool = Field(exclude=True)


class ResultParams(Notes, frozen=True):
    path: str  # Of the `benchmark.json`.
    origin: Origin
    incomparable: str | None
    lower_bounds: Sequence[str] = LOWER_BOUNDS


def plan_results(planner: Planner) -> Iterator[Task[ResultParams]]:
    scored = planner.all_shards(ClusterScores)
    names = {key: {str(shard.labels[key]) for shard in scored} for key in ("scope", "tool")}
    caveats = {
        scope: scope_caveat(planner.table(planner.select(ClusterScores, scope=scope)), clusters_of(planner.study))
        for scope in names["scope"]
    }

    def params(labels: Labels) -> ResultParams:
        scope, tool = (_file_name(str(labels[key]), among) for key, among in names.items())
        return ResultParams(
            **dict(_notes(planner)),
            path=f"clusters/{scope}/{tool}.benchmark.json",
            origin=_origin(planner, labels),
            incomparable=caveats[str(labels["scope"])],
        )

    return tasks_after(planner, [ClusterScores, ClusterMatches, JudgedClusters], params)


def build_results(work: Work[ResultParams]) -> None:
    (matches,) = work.shards(ClusterMatches)
    result = json.loads((work.store.shards / matches.folder / RESULT_FILE).read_bytes())
    work.public(work.params.path).write_bytes(as_json(result | {"provenance": _provenance(work)}))
    reason = work.params.incomparable
    work.warn(COMPARABLE, bool(reason), f"result, {describe(work.labels)}, is not comparable: {reason}")
    work.write(ClusterResults, work.sql("cluster_results"))
    work.write(ClusterClassRecall, work.sql("cluster_class_recall"))


def plan_sweep(planner: Planner) -> Iterator[Task[Notes]]:
    notes = _notes(planner)
    for task in tasks_after(planner, [ClusterMatches, JudgedClusters, JudgedPredictions], lambda labels: notes):
        has_score = any(entry.format != "antismash" for entry in entries_of(planner, task.labels).values())
        yield task if task.not_run or has_score else Task(task.labels, not_run="antiSMASH gives no score")


def build_sweep(work: Work[Notes]) -> pa.Table:
    return work.sql("cluster_sweep")


def _notes(planner: Planner) -> Notes:
    (truth,) = planner.select(KnownClusters)
    return Notes(experiment=planner.study.name, recall_note=recall_caveat(TruthFacts.of(truth).n_unbounded))


def _origin(planner: Planner, labels: Labels) -> Origin:
    entries = entries_of(planner, labels)
    shards = [shard for entry in entries for shard in planner.select(ClusterPredictions, entry=entry)]
    n_genomes = [PredictionFacts.of(shard).n_genomes for shard in shards]
    paths = [path for entry in entries.values() for path in entry.path]
    run_id = planner.upstream[ClusterPredictions.table_name()].run_id
    criteria = clusters_of(planner.study).criteria
    return Origin(
        pool=" ".join(path if isinstance(path, str) else path.url for path in paths),
        pool_n_genomes=None if None in n_genomes else sum(filter(None, n_genomes)),
        evaluate_args=" ".join(f"--{name.replace('_', '-')} {value}" for name, value in criteria),
        study_folder=planner.study.file.parent,
        predictions=" ".join(str(part.relative_to(planner.store.out)) for part in planner.store.parts(shards)),
        predictions_reused=all(shard.run_id != run_id for shard in shards),
    )


def _provenance(work: Work[ResultParams]) -> dict[str, Any]:
    origin = work.params.origin
    return {
        "user": _user(),
        "host": socket.gethostname(),
        "written_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "scope": work.labels["scope"],
        "label": work.params.experiment,
        "tool": work.labels["tool"],
        "pool": origin.pool,
        "pool_n_genomes": origin.pool_n_genomes,
        "predictions": origin.predictions,
        "predictions_reused": origin.predictions_reused,
        "git_commit": _git_commit(origin.study_folder),
        "evaluate_args": origin.evaluate_args,
    }


def _user() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # Containers run under ids that have no account.
        return "unknown"


def _git_commit(folder: Path) -> str | None:
    try:
        answer = subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return None
    return answer.stdout.strip()


def _file_name(name: str, among: Collection[str]) -> str:
    """The name itself where every file system takes it and tells it from the others; else a form with its hash."""
    safe = re.sub(r"[^\w .+,=()@-]|^[. ]|[. ]$", "_", name).encode()[:200].decode(errors="ignore")
    has_twin = sum(other.casefold() == name.casefold() for other in among) > 1
    return name if safe == name and not has_twin else f"{safe}~{digest(name)[:8]}"
