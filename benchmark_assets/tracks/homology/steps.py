"""The assets of the homology track."""

from typing import Any

from benchmark_assets.engine.step import Step
from benchmark_assets.inputs.steps import source_step
from benchmark_assets.tracks.homology import decoys, domains, protein_pairs, rankings, scop_pairs, scoring
from benchmark_assets.tracks.homology.tables import ScopFiles

STEPS: list[Step[Any]] = [
    source_step(ScopFiles, "homology"),
    domains.STEP,
    scop_pairs.STEP,
    protein_pairs.STEP,
    scoring.STEP,
    rankings.STEP,
    decoys.STEP,
]
