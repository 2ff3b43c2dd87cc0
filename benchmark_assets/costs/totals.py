"""Each tool's cost. All that the sums are divided and priced by is stored, so that they can be done again."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from benchmark_assets.costs.tables import Compute, CostBases, Executions, Tasks
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import UsageError, listed
from benchmark_assets.study.search import DEFAULT_SETTING
from benchmark_assets.tracks.proteins.calls.tables import Hits
from benchmark_assets.tracks.proteins.reference.tables import Proteins

ADD_UP = Check("costs_match_executions", "Measured core-hours are those of the counted executions, or else unknown.")

Key = tuple[str | None, ...]


def plan_bases(planner: Planner) -> Iterator[Task]:
    study = planner.study
    bases: dict[Key, dict[str, Any]] = defaultdict(dict)
    for shard in planner.select(Hits):
        basis = bases[shard.labels["tool"], shard.labels["setting"], "search"]
        basis["n_scored_relatives"] = basis.get("n_scored_relatives", 0) + bool(shard.labels["relative"])
        if shard.facts["n_foreign_queries"]:
            basis["has_foreign_queries"] = True
    for index, entry in enumerate(study.compute.reported):
        setting = entry.setting or (DEFAULT_SETTING if entry.stage == "search" else None)
        basis = bases[entry.tool, setting, entry.stage]
        if basis.get("is_reported"):
            raise UsageError(
                f"{study.file} (compute.reported.{index}): an earlier entry has this tool, setting and stage. "
                "Add their figures up in one entry."
            )
        basis |= {"is_reported": True, **{f"reported_{name}": value for name, value in entry}}
    refused = [shard.labels["file"] for shard in planner.all_shards(Tasks) if shard.status == "refused"]
    defaults = {
        "experiment": study.name,
        "n_study_queries": planner.select(Proteins, relative=None).rows,
        "usd_per_core_hour": study.compute.prices.cpu_hour,
        "usd_per_gpu_hour": study.compute.prices.gpu_hour,
        "refused_traces": listed(refused) or None,
        "has_foreign_queries": False,
        "is_reported": False,
    }
    yield Task(uses=[planner.select(Executions)], params={"defaults": defaults, "bases": list(bases.items())})


def build_bases(work: Work) -> pa.Table:
    timed = work.table(Executions, CostBases.key()).group_by(CostBases.key()).aggregate([]).to_pylist()
    bases: dict[Key, dict[str, Any]] = {
        tuple(row[name] for name in CostBases.key()): {} for row in timed if row["tool"]
    } | dict(work.params["bases"])
    return CostBases.from_rows(
        [
            work.params["defaults"] | dict(zip(CostBases.key(), key, strict=True)) | bases[key]
            for key in sorted(bases, key=str)
        ]
    )


def plan_compute(planner: Planner) -> Iterator[Task]:
    yield Task(uses=[planner.select(Executions), planner.select(CostBases)])


def build_compute(work: Work) -> pa.Table:
    return work.sql("compute")


STEPS = [
    Step(
        [Asset(CostBases, reads=[Executions, Hits, Proteins, Tasks])],
        "compute",
        plan_bases,
        build_bases,
        lambda study: study.has_domains,
    ),
    Step(
        [Asset(Compute, models=["compute"], checks=[ADD_UP], storage=Storage.PUBLISHED)],
        "compute",
        plan_compute,
        build_compute,
        lambda study: study.has_domains,
    ),
]
