"""The assets of the protein track."""

from typing import Any

from benchmark_assets.engine.step import Step
from benchmark_assets.tracks.proteins import flawless, one_pass
from benchmark_assets.tracks.proteins.diagnosis import step as diagnosis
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
from benchmark_assets.tracks.proteins.scores import coverage, rankings, results

STEPS: list[Step[Any]] = [
    sequences.STEP,
    truth_rows.STEP,
    families.STEP,
    proteins.STEP,
    *annotations.STEPS,
    identity.STEP,
    plddt.STEP,
    strata.STEP,
    one_pass.STEP,
    flawless.STEP,
    results.STEP,
    rankings.STEP,
    coverage.STEP,
    diagnosis.STEP,
]
