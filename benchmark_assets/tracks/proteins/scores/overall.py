"""The few scores on all annotations, out of millions. DuckDB finds them in a quarter of the time that Arrow takes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.sql import OFFLINE, run_model
from benchmark_assets.store.snapshot import Snapshot

MODEL = "overall_scores"


def overall_scores(parts: Sequence[Path]) -> pa.Table:
    """From the files of `scores` or of `results`."""
    with duckdb.connect(config={**OFFLINE, "threads": 1}) as db:
        return run_model(db, MODEL, {"scores": parts})


def overall_results(snapshot: Snapshot) -> pa.Table:
    return overall_scores(snapshot.store.parts(snapshot.sound(snapshot.manifest("results").shards)))


def fmax_rows(overall: pa.Table) -> list[dict[str, Any]]:
    return list(overall.filter(pc.field("metric") == "fmax").to_pylist())
