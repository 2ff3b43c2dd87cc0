"""Every step of the platform. A study's graph is those that it needs."""

from typing import Any

from benchmark_assets.costs import steps as costs
from benchmark_assets.engine.step import Step
from benchmark_assets.inputs import steps as sources
from benchmark_assets.publishing import catalog, provenance
from benchmark_assets.report import steps as report
from benchmark_assets.searches.baselines import steps as baselines
from benchmark_assets.tracks.registry import TRACKS

STEPS: list[Step[Any]] = [
    *sources.STEPS,
    baselines.step([track.search_space() for track in TRACKS if track.search_space]),
    *(step for track in TRACKS for step in track.steps()),
    *costs.steps([workload for track in TRACKS for workload in track.workloads()]),
    catalog.STEP,
    *report.STEPS,
    provenance.STEP,
]
