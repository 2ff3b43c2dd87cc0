"""Finding the annotations that each of millions of calls or hits overlaps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmark_assets.engine.codes import ranges
from benchmark_assets.statistics.resampling import Integers

_POSITION_BITS = 31


@dataclass(frozen=True)
class Pairs:
    span: Integers  # Ascending. All the pairs of one span come together.
    annotation: Integers
    shared: Integers  # Residues, at least one.


class OverlapIndex:
    """Annotations, each under a key such as its protein. A span is compared only with those under its own key."""

    def __init__(self, key: Integers, start: Integers, end: Integers) -> None:
        self._order = np.lexsort((start, key))
        self._start, self._end = start, end
        self._starts = _along(key, start)[self._order]
        self._reaches = np.maximum.accumulate(_along(key, end)[self._order])

    def pairs(self, key: Integers, start: Integers, end: Integers) -> Iterator[Pairs]:
        first = np.searchsorted(self._reaches, _along(key, start))
        counts = np.maximum(np.searchsorted(self._starts, _along(key, end), side="right") - first, 0)
        spans = np.flatnonzero(counts)
        for rows, ranks in ranges(first[spans], counts[spans]):
            span, annotation = spans[rows], self._order[ranks]
            starts: Integers = np.maximum(start[span], self._start[annotation])
            ends: Integers = np.minimum(end[span], self._end[annotation])
            shared = ends - starts + 1
            overlapping = np.flatnonzero(shared > 0)
            yield Pairs(span[overlapping], annotation[overlapping], shared[overlapping])


def _along(key: Integers, position: Integers) -> Integers:
    """Positions on one line, on which the keys follow each other."""
    return np.asarray((key.astype(np.int64) << _POSITION_BITS) + position)
