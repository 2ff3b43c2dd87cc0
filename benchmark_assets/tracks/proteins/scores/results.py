"""Gathering every search's scores into the published table. Its millions of labels stay dictionary-encoded."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.codes import packed
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.scores.scoring import HALVES
from benchmark_assets.tracks.proteins.scores.tables import Results, Scores

_ORDER = ("tool", "setting", "relative", "truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin", "metric")


class Ages(Params, frozen=True):
    by_relative: dict[str, float | None]


def plan(planner: Planner) -> Iterator[Task[Ages]]:
    ages = Ages(by_relative={name: relative.mya for name, relative in planner.study.relatives.items()})
    yield Task({"experiment": planner.study.name}, [planner.select(Scores)], params=ages)


def build(work: Work[Ages]) -> pa.Table:
    if not (parts := list(work.store.read_parts(work.shards(Scores), list(Scores.columns()), True))):
        return Results.from_rows([])
    scores = pa.concat_tables(parts).unify_dictionaries().combine_chunks()
    order = np.argsort(packed(*(_ranks(scores[name].combine_chunks()) for name in _ORDER)))
    metric, relative = scores["metric"].combine_chunks(), scores["relative"].combine_chunks()
    is_published = ~np.asarray(pc.is_in(metric.dictionary, pa.array(HALVES)))[metric.indices.to_numpy()]
    ages = pa.array(map(work.params.by_relative.get, relative.dictionary.to_pylist()), pa.float64())
    return scores.append_column("mya", ages.take(relative.indices)).take(order[is_published[order]])


def _ranks(names: pa.DictionaryArray) -> Integers:
    """Each row's place among the names in alphabetical order, with null last."""
    ranks = np.array([*pc.rank(names.dictionary).to_pylist(), len(names.dictionary) + 1], np.int32)
    return np.asarray(ranks.take(names.indices.fill_null(-1).to_numpy()))


STEP = Step(
    [
        Asset(
            Results,
            [Scores],
            lineage={name: [f"scores.{name}"] for name in Scores.columns()},
            storage=Storage.PUBLISHED,
        )
    ],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
)
