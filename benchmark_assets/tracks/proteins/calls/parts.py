"""Dividing hits into parts that are scored one at a time. All hits of a query are in the same part."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmark_assets.formats.text.lines import COMPRESSIONS
from benchmark_assets.formats.text.tables import PARQUET_SUFFIXES
from benchmark_assets.store.records import InputFile

PART_BYTES = 16_000_000
MAX_PARTS = 200
TYPICAL_COMPRESSION = 5
# Beyond this, hits wait on disk for their turn.
MAX_HELD_ROWS = 1_000_000


def text_bytes(files: Iterable[InputFile]) -> int:
    is_packed = (*COMPRESSIONS, *PARQUET_SUFFIXES)
    return sum(file.size * (TYPICAL_COMPRESSION if file.path.suffix in is_packed else 1) for file in files)


class Parts:
    def __init__(self, files: Iterable[InputFile], schema: pa.Schema, scratch: Path) -> None:
        self.count = min(MAX_PARTS, math.ceil(text_bytes(files) / PART_BYTES) or 1)
        self._schema, self._scratch = schema, scratch
        self._held: list[list[pa.Table]] = [[] for _ in range(self.count)]
        self._n_held = self._n_spills = 0

    def add(self, hits: pa.Table) -> None:
        if self.count == 1:
            self._held[0].append(hits)
            return
        parts = (hits["query"].to_numpy() % self.count).astype(np.uint8)
        ordered, sizes = hits.take(np.argsort(parts, kind="stable")), np.bincount(parts)
        for held, size, end in zip(self._held, sizes, sizes.cumsum(), strict=False):
            held.append(ordered.slice(end - size, size))
        self._n_held += len(hits)
        if self._n_held > MAX_HELD_ROWS:
            self._spill()

    def take(self, part: int) -> pa.Table:
        tables, self._held[part] = self._held[part], []
        for spill in range(self._n_spills):
            with pa.OSFile(str(self._scratch / str(spill))) as file:
                tables.append(pa.Table.from_batches([pa.ipc.open_file(file).get_batch(part)]))
        return pa.concat_tables([self._schema.empty_table(), *tables]).combine_chunks()

    def _spill(self) -> None:
        """One file, with a batch for each part."""
        with pa.ipc.new_file(str(self._scratch / str(self._n_spills)), self._schema) as file:
            for held in self._held:
                batches = [batch for table in held for batch in table.to_batches()]
                file.write_batch(pa.concat_batches([pa.RecordBatch.from_pylist([], self._schema), *batches]))
                held.clear()
        self._n_held = 0
        self._n_spills += 1
