"""How often the intervals are right, over more trials than the tests have time for."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmark_assets.study.model import Bootstrap
from benchmark_assets_tests.tracks.proteins.population import Population, coverage, declared_worse, near_copies, singles


def interval_coverage(folder: Path, seed: int) -> str:
    bootstrap, rng = Bootstrap(seed=seed), np.random.default_rng(seed)
    lines = [
        f"{n_groups} groups of {copies.__name__}: covered {coverage(copies, n_groups, 1000, bootstrap)}"
        for copies in (singles, near_copies)
        for n_groups in (35, 120, 400)
    ]
    for n_groups in (35, 120):
        alarms = [declared_worse(Population(rng, n_groups, near_copies), [1.0] * 10, bootstrap) for _ in range(500)]
        lines.append(f"{n_groups} groups, ten equal tools: one declared worse in {sum(map(bool, alarms)) / 500:.1%}")
    return "".join(f"\n  {line}" for line in lines)


CASES: dict[str, Callable[[Path, int], str]] = {"interval_coverage": interval_coverage}
