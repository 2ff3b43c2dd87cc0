"""The curves and scores of each search, in every stratum."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from benchmark_assets.domains.metrics import METRICS, measure
from benchmark_assets.domains.resampling import half_weights, use_one_thread
from benchmark_assets.domains.stratum import Stratum, Truth, load_search
from benchmark_assets.schemas.calls import JudgedCalls
from benchmark_assets.schemas.reference import Strata
from benchmark_assets.schemas.scores import Curves, Scores
from benchmark_assets.store.step import Check, Planner, Selection, Step, Task
from benchmark_assets.store.work import Work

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
    curves = []
    for labels, stratum in _strata(work):
        curve = stratum.curve
        points = {
            "cutoff": curve.cutoffs * stratum.search.direction + 0.0,
            "n_kept": curve.kept.sum(0),
            "precision": curve.precision,
            "recall": curve.recall,
            "f": curve.f,
        }
        curves.append(pa.table({name: pa.repeat(label, len(curve.f)) for name, label in labels.items()} | points))
    return pa.concat_tables(curves).combine_chunks()


def build_scores(work: Work) -> pa.Table:
    use_one_thread()
    bootstrap = work.params["bootstrap"]
    rows = []
    for labels, stratum in _strata(work):
        rows += [labels | measure(stratum, metric, bootstrap) for metric in METRICS]
        if stratum.n_groups > 1:
            halves = stratum.curve.weighted_fmax(stratum.group, half_weights(bootstrap, stratum.n_groups))
            for half, value in zip(("first", "second"), np.minimum(halves, 1), strict=True):
                rows.append(labels | {"metric": f"fmax_{half}_half", "value": value})
    return Scores.from_rows(rows)


def _strata(work: Work) -> Iterator[tuple[dict[str, str], Stratum]]:
    truth = Truth(work.table(Strata))
    (judged,) = work.shards(JudgedCalls)
    for call_set in judged.facts["call_sets"]:
        for stratum in load_search(work.store, truth, judged, call_set):
            yield {"dedup_or_raw": call_set, "stratum_axis": stratum.axis, "stratum_bin": stratum.bin}, stratum


STEPS = [
    Step.per_search(Curves, "scores", plan_curves, build_curves, reads=[JudgedCalls, Strata]),
    Step.per_search(
        Scores, "scores", plan_scores, build_scores, reads=[JudgedCalls, Strata], checks=[RECALL_BOUND, PEAK_OF_CURVE]
    ),
]
