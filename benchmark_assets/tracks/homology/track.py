"""The homology track's entry in the list of tracks."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from benchmark_assets.tracks.homology.needs import has_pairs
from benchmark_assets.tracks.track import Track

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


def _steps() -> Sequence[Step[Any]]:
    from benchmark_assets.tracks.homology.steps import STEPS

    return STEPS


def _explainers(snapshot: Snapshot) -> Iterable[Explainer]:
    from benchmark_assets.tracks.homology.explain import chance, rankings, scores

    return (scores.EXPLAINER, rankings.EXPLAINER, chance.EXPLAINER) if "homology" in snapshot.assets else ()


def _comparers(snapshot: Snapshot) -> Iterable[Comparer]:
    from benchmark_assets.tracks.homology.explain.versus import comparer

    return [comparer(snapshot)]


def _leaderboards(snapshot: Snapshot) -> Iterable[Section]:
    from benchmark_assets.tracks.homology.leaderboard import leaderboards

    return leaderboards(snapshot)


def _pages() -> Pages:
    from benchmark_assets.tracks.homology.pages.site import PAGES

    return PAGES


def _paper(experiment: Experiment, selection: Selection) -> Paper:
    from benchmark_assets.tracks.homology.paper import paper

    return paper(experiment, selection)


def _search_space() -> SearchSpace:
    from benchmark_assets.tracks.homology.searching import SPACE

    return SPACE


def _workloads() -> Sequence[Workload]:
    from benchmark_assets.tracks.homology.searching import WORKLOADS

    return WORKLOADS


TRACK = Track(
    has_pairs,
    _steps,
    _explainers,
    _leaderboards,
    _pages,
    paper=_paper,
    comparers=_comparers,
    search_space=_search_space,
    workloads=_workloads,
)
