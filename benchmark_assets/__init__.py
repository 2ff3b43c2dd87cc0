"""Benchmark protein annotation tools and gene-cluster finders."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmark_assets.api import Results


def open(out: str | Path) -> Results:
    """The published results in an output folder."""
    from benchmark_assets.api import Results

    return Results(Path(out))
