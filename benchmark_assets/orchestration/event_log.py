"""Dagster's own SQLite event log, in its own files, over connections that stay open.

Dagster connects, compiles its statement and syncs the disk anew for each event, which is a fifth of a short run.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import dagster as dg
import sqlalchemy
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage

BUSY_TIMEOUT_S = 60


def instance_for_one_run(home: Path) -> dg.DagsterInstance:
    log = {"module": __name__, "class": OpenEventLog.__name__, "config": {"base_dir": str(home / "history" / "runs")}}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides={"event_log_storage": log}))


class OpenEventLog(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._transaction(str(run_id))

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._transaction(INDEX_SHARD_NAME)

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @cached_property
    def _engines(self) -> dict[str, sqlalchemy.Engine]:
        return {}

    @contextmanager
    def _transaction(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # Creates its tables.
                engine = sqlalchemy.create_engine(
                    self.conn_string_for_shard(shard), connect_args={"timeout": BUSY_TIMEOUT_S}
                )
            # With SQLite's write-ahead log, a power cut can then lose the last events, and never the file.
            sqlalchemy.event.listen(engine, "connect", lambda db, _: db.execute("pragma synchronous = normal"))
            self._engines[shard] = engine
        with self._engines[shard].begin() as connection:
            yield connection
