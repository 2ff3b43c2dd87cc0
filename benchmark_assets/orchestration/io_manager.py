"""Gives any of our tables to an asset downstream, as it was last materialized."""

from typing import Any

import dagster as dg
import pyarrow as pa

from benchmark_assets.engine.chain import complete_manifest
from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.orchestration.keys import table_name
from benchmark_assets.orchestration.logs import as_failure
from benchmark_assets.store.folder import Store
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Study

TABLES = "benchmark_tables"


def table_io_manager(study: Study) -> dg.IOManagerDefinition:
    @dg.io_manager(required_resource_keys={"output"}, description=__doc__)
    def benchmark_tables(context: dg.InitResourceContext) -> dg.IOManager:
        return TableIOManager(study, context.resources.output.store)

    return benchmark_tables


class TableIOManager(dg.IOManager):
    def __init__(self, study: Study, store: Store) -> None:
        self.study, self.store = study, store

    def handle_output(self, context: dg.OutputContext, obj: None) -> None:
        """The workers have stored the table by now, shard by shard."""

    def load_input(self, context: dg.InputContext) -> Any:
        """A pandas frame, or an Arrow table if the parameter is annotated so. The metadata `columns` chooses some."""
        name, columns = table_name(context.asset_key), (context.definition_metadata or {}).get("columns")
        with as_failure():
            manifest = complete_manifest(self.store, name, "This asset")
            for column in set(columns or ()) - manifest.columns.keys():
                raise UsageError(f"{name} has no column {column!r}{near_match(column, manifest.columns)}.")
            table = Snapshot(self.store, self.study, [name], self.store.manifests).table(name, columns)
        return table if context.dagster_type.typing_type is pa.Table else table.to_pandas()
