"""The assets of the gene-cluster track."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.table import Table
from benchmark_assets.inputs.tables import ClusterReferenceFiles, PredictionFiles
from benchmark_assets.tracks.clusters import publishing, reading_steps, scoring_steps
from benchmark_assets.tracks.clusters.tables import (
    ClusterClassRecall,
    ClusterContigs,
    ClusterMatches,
    ClusterPredictions,
    ClusterResults,
    ClusterScores,
    ClusterSweep,
    ContigAliases,
    JudgedClusters,
    JudgedPredictions,
    KnownClusters,
    ScopeContigs,
)

WITHIN_BOTH = Check("overlaps_fit_both_sides", "An overlap is no longer than its cluster or its prediction.")
CONSISTENT = Check(
    "cluster_scores_are_consistent",
    "Fractions lie from 0 to 1 and within their intervals, and no count exceeds its total.",
)

_step: Callable[..., Step[Any]] = partial(Step, group="clusters", is_needed=lambda study: study.clusters is not None)
_MATCHED = [KnownClusters, ClusterPredictions, ClusterContigs]


def _published(table: type[Table], reads: Sequence[type[Table]] = (), checks: Sequence[Check] = ()) -> Asset:
    """Made by the model of its name, with a note on the known clusters."""
    return Asset(table, [KnownClusters, *reads], [table.table_name()], checks, Storage.PUBLISHED)


STEPS: list[Step[Any]] = [
    _step(
        [Asset(KnownClusters, reads=[ClusterReferenceFiles], checks=[reading_steps.HAVE_BOUNDS])],
        plan=reading_steps.plan_known_clusters,
        build=reading_steps.build_known_clusters,
    ),
    _step(
        [Asset(ContigAliases, reads=[ClusterReferenceFiles])],
        plan=reading_steps.plan_aliases,
        build=reading_steps.build_aliases,
        is_needed=lambda study: bool(study.clusters and study.clusters.aliases),
    ),
    _step(
        [Asset(ScopeContigs, reads=[ClusterReferenceFiles])],
        plan=reading_steps.plan_scopes,
        build=reading_steps.build_scope,
        is_needed=lambda study: bool(study.clusters and study.clusters.scopes),
    ),
    _step(
        [Asset(ClusterPredictions, reads=[PredictionFiles], checks=[reading_steps.ONE_POOL])],
        plan=reading_steps.plan_predictions,
        build=reading_steps.build_predictions,
        survives_refusals=True,
    ),
    _step(
        [
            Asset(
                ClusterContigs,
                reads=[KnownClusters, ClusterPredictions, ContigAliases, ScopeContigs],
                checks=[scoring_steps.NO_NEAR_MISSES],
            )
        ],
        plan=scoring_steps.plan_contigs,
        build=scoring_steps.build_contigs,
    ),
    _step(
        [
            Asset(ClusterMatches, reads=[*_MATCHED, ScopeContigs], checks=[WITHIN_BOTH]),
            Asset(JudgedClusters, reads=[*_MATCHED, ClusterMatches]),
            Asset(JudgedPredictions, reads=[*_MATCHED, ClusterMatches]),
            Asset(ClusterScores, reads=[*_MATCHED, JudgedClusters, JudgedPredictions], checks=[CONSISTENT]),
        ],
        plan=scoring_steps.plan_scores,
        build=scoring_steps.build_scores,
        survives_refusals=True,
    ),
    _step(
        [
            _published(ClusterResults, [ClusterPredictions, ClusterMatches], checks=[publishing.COMPARABLE]),
            _published(ClusterClassRecall),
        ],
        plan=publishing.plan_results,
        build=publishing.build_results,
    ),
    _step([_published(ClusterSweep)], plan=publishing.plan_sweep, build=publishing.build_sweep),
]
