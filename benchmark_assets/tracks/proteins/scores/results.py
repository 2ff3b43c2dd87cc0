"""Gathering every search's scores into the published table."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.scores.tables import Results, Scores


class ResultsParams(Params, frozen=True):
    experiment: str
    ages: list[tuple[str, float | None]]


def plan(planner: Planner) -> Iterator[Task[ResultsParams]]:
    ages = [(name, relative.mya) for name, relative in planner.study.relatives.items()]
    yield Task(uses=[planner.select(Scores)], params=ResultsParams(experiment=planner.study.name, ages=ages))


def build(work: Work[ResultsParams]) -> pa.Table:
    ages = dict(work.params.ages)
    relatives = pa.table({"relative": pa.array(ages, pa.string()), "mya": pa.array(ages.values(), pa.float64())})
    return work.sql("results", relatives=relatives)


STEP = Step(
    [Asset(Results, models=["results"], storage=Storage.PUBLISHED)],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
)
