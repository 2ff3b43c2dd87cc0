"""Which searches have scores, and why the others have none."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS, DedupCalls, Hits, RawCalls
from benchmark_assets.tracks.proteins.scores.tables import Coverage


def plan(planner: Planner) -> Iterator[Task]:
    yield Task({"experiment": planner.study.name}, params={"rows": list(_rows(planner))})


def _rows(planner: Planner) -> Iterator[dict[str, Any]]:
    study = planner.study
    hits, raw, dedup = (
        {tuple(shard.labels.values()): shard for shard in planner.all_shards(schema)}
        for schema in (Hits, RawCalls, DedupCalls)
    )
    searches = {
        (tool, setting, other): None
        for tool, setting, relative in hits
        for other in (study.relatives if relative else [None])
    }
    for search, truth_set, call_set in product(searches, study.truth_sets, CALL_SETS):
        row: dict[str, Any] = dict(zip(("tool", "setting", "relative"), search, strict=True))
        row |= {"truth_set": truth_set, "dedup_or_raw": call_set}
        if not (found := hits.get(search)):
            yield row | {"status": "not_run", "reason": "no file for this relative"}
            continue
        chain = [found, raw.get((*search, truth_set)), dedup.get((*search, truth_set)) if call_set == "dedup" else None]
        stopped = next((shard for shard in chain if shard and shard.status in ("refused", "not_run")), None)
        yield row | {
            "status": stopped.status if stopped else "scored",
            "reason": stopped and stopped.reason,
            "version": found.facts["version"],
            "n_hits": found.rows if found.status == "done" else None,
        }


def build(work: Work) -> pa.Table:
    return Coverage.from_rows(work.params["rows"])


STEP = Step(
    [Asset(Coverage, reads=[Hits, RawCalls, DedupCalls])], "results", plan, build, lambda study: study.has_domains
)
