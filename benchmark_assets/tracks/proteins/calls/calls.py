"""From a search's hits to its raw and dedup calls."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.hits import hmmer
from benchmark_assets.study.layout import DIRECT_FORMATS
from benchmark_assets.tracks.proteins.calls.hits import Loose
from benchmark_assets.tracks.proteins.calls.tables import DedupCalls, Hits, RawCalls
from benchmark_assets.tracks.proteins.reference.tables import Annotations

SUBSET_OF_RAW = Check("dedup_is_subset_of_raw", "Every dedup call is a raw call.")
_NAMES_DOMAINS_ONLY = {*hmmer.FORMATS, "interproscan"} & {*DIRECT_FORMATS}


def plan_raw(planner: Planner) -> Iterator[Task]:
    for hits in planner.select(Hits):
        relative = hits.labels["relative"]
        for name, truth in planner.study.truth_sets.items():
            on_relative = planner.select(Annotations, truth_set=name, relative=relative)
            not_run = None
            if truth.kind == "features" and hits.facts["format"] in _NAMES_DOMAINS_ONLY:
                not_run = f"{hits.facts['format']} names domain families, and {name} holds features"
            elif not on_relative.rows:
                not_run = f"{relative} has no annotation in {name}"
            # A score times its direction is a merit, of which more is better.
            direction = {"direction": -1 if hits.facts["lower_is_better"] else 1}
            yield Task(
                {**hits.labels, "truth_set": name},
                [Selection(Hits, [hits]), on_relative],
                params=direction,
                facts=Loose(**direction, dedup=hits.facts["dedup"]),
                not_run=not_run,
            )


def build_raw(work: Work) -> pa.Table:
    return work.sql("raw_calls")


def plan_dedup(planner: Planner) -> Iterator[Task]:
    for raw in planner.select(RawCalls):
        yield Task(
            raw.labels,
            [Selection(RawCalls, [raw])],
            params={"direction": raw.facts["direction"]},
            not_run=None if raw.facts["dedup"] else "the study says dedup: false",
        )


def build_dedup(work: Work) -> pa.Table:
    return work.sql("dedup_calls")


STEPS = [
    Step(
        [Asset(RawCalls, models=["raw_calls"], storage=Storage.BULKY)],
        "calls",
        plan_raw,
        build_raw,
        lambda study: study.has_domains,
        on_workers=True,
    ),
    Step(
        [Asset(DedupCalls, models=["dedup_calls"], checks=[SUBSET_OF_RAW], storage=Storage.BULKY)],
        "calls",
        plan_dedup,
        build_dedup,
        lambda study: study.has_domains,
        on_workers=True,
    ),
]
