"""The example study, on simulated data."""

from pathlib import Path

DEFAULT_FOLDER = Path("benchmark-demo")
