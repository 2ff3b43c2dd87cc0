"""Which steps share a Dagster op. Within one, the workers go on with a step while Dagster records the last."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.step import Step
from benchmark_assets.orchestration.scores import shows_scores


def steps_by_op(graph: Graph) -> dict[str, list[Step[Any]]]:
    """An op for each group, and one for each step that runs or reads the searches, so that its time is seen.

    A group is split where another op has to run in the middle of it.
    """
    ops: dict[str, list[Step[Any]]] = {}
    op_of: dict[str, str] = {}
    waits_for: dict[str, set[str]] = {}
    for step in graph:
        name = step.name if step.on_workers and step.survives_refusals else step.group
        upstream = {op_of[asset] for asset in graph.inputs(step)}
        candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
        op = next(op for op in candidates if not any(_follows(other, op, waits_for) for other in upstream - {op}))
        ops.setdefault(op, []).append(step)
        waits_for.setdefault(op, set()).update(upstream - {op})
        op_of |= {asset.name: op for asset in step.assets}
    return {op: _scores_last(graph, steps) for op, steps in ops.items()}


def _scores_last(graph: Graph, steps: list[Step[Any]]) -> list[Step[Any]]:
    """An asset that shows a leaderboard waits for the other tables that go into it, unless one is made from it."""
    needed = {asset for step in steps for asset in graph.inputs(step)}

    def waits(step: Step[Any]) -> bool:
        names = {asset.name for asset in step.assets}
        return any(map(shows_scores, names)) and not names & needed

    return sorted(steps, key=waits)


def _follows(op: str, other: str, waits_for: Mapping[str, set[str]]) -> bool:
    return any(earlier == other or _follows(earlier, other, waits_for) for earlier in waits_for[op])
