"""The curves and scores of each search, in every stratum."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics.resampling import MIN_GROUPS, half_weights, use_one_thread
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.calls.tables import JudgedCalls
from benchmark_assets.tracks.proteins.reference.tables import Strata
from benchmark_assets.tracks.proteins.scores.metrics import METRICS, measure
from benchmark_assets.tracks.proteins.scores.stratum import Stratum, load_search, load_truth
from benchmark_assets.tracks.proteins.scores.tables import Curves, Scores

T = TypeVar("T")

RECALL_BOUND = Check("recall_is_at_most_one", "No stratum has more annotations found than it holds.")
PEAK_OF_CURVE = Check("fmax_is_peak_of_curve", "Fmax is the highest F on the stored curve.")


def plan_curves(planner: Planner) -> Iterator[Task]:
    for judged in planner.select(JudgedCalls):
        strata = planner.select(Strata, truth_set=judged.labels["truth_set"], relative=judged.labels["relative"])
        yield Task(judged.labels, [Selection(JudgedCalls, [judged]), strata], params=judged.facts)


def plan_scores(planner: Planner) -> Iterator[Task]:
    for task in plan_curves(planner):
        uses = [*task.uses, planner.select(Curves, **task.labels)]
        yield replace(task, uses=uses, params={**task.params, "bootstrap": planner.study.bootstrap})


def build_curves(work: Work) -> pa.Table:
    return pa.concat_tables(_for_each_stratum(work, _points)).combine_chunks()


def build_scores(work: Work) -> pa.Table:
    use_one_thread()
    strata = _for_each_stratum(work, partial(_scores, work.params["bootstrap"]))
    return Scores.from_rows(list(chain.from_iterable(strata)))


def _points(labels: dict[str, str], stratum: Stratum) -> pa.Table:
    curve = stratum.curve
    points = {
        "cutoff": curve.cutoffs * stratum.search.direction + 0.0,
        "n_kept": curve.kept.sum(0),
        "precision": curve.precision,
        "recall": curve.recall,
        "f": curve.f,
    }
    return pa.table({name: pa.repeat(label, len(curve.f)) for name, label in labels.items()} | points)


def _scores(bootstrap: Bootstrap, labels: dict[str, str], stratum: Stratum) -> list[dict[str, Any]]:
    rows = [labels | measure(stratum, metric, bootstrap) for metric in METRICS]
    if stratum.n_groups >= MIN_GROUPS:
        halves = stratum.grouped_curve.fmax(half_weights(bootstrap, stratum.n_groups))
        for half, value in zip(("first", "second"), np.minimum(halves, 1), strict=True):
            rows.append(labels | {"metric": f"fmax_{half}_half", "value": value})
    return rows


def _for_each_stratum(work: Work, function: Callable[[dict[str, str], Stratum], T]) -> list[T]:
    truth = load_truth(*work.store.parts(work.shards(Strata)))
    (judged,) = work.shards(JudgedCalls)

    def of_call_set(call_set: str) -> list[T]:
        return [
            function({"dedup_or_raw": call_set, "stratum_axis": stratum.axis, "stratum_bin": stratum.bin}, stratum)
            for stratum in load_search(work.store, truth, judged, call_set)
        ]

    with ThreadPoolExecutor(work.threads) as threads:
        return list(chain.from_iterable(threads.map(of_call_set, judged.facts["call_sets"])))


STEPS = [
    Step(
        [Asset(Curves, reads=[JudgedCalls, Strata], storage=Storage.BULKY)],
        "scores",
        plan_curves,
        build_curves,
        lambda study: study.has_domains,
        on_workers=True,
    ),
    Step(
        [Asset(Scores, reads=[JudgedCalls, Strata], checks=[RECALL_BOUND, PEAK_OF_CURVE], storage=Storage.BULKY)],
        "scores",
        plan_scores,
        build_scores,
        lambda study: study.has_domains,
        on_workers=True,
    ),
]
