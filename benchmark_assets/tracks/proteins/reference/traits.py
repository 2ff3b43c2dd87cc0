"""Picking annotations by their traits, as `annotation_traits.sql` gives them."""

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.engine.sql import OFFLINE, run_model, run_sql
from benchmark_assets.errors import UsageError
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.reference.axes import ALL, Axis
from benchmark_assets.tracks.proteins.reference.tables import Families, Identity, Plddt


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
    from benchmark_assets.study.conditions import as_sql

    own = traits.drop_columns("family").rename_columns({"own_family": "family"})
    met = run_sql(db, f"select coalesce({as_sql(condition)}, false) from traits", {"traits": own})
    return np.asarray(met[0])


def published_where(snapshot: Snapshot, truth_set: str, relative: str | None, condition: str) -> pa.Table:
    """The traits of the queries' annotations that meet a condition."""
    annotations = snapshot.table("annotations", truth_set=truth_set, relative=None)
    if "own_family" not in annotations.column_names:  # Results of format 1.
        annotations = annotations.append_column("own_family", annotations["family"])
    board = {"truth_set": truth_set, "relative": relative}
    tables = {
        "annotations": annotations,
        "proteins": snapshot.table("proteins", ["protein", "length"], relative=None),
        "reachability": snapshot.table("reachability", **board),
    }
    for optional, labels in ((Identity, board), (Families, {"truth_set": truth_set}), (Plddt, {})):
        name = optional.table_name()
        tables[name] = snapshot.table(name, **labels) if name in snapshot.assets else optional.from_rows([])
    with duckdb.connect(config={**OFFLINE}) as db:
        traits = run_model(db, "annotation_traits", tables)
        from benchmark_assets.study.conditions import ConditionError

        try:
            return traits.filter(meet(db, condition, traits))
        except ConditionError as error:
            raise UsageError(f"--where {condition!r:.200}: {error}.") from error
