"""The costs of a published folder, and the same sums done again, at its prices or at others."""

import duckdb
import pyarrow as pa

from benchmark_assets.engine.sql import OFFLINE, run_model
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.compute import Prices

# What format 1, in which only the protein track had costs, leaves unsaid.
_FORMAT_1 = {"track": "proteins", "is_on_decoy": False}


def completed(table: pa.Table) -> pa.Table:
    for name, value in _FORMAT_1.items():
        if name not in table.column_names:
            table = table.append_column(name, pa.repeat(value, len(table)))
    return table


def stored_executions(snapshot: Snapshot) -> pa.Table:
    if "executions" in snapshot.assets:
        return completed(snapshot.table("executions"))
    from benchmark_assets.costs.tables import Executions

    return Executions.from_rows([])


def recomputed_costs(snapshot: Snapshot, prices: Prices | None = None) -> pa.Table:
    """The rows of `compute`, by the SQL that first made them."""
    bases = completed(snapshot.table("cost_bases"))
    if prices:
        for name, price in (("usd_per_core_hour", prices.cpu_hour), ("usd_per_gpu_hour", prices.gpu_hour)):
            bases = bases.drop_columns(name).append_column(name, pa.repeat(price, len(bases)))
    with duckdb.connect(config=dict(OFFLINE)) as db:
        return run_model(db, "compute", {"executions": stored_executions(snapshot), "cost_bases": bases})
