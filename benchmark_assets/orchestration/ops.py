"""Which steps share a Dagster op. Within one, the workers go on with a step while Dagster records the last."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.step import Step

AFTER_SEARCHES = "results"
# The small steps of these groups fill the time in which the reference is read.
_OP_OF_GROUP = dict.fromkeys(("subsets", "searches", "scores"), "reference")


def steps_by_op(graph: Graph) -> dict[str, list[Step[Any]]]:
    """One op for each step that runs or scores searches, so that its time is seen, and one for all that follows them.

    The other steps go by their group. An op is split where another has to run in the middle of it.
    """
    ops: dict[str, list[Step[Any]]] = {}
    op_of: dict[str, str] = {}
    waits_for: dict[str, set[str]] = {}
    from_searches: set[str] = set()
    for step in graph:
        is_search = step.on_workers and step.survives_refusals
        is_after = not from_searches.isdisjoint(graph.inputs(step))
        if is_search or is_after:
            from_searches.update(asset.name for asset in step.assets)
        name = step.name if is_search else AFTER_SEARCHES if is_after else _OP_OF_GROUP.get(step.group, step.group)
        upstream = {op_of[asset] for asset in graph.inputs(step)}
        candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
        op = next(op for op in candidates if not any(_follows(other, op, waits_for) for other in upstream - {op}))
        ops.setdefault(op, []).append(step)
        waits_for.setdefault(op, set()).update(upstream - {op})
        op_of |= {asset.name: op for asset in step.assets}
    return ops


def _follows(op: str, other: str, waits_for: Mapping[str, set[str]]) -> bool:
    return any(earlier == other or _follows(earlier, other, waits_for) for earlier in waits_for[op])
