"""Picking annotations by their traits, as `annotation_traits.sql` gives them."""

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.engine.sql import run_sql
from benchmark_assets.study.conditions import as_sql
from benchmark_assets.tracks.proteins.reference.axes import ALL, Axis


def bins_on(axis: Axis, traits: pa.Table) -> pa.Array:
    """Each annotation's bin, or null."""
    if not axis.trait:
        return pa.repeat(ALL[1], len(traits))
    values = traits[axis.trait].combine_chunks()
    if not axis.bins:
        return values.cast(pa.string())
    numbers = values.to_numpy(zero_copy_only=False).astype(float)
    at = np.searchsorted(list(axis.bins.values()), numbers, side="right") - 1
    return pa.array([*axis.bins, axis.without_value]).take(np.where(np.isnan(numbers) | (at < 0), len(axis.bins), at))


def meet(db: duckdb.DuckDBPyConnection, condition: str, traits: pa.Table) -> NDArray[np.bool_]:
    """Whether the condition is true of each annotation. In a condition, `family` is never replaced by its clan."""
    own = traits.drop_columns("family").rename_columns({"own_family": "family"})
    met = run_sql(db, f"select coalesce({as_sql(condition)}, false) from traits", {"traits": own})
    return np.asarray(met[0])
