"""What a track gives the rest of the platform."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from benchmark_assets.study.model import Study

if TYPE_CHECKING:
    from benchmark_assets.costs.workload import Workload
    from benchmark_assets.engine.step import Step
    from benchmark_assets.explain.explanation import Section
    from benchmark_assets.explain.question import Explainer
    from benchmark_assets.explain.versus import Comparer
    from benchmark_assets.pages.experiment import Experiment
    from benchmark_assets.pages.page import Pages
    from benchmark_assets.paper.parts import Paper, Selection
    from benchmark_assets.searches.space import SearchSpace
    from benchmark_assets.store.snapshot import Snapshot


@dataclass(frozen=True)
class Track:
    """Its parts are functions that import what they need, so that a command loads only the part that it uses."""

    is_in: Callable[[Study], bool]
    steps: Callable[[], Sequence[Step[Any]]]
    explainers: Callable[[Snapshot], Iterable[Explainer]]
    leaderboards: Callable[[Snapshot], Iterable[Section]]  # For the terminal, and for Dagster's UI.
    pages: Callable[[], Pages]
    paper: Callable[[Experiment, Selection], Paper]  # For the export.
    comparers: Callable[[Snapshot], Iterable[Comparer]] = lambda snapshot: ()  # For `versus`.
    search_space: Callable[[], SearchSpace] | None = None  # For baselines and the user's commands.
    workloads: Callable[[], Sequence[Workload]] = tuple  # For costs.
