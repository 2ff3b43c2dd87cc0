"""Which number is asked about, and who answers for it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmark_assets.errors import UsageError, listed, near_match

if TYPE_CHECKING:
    from benchmark_assets.explain.explanation import Explanation
    from benchmark_assets.store.snapshot import Snapshot

RANKING_FIGURES = ("gap_to_leader", "cross_fitted_fmax")


@dataclass(frozen=True)
class Question:
    tool: str
    metric: str
    setting: str | None = None
    relative: str | None = None
    truth_set: str | None = None
    calls: str = "raw"
    stratum: str = "all"
    stage: str | None = None
    scope: str | None = None
    protein: str | None = None


def explain(snapshot: "Snapshot", question: Question) -> "Explanation":
    """Each kind of number has its own module, imported when it is asked for."""
    from benchmark_assets.domains.metrics import METRICS

    known: list[str] = []
    if snapshot.study.has_domains:
        costs = [name for name, kind in snapshot.manifest("compute").columns.items() if kind != "string"]
        known += [*METRICS, *RANKING_FIGURES, *costs]
        if question.metric in METRICS:
            from benchmark_assets.explain.scores import explain_score

            return explain_score(snapshot, question)
        if question.metric in RANKING_FIGURES:
            from benchmark_assets.explain.rankings import explain_ranking

            return explain_ranking(snapshot, question)
        if question.metric in costs:
            from benchmark_assets.explain.costs import explain_cost

            return explain_cost(snapshot, question)
    if snapshot.study.clusters:
        known += (figures := list(dict.fromkeys(snapshot.published_table("cluster_results")["metric"].to_pylist())))
        if question.metric in figures:
            from benchmark_assets.explain.clusters import explain_cluster_figure

            return explain_cluster_figure(snapshot, question)
    hint = near_match(question.metric, known)
    raise UsageError(f"There is no --metric {question.metric!r}{hint}. The choices are: {listed(known, 80)}.")
