"""Finding the annotations that each of millions of calls or hits overlaps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from benchmark_assets.statistics.resampling import Integers

MAX_PAIRS_AT_ONCE = 500_000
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
        totals = counts[spans].cumsum()
        cuts = np.searchsorted(totals, np.arange(0, counts.sum(), MAX_PAIRS_AT_ONCE))
        for chunk in (spans[low:high] for low, high in pairwise([*cuts, len(spans)])):
            sizes = counts[chunk]
            span = np.repeat(chunk, sizes)
            annotation = self._order[np.arange(len(span)) + np.repeat(first[chunk] - sizes.cumsum() + sizes, sizes)]
            shared = np.minimum(end[span], self._end[annotation]) - np.maximum(start[span], self._start[annotation]) + 1
            overlapping = np.flatnonzero(shared > 0)
            yield Pairs(span[overlapping], annotation[overlapping], shared[overlapping])


def _along(key: Integers, position: Integers) -> Integers:
    """Positions on one line, on which the keys follow each other."""
    return (key.astype(np.int64) << _POSITION_BITS) + position
