"""Gathering every search's scores into the published table."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.scores.tables import Results, Scores


def plan(planner: Planner) -> Iterator[Task]:
    ages = {name: relative.mya for name, relative in planner.study.relatives.items()}
    yield Task(uses=[planner.select(Scores)], params={"experiment": planner.study.name, "mya": ages})


def build(work: Work) -> pa.Table:
    ages = work.params["mya"]
    relatives = pa.table({"relative": pa.array(ages, pa.string()), "mya": pa.array(ages.values(), pa.float64())})
    return work.sql("results", relatives=relatives)


STEP = Step(
    [Asset(Results, models=["results"], storage=Storage.PUBLISHED)],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
)
