"""Gathering every search's scores into the published table. Its millions of labels stay dictionary-encoded."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.codes import starts_run
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.scores.scoring import HALVES
from benchmark_assets.tracks.proteins.scores.tables import Results, Scores
from benchmark_assets.tracks.proteins.scores.truth import each_text


class Ages(Params, frozen=True):
    by_relative: dict[str, float | None]


def plan(planner: Planner) -> Iterator[Task[Ages]]:
    ages = Ages(by_relative={name: relative.mya for name, relative in planner.study.relatives.items()})
    yield Task({"experiment": planner.study.name}, [planner.select(Scores)], params=ages)


def build(work: Work[Ages]) -> pa.Table:
    parts = work.store.read_parts(work.shards(Scores), list(Scores.columns()), True)
    if not (searches := [rows for part in parts for rows in _searches(part)]):
        return Results.from_rows([])
    searches.sort(key=_by_name)
    scores = pa.concat_tables(searches).unify_dictionaries().combine_chunks()
    relative = scores["relative"].combine_chunks()
    ages = pa.array(map(work.params.by_relative.get, relative.dictionary.to_pylist()), pa.float64())
    return scores.append_column("mya", ages.take(relative.indices))


def _searches(scores: pa.Table) -> Iterator[pa.Table]:
    """The published rows of each search of one part, which has them together and in order."""
    scores = scores.filter(~each_text(scores["metric"], lambda names: pc.is_in(names, pa.array(HALVES))))
    starts = np.flatnonzero(starts_run(scores["setting"].combine_chunks().indices.to_numpy()))
    return (scores[start:end] for start, end in pairwise([*starts, len(scores)]))


def _by_name(search: pa.Table) -> list[tuple[bool, str | None]]:
    """A direct tool, which has no relative, comes last."""
    names = (search[label][0].as_py() for label in ("tool", "setting", "relative"))
    return [(name is None, name) for name in names]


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
