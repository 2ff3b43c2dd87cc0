"""The assets of the protein track."""

from benchmark_assets.tracks.proteins.calls import calls, hits, judging
from benchmark_assets.tracks.proteins.reference import (
    annotations,
    families,
    identity,
    plddt,
    proteins,
    sequences,
    strata,
    truth_rows,
)
from benchmark_assets.tracks.proteins.scores import coverage, rankings, results, scoring

STEPS = [
    sequences.STEP,
    truth_rows.STEP,
    families.STEP,
    proteins.STEP,
    *annotations.STEPS,
    identity.STEP,
    plddt.STEP,
    strata.STEP,
    hits.STEP,
    *calls.STEPS,
    judging.STEP,
    *scoring.STEPS,
    results.STEP,
    rankings.STEP,
    coverage.STEP,
]
