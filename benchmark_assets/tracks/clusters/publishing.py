"""What the track publishes for each scope and tool: rows of `cluster_results`, and a `benchmark.json`."""

import getpass
import json
import re
import socket
import subprocess
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import BaseModel, Field

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.store.records import Labels, describe, digest
from benchmark_assets.tracks.clusters.result import LOWER_BOUNDS, MUST_AGREE, as_json, why_incomparable
from benchmark_assets.tracks.clusters.scoring_steps import RESULT_FILE, criteria_of, entries_of, following, notes_of
from benchmark_assets.tracks.clusters.tables import ClusterPredictions, ClusterScores

COMPARABLE = Check(
    "cluster_results_are_comparable",
    "The tools of a scope were scored on one explicit list of contigs, with the same known clusters and criteria.",
    is_blocking=False,
)


class Occasion(BaseModel):
    """Facts about the run that writes a result. They stay out of its key, or every run would write it again."""

    study_folder: Path = Field(exclude=True)
    predictions: str = Field(exclude=True)
    predictions_reused: bool = Field(exclude=True)


def plan_results(planner: Planner) -> Iterator[Task]:
    everything = [shard.labels for shard in planner.all_shards(ClusterScores)]
    for task in following(planner, ClusterScores):
        if task.not_run:
            yield task
            continue
        scope, tool = (
            _file_name(str(task.labels[key]), {str(labels[key]) for labels in everything}) for key in ("scope", "tool")
        )
        peers = {
            str(shard.labels["tool"]): {field: shard.facts.get(field) for field in ("scope.source", *MUST_AGREE)}
            for shard in planner.select(ClusterScores, scope=task.labels["scope"])
        }
        params = {
            **notes_of(planner),
            **_origin(planner, task.labels),
            "lower_bounds": list(LOWER_BOUNDS),
            "incomparable": "; ".join(why_incomparable(peers)) or None,
            "path": f"clusters/{scope}/{tool}.benchmark.json",
        }
        yield Task(task.labels, task.uses, params=params)


def build_results(work: Work) -> pa.Table:
    (scores,) = work.shards(ClusterScores)
    result = json.loads((work.store.shards / scores.folder / RESULT_FILE).read_bytes())
    file = work.folder / "public" / work.params["path"]
    file.parent.mkdir(parents=True)
    file.write_bytes(as_json(result | {"provenance": _provenance(work)}))
    reason = work.params["incomparable"]
    work.warn(COMPARABLE, bool(reason), f"result, {describe(work.labels)}, is not comparable: {reason}")
    return work.sql("cluster_results")


def _origin(planner: Planner, labels: Labels) -> dict[str, Any]:
    entries = entries_of(planner, labels)
    shards = [shard for entry in entries for shard in planner.select(ClusterPredictions, entry=entry)]
    n_genomes = [shard.facts["n_genomes"] for shard in shards]
    paths = [path for entry in entries.values() for path in entry.path]
    run_id = planner.upstream[ClusterPredictions.table_name()].run_id
    return {
        "pool": " ".join(path if isinstance(path, str) else path.url for path in paths),
        "pool_n_genomes": None if None in n_genomes else sum(n_genomes),
        "evaluate_args": " ".join(f"--{name.replace('_', '-')} {value}" for name, value in criteria_of(planner)),
        "occasion": Occasion(
            study_folder=planner.study.file.parent,
            predictions=" ".join(str(part.relative_to(planner.store.out)) for part in planner.store.parts(shards)),
            predictions_reused=all(shard.run_id != run_id for shard in shards),
        ),
    }


def _provenance(work: Work) -> dict[str, Any]:
    occasion: Occasion = work.params["occasion"]
    return {
        "user": _user(),
        "host": socket.gethostname(),
        "written_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "scope": work.labels["scope"],
        "label": work.params["experiment"],
        "tool": work.labels["tool"],
        "pool": work.params["pool"],
        "pool_n_genomes": work.params["pool_n_genomes"],
        "predictions": occasion.predictions,
        "predictions_reused": occasion.predictions_reused,
        "git_commit": _git_commit(occasion.study_folder),
        "evaluate_args": work.params["evaluate_args"],
    }


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # Containers run under ids that have no account.
        return "unknown"


def _git_commit(folder: Path) -> str | None:
    try:
        answer = subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return answer.stdout.strip()


def _file_name(name: str, among: Collection[str]) -> str:
    """The name itself where every file system takes it and tells it from the others; else a form with its hash."""
    safe = re.sub(r"[^\w .+,=()@-]|^[. ]|[. ]$", "_", name).encode()[:200].decode(errors="ignore")
    has_twin = sum(other.casefold() == name.casefold() for other in among) > 1
    return name if safe == name and not has_twin else f"{safe}~{digest(name)[:8]}"
