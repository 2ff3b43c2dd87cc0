"""Matching calls to true annotations, one to one, and giving each call its verdict."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.calls.hits import Loose
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS, DedupCalls, JudgedCalls, RawCalls
from benchmark_assets.tracks.proteins.reference.tables import Annotations
from benchmark_assets.tracks.proteins.scores.stratum import joined

MATCHED_ONCE = Check("no_annotation_matched_twice", "No annotation is matched by two calls.")


def plan(planner: Planner) -> Iterator[Task]:
    for raw in planner.select(RawCalls):
        dedup = planner.select(DedupCalls, **raw.labels)
        truth = planner.select(Annotations, truth_set=raw.labels["truth_set"], relative=None)
        yield Task(
            raw.labels,
            [Selection(RawCalls, [raw]), dedup, truth],
            params={"direction": raw.facts["direction"]},
            facts=Loose(direction=raw.facts["direction"], call_sets=list(CALL_SETS) if dedup else ["raw"]),
        )


def build(work: Work) -> pa.Table:
    return work.sql("judged_calls", matches=match_greedily(work.sql("match_candidates")))


def match_greedily(candidates: pa.Table) -> pa.Table:
    """Walks the pairs in order, and takes each whose call and annotation are both still free."""
    calls, annotations = (
        joined(candidates, "dedup_or_raw", "protein", "family", *ends).dictionary_encode().indices.to_numpy().tolist()
        for ends in (("start", "end"), ("true_start", "true_end"))
    )
    used_calls, used_annotations, taken = set(), set(), []
    for row, (call, annotation) in enumerate(zip(calls, annotations, strict=True)):
        if call not in used_calls and annotation not in used_annotations:
            used_calls.add(call)
            used_annotations.add(annotation)
            taken.append(row)
    return candidates.take(pa.array(taken, pa.int64()))


STEP = Step(
    [Asset(JudgedCalls, models=["match_candidates", "judged_calls"], checks=[MATCHED_ONCE], storage=Storage.BULKY)],
    "calls",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
