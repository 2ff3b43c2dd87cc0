"""Half-open intervals on one axis, on which the contigs lie far apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
PAIRS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Intervals:
    start: Integers
    end: Integers

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Integers | NDArray[np.bool_]) -> Intervals:
        return Intervals(self.start[rows], self.end[rows])

    def __add__(self, other: Intervals) -> Intervals:
        return Intervals(np.concatenate([self.start, other.start]), np.concatenate([self.end, other.end]))

    @cached_property
    def length(self) -> Integers:
        return self.end - self.start

    def shared_with(self, other: Intervals) -> Integers:
        """What each interval shares with the one in the same row of the other."""
        shared: Integers = np.maximum(0, np.minimum(self.end, other.end) - np.maximum(self.start, other.start))
        return shared

    def fused(self) -> Intervals:
        """The union, as disjoint intervals in order."""
        # The union depends only on how many intervals are open, so starts and ends can be sorted apart.
        start, end = np.sort(self.start), np.sort(self.end)
        gaps = np.flatnonzero(start[1:] > end[:-1])
        return Intervals(np.concatenate([start[:1], start[gaps + 1]]), np.concatenate([end[gaps], end[-1:]]))

    def covered_by(self, union: Intervals) -> Integers:
        """How much of each interval lies in a fused set."""
        before, ends = np.append(0, np.cumsum(union.length)), np.append(0, union.end)

        def covered_up_to(position: Integers) -> Integers:
            n_started = np.searchsorted(union.start, position)
            covered: Integers = before[n_started] - np.maximum(0, ends[n_started] - position)
            return covered

        return covered_up_to(self.end) - covered_up_to(self.start)


def overlapping(left: Intervals, right: Intervals) -> Iterator[tuple[Integers, Integers]]:
    """The rows of every pair that overlaps, in batches. The work grows with the pairs found, not with all pairs."""
    left_rows, right_rows = np.argsort(left.start), np.argsort(right.start)
    left, right = left[left_rows], right[right_rows]
    # Of two intervals that overlap, one starts inside the other. A tie goes to the first pass.
    for outer, inner in _ranges(np.searchsorted(right.start, left.start), np.searchsorted(right.start, left.end)):
        yield left_rows[outer], right_rows[inner]
    for outer, inner in _ranges(np.searchsorted(left.start, right.start + 1), np.searchsorted(left.start, right.end)):
        yield left_rows[inner], right_rows[outer]


def _ranges(first: Integers, stop: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Every (row, number) with first[row] <= number < stop[row]."""
    counts = stop - first
    before = np.cumsum(counts) - counts
    cuts = np.unique(np.searchsorted(before, np.arange(0, counts.sum(), PAIRS_AT_ONCE)))
    for low, high in pairwise([*cuts, len(counts)]):
        if low < high:
            rows = np.repeat(np.arange(low, high), counts[low:high])
            yield rows, first[rows] + np.arange(len(rows)) + before[low] - before[rows]
