"""Annotations that a reader finds one at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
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
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield pa.table(list(zip(*batch, strict=True)), schema=pa.schema(zip(Row._fields, _TYPES, strict=True)))
