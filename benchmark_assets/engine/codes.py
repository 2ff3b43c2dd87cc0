"""Rows as single numbers, which sort and compare far faster than their columns do."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Codes = NDArray[np.int64]
# Few enough to stay in the processor's cache.
PAIRS_AT_ONCE = 60_000


def row_codes(table: pa.Table, columns: Iterable[str]) -> Codes:
    """A number for each row, which is the same just where these columns are."""
    return packed(*(_codes(table[name]) for name in columns))


def packed(first: NDArray[Any], *others: NDArray[Any]) -> Codes:
    """Numbers that sort as the rows of these columns do. The columns hold whole numbers from 0."""
    codes = first.astype(np.int64)
    size = int(first.max(initial=0)) + 1
    for column in others:
        base = int(column.max(initial=0)) + 1
        if size * base >= 2**63:
            codes, size = np.unique(codes, return_inverse=True)[1], len(codes)
        codes *= base
        codes += column
        size *= base
    return codes


def encoded(numbers: Any, names: Any) -> pa.DictionaryArray:
    """A column of text, from each row's position among the names. It costs no copy, and is written as it is."""
    indices = numbers.combine_chunks() if isinstance(numbers, pa.ChunkedArray) else pa.array(numbers)
    texts = names if isinstance(names, pa.Array) else pa.array(names, pa.string())
    return pa.DictionaryArray.from_arrays(indices.cast(pa.int32(), safe=False), texts, safe=False)


def _codes(column: pa.ChunkedArray) -> NDArray[Any]:
    if (
        pa.types.is_integer(column.type)
        and not column.null_count
        and (values := column.to_numpy()).min(initial=0) >= 0
        and values.max(initial=0) < 2**31
    ):
        return np.asarray(values)
    coded = column.dictionary_encode().combine_chunks()
    return np.asarray(coded.indices.fill_null(len(coded.dictionary)) if coded.null_count else coded.indices)


def ranges(first: NDArray[Any], counts: NDArray[Any]) -> Iterator[tuple[Codes, Codes]]:
    """A join by position: each row, once with each of the `counts` numbers from its `first`. A slice at a time."""
    ends = counts.cumsum(dtype=np.int64)
    cuts = np.searchsorted(ends, np.arange(PAIRS_AT_ONCE, ends[-1] if len(ends) else 0, PAIRS_AT_ONCE))
    for start, stop in pairwise([0, *cuts, len(counts)]):
        own = counts[start:stop]
        rows = np.repeat(np.arange(start, stop), own)
        yield rows, np.arange(len(rows)) + np.repeat(first[start:stop] + own - own.cumsum(), own)


def starts_run(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value differs from the one before it."""
    starts = np.empty(len(values), bool)
    starts[:1], starts[1:] = True, values[1:] != values[:-1]
    return starts
