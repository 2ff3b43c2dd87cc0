"""Annotations that a reader finds one at a time."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import NamedTuple

import pyarrow as pa

BATCH_ROWS = 50_000
_TYPES = (pa.string(), pa.string(), pa.int64(), pa.int64(), pa.string(), pa.int64())


class Row(NamedTuple):
    protein: str
    family: str
    start: int
    end: int
    md5: str | None
    line: int


def in_batches(rows: Iterable[Row]) -> Iterator[pa.Table]:
    for batch in batched(rows, BATCH_ROWS, strict=False):
        yield pa.table(list(zip(*batch, strict=True)), schema=pa.schema(zip(Row._fields, _TYPES, strict=True)))
