"""Each tool's cost. All that the sums are divided and priced by is stored, so that they can be done again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from benchmark_assets.costs.tables import Compute, CostBases, Executions, Tasks
from benchmark_assets.costs.workload import Workload, tools_by_track, track_of
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import UsageError, listed
from benchmark_assets.study.compute import Prices, ReportedCost
from benchmark_assets.study.search import DEFAULT_SETTING

ADD_UP = Check("costs_match_executions", "Measured core-hours are those of the counted executions, or else unknown.")


class Key(NamedTuple):
    track: str
    tool: str
    setting: str | None
    stage: str


class Basis(BaseModel):
    """What the study and its hits say of one key."""

    n_scored_relatives: int | None = None
    has_foreign_queries: bool = False
    reported: ReportedCost | None = None


class CostParams(Params, frozen=True):
    bases: list[tuple[Key, Basis]]
    queries_by_track: dict[str, int | None]
    prices: Prices
    refused_traces: str | None


def step(workloads: Sequence[Workload]) -> Step[CostParams]:
    reads: list[type[Table]] = [Executions, Tasks, *(table for workload in workloads for table in workload.reads)]
    return Step(
        [Asset(CostBases, reads=reads), Asset(Compute, models=["compute"], checks=[ADD_UP], storage=Storage.PUBLISHED)],
        "compute",
        partial(plan, workloads),
        build,
        lambda study: True,
    )


def plan(workloads: Sequence[Workload], planner: Planner) -> Iterator[Task[CostParams]]:
    study = planner.study
    tools, decoys = tools_by_track(workloads, study), study.decoys
    searched = [(workload.track, workload.measure(planner)) for workload in workloads if workload.track in tools]
    bases: dict[Key, Basis] = defaultdict(Basis)
    for track, found in searched:
        for search in (search for search in found.searches if search.relative not in decoys):
            basis = bases[Key(track, search.tool, search.setting, "search")]
            basis.n_scored_relatives = (basis.n_scored_relatives or 0) + bool(search.relative)
            basis.has_foreign_queries |= search.has_foreign_queries
    for index, entry in enumerate(study.compute.reported):
        place = f"compute.reported.{index}"
        setting = entry.setting or (DEFAULT_SETTING if entry.stage == "search" else None)
        basis = bases[Key(track_of(entry.tool, entry.track, tools, place), entry.tool, setting, entry.stage)]
        if basis.reported:
            raise UsageError(
                f"{study.file} ({place}): an earlier entry has this tool, setting and stage. "
                "Add their figures up in one entry."
            )
        basis.reported = entry
    refused = [shard.labels["file"] for shard in planner.all_shards(Tasks) if shard.status == "refused"]
    params = CostParams(
        bases=list(bases.items()),
        queries_by_track={track: found.n_queries for track, found in searched},
        prices=study.compute.prices,
        refused_traces=listed(refused) or None,
    )
    yield Task({"experiment": study.name}, [planner.select(Executions)], params=params)


def build(work: Work[CostParams]) -> None:
    params = work.params
    executions = work.table(Executions, [*Key._fields, "is_on_decoy"]).to_pylist()
    timed = {Key(*map(row.get, Key._fields)) for row in executions if row["tool"] and not row["is_on_decoy"]}
    bases = dict.fromkeys(timed, Basis()) | dict(params.bases)
    rows = [
        {
            **work.labels,
            **key._asdict(),
            "n_study_queries": params.queries_by_track[key.track],
            "has_foreign_queries": basis.has_foreign_queries,
            "n_scored_relatives": basis.n_scored_relatives,
            "usd_per_core_hour": params.prices.cpu_hour,
            "usd_per_gpu_hour": params.prices.gpu_hour,
            "refused_traces": params.refused_traces,
            "is_reported": basis.reported is not None,
            **{f"reported_{name}": value for name, value in basis.reported or ()},
        }
        for key, basis in sorted(bases.items(), key=lambda item: str(item[0]))
    ]
    table = CostBases.from_rows(rows)
    work.write(CostBases, table)
    work.write(Compute, work.sql("compute", cost_bases=table))
