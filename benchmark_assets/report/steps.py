"""The steps of this package."""

from benchmark_assets.store.step import Step

STEPS: list[Step] = []
