"""The assets of the gene-cluster track."""

from functools import partial

from benchmark_assets.engine.step import Check, Step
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
CONSISTENT = Check("cluster_scores_are_consistent", "Fractions lie from 0 to 1, and no count exceeds its total.")

_step = partial(Step, group="clusters", is_needed=lambda study: study.clusters is not None)
_SCENE = [KnownClusters, ClusterPredictions, ClusterContigs]

STEPS = [
    _step(
        KnownClusters,
        plan=reading_steps.plan_known_clusters,
        build=reading_steps.build_known_clusters,
        reads=[ClusterReferenceFiles],
        checks=[reading_steps.HAVE_BOUNDS],
    ),
    _step(
        ContigAliases,
        plan=reading_steps.plan_aliases,
        build=reading_steps.build_aliases,
        is_needed=lambda study: bool(study.clusters and study.clusters.aliases),
        reads=[ClusterReferenceFiles],
    ),
    _step(
        ScopeContigs,
        plan=reading_steps.plan_scopes,
        build=reading_steps.build_scope,
        is_needed=lambda study: bool(study.clusters and study.clusters.scopes),
        reads=[ClusterReferenceFiles],
    ),
    _step(
        ClusterPredictions,
        plan=reading_steps.plan_predictions,
        build=reading_steps.build_predictions,
        reads=[PredictionFiles],
        checks=[reading_steps.ONE_POOL],
        survives_refusals=True,
    ),
    _step(
        ClusterContigs,
        plan=scoring_steps.plan_contigs,
        build=scoring_steps.build_contigs,
        reads=[KnownClusters, ClusterPredictions, ContigAliases, ScopeContigs],
        checks=[scoring_steps.NO_NEAR_MISSES],
    ),
    _step(
        ClusterMatches,
        plan=scoring_steps.plan_matches,
        build=scoring_steps.build_matches,
        reads=[*_SCENE, ScopeContigs],
        checks=[WITHIN_BOTH],
        survives_refusals=True,
    ),
    _step(
        JudgedClusters,
        plan=scoring_steps.plan_judged,
        build=scoring_steps.build_judged_clusters,
        reads=[*_SCENE, ClusterMatches],
    ),
    _step(
        JudgedPredictions,
        plan=scoring_steps.plan_judged,
        build=scoring_steps.build_judged_predictions,
        reads=[*_SCENE, ClusterMatches],
    ),
    _step(
        ClusterScores,
        plan=scoring_steps.plan_scores,
        build=scoring_steps.build_scores,
        reads=[*_SCENE, JudgedClusters, JudgedPredictions],
        checks=[CONSISTENT],
    ),
    _step(
        ClusterResults,
        plan=publishing.plan_results,
        build=publishing.build_results,
        models=["cluster_results"],
        reads=[KnownClusters, ClusterPredictions],
        checks=[publishing.COMPARABLE],
        published_as="cluster_results.parquet",
    ),
    _step(
        ClusterClassRecall,
        plan=scoring_steps.plan_class_recall,
        build=scoring_steps.build_class_recall,
        models=["cluster_class_recall"],
        reads=[KnownClusters],
        published_as="cluster_class_recall.parquet",
    ),
    _step(
        ClusterSweep,
        plan=scoring_steps.plan_sweep,
        build=scoring_steps.build_sweep,
        models=["cluster_sweep"],
        reads=[KnownClusters],
        published_as="cluster_sweep.parquet",
    ),
]
