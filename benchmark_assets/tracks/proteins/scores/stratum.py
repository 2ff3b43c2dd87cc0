"""The share of a search's calls that counts in one stratum."""

from functools import cached_property

import numpy as np

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.proteins.scores.curve import Curve, GroupedCurve
from benchmark_assets.tracks.proteins.scores.judged import JudgedSearch
from benchmark_assets.tracks.proteins.scores.truth import UNMATCHED, Members


class Stratum:
    """Some annotations, and every call on their proteins but those that found another stratum's annotation."""

    def __init__(self, search: JudgedSearch, axis: str, bin: str, members: Members | None = None) -> None:
        """`members` is for a stratum that the truth does not list."""
        self.search, self.axis, self.bin = search, axis, bin
        self.members = members = members or search.truth.members[axis, bin]
        self.annotations, self.reachable = members.annotations, members.reachable
        self.proteins, self.n_true, self._position = members.proteins, members.n_true, members.position
        self.group, self.n_groups = members.group, members.n_groups
        every = search.calls
        (rows,) = members.has_protein.take(every.protein).nonzero()
        self.calls = every.take(rows[members.counts_here.take(every.annotation.take(rows))])
        self.call_position = self.position(self.calls.protein)
        self.is_correct = self.calls.annotation != UNMATCHED
        self.found = self.calls.annotation[self.is_correct]

    def position(self, proteins: Integers) -> Integers:
        """Where these proteins stand among the stratum's."""
        return self._position.take(proteins)

    def correct_ious(self) -> Reals:
        """In ascending order, and without single residues."""
        ious = self.search.iou[self.found]
        return np.asarray(np.sort(ious[~np.isnan(ious)]))

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.calls.merit, self.call_position, self.is_correct, self.n_true)

    @cached_property
    def grouped_curve(self) -> GroupedCurve:
        return GroupedCurve(self.curve, self.group)

    @cached_property
    def cutoff_curve(self) -> Curve:
        """The one point at the search's own cutoff."""
        assert self.search.scoring.cutoff is not None
        cutoff = self.search.scoring.cutoff * self.search.direction
        return Curve(self.calls.merit, self.call_position, self.is_correct, self.n_true, cutoff)

    @cached_property
    def family_curve(self) -> Curve:
        """The curve of (protein, family) pairs, each with the merit of its best call."""
        best_call = np.full(self.search.n_pairs, -1, np.int32)
        np.maximum.at(best_call, self.calls.pair, np.arange(len(self.calls), dtype=np.int32))
        best = np.sort(best_call[best_call >= 0])
        is_true = self.members.has_pair.take(self.calls.pair[best], mode="clip")
        return Curve(self.calls.merit[best], self.call_position[best], is_true, self.members.n_true_pairs)
