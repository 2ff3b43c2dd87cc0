"""Every step of the platform. A study's graph is those that it needs."""

from benchmark_assets.baselines import steps as baselines
from benchmark_assets.clusters import steps as clusters
from benchmark_assets.compute import steps as compute
from benchmark_assets.domains import (
    annotations,
    calls,
    coverage,
    hits,
    judging,
    proteins,
    rankings,
    results,
    scoring,
    sequences,
    strata,
    subset_steps,
    truth_rows,
)
from benchmark_assets.inputs import steps as sources
from benchmark_assets.publishing import catalog, provenance
from benchmark_assets.report import steps as report

STEPS = [
    *sources.STEPS,
    sequences.STEP,
    truth_rows.STEP,
    proteins.STEP,
    *annotations.STEPS,
    *subset_steps.STEPS,
    *baselines.STEPS,
    strata.STEP,
    hits.STEP,
    *calls.STEPS,
    judging.STEP,
    *scoring.STEPS,
    results.STEP,
    rankings.STEP,
    coverage.STEP,
    *compute.STEPS,
    *clusters.STEPS,
    catalog.STEP,
    *report.STEPS,
    provenance.STEP,
]
