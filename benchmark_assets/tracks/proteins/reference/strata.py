"""The subsets of true annotations that are scored apart."""

import re
from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Identity, Plddt, Reachability, Strata


def plan(planner: Planner) -> Iterator[Task]:
    for reachability in planner.select(Reachability):
        truth_set = str(reachability.labels["truth_set"])
        via = planner.study.truth_sets[truth_set].reachable_via
        identity = planner.select(Identity, **reachability.labels)
        truth = [planner.select(Annotations, truth_set=name, relative=None) for name in (truth_set, via) if name]
        yield Task(
            reachability.labels,
            [Selection(Reachability, [reachability]), identity, planner.select(Plddt), *truth],
            params={"reachable_via": via, "has_identity": bool(identity)},
        )


def build(work: Work) -> pa.Table:
    return work.sql("strata")


def stratum_order(axis: str, bin: str) -> tuple[bool, str, float, str]:
    """Sorts `all` first, and the bins of an axis by their lower edge."""
    edge = re.match(r"\d+", bin)
    return axis != "all", axis, int(edge[0]) if edge else float("inf"), bin


STEP = Step([Asset(Strata, models=["strata"])], "subsets", plan, build, lambda study: study.has_domains)
