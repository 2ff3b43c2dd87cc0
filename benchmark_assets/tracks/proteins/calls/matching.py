"""Matching calls to true annotations, one to one and greedily."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.engine.codes import encoded, packed, ranges
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.calls.tables import VERDICTS


def shared_and_spanned(start: Any, end: Any, other_start: Any, other_end: Any) -> tuple[Any, Any]:
    """The residues in both and in either, of 1-based intervals that include both ends, as numbers or as arrays."""
    shared = np.maximum(0, np.minimum(end, other_end) - np.maximum(start, other_start) + 1).astype(np.int64)
    return shared, end - start + other_end - other_start + 2 - shared


def iou(start: Any, end: Any, other_start: Any, other_end: Any) -> Any:
    return np.divide(*shared_and_spanned(start, end, other_start, other_end))


def is_candidate(start: Any, end: Any, true_start: Any, true_end: Any, min_iou: float) -> Any:
    """Whether a call may be matched to an annotation of its protein and family."""
    least = _exactly(min_iou)
    shared, spanned = shared_and_spanned(start, end, true_start, true_end)
    return (shared * least.denominator >= spanned * least.numerator) | ((true_start == true_end) & (shared > 0))


@cache
def _exactly(decimal: float) -> Fraction:
    """0.8 is 4/5."""
    return Fraction(str(decimal)).limit_denominator(10**9)


class Matcher:
    """For tables whose proteins and families are numbers."""

    def __init__(self, annotations: pa.Table, min_iou: float) -> None:
        ordered = annotations.sort_by([(name, "ascending") for name in ("protein", "family", "start", "end")])
        self._start, self._end = ordered["start"].to_numpy(), ordered["end"].to_numpy()
        pairs, first, n_copies = np.unique(_pairs(ordered), return_index=True, return_counts=True)
        self._pairs = pa.array(pairs)
        # The extra, last entry is for a protein that lacks the family.
        self._first, self._n_copies = np.append(first, 0), np.append(n_copies, 0)
        self._copies_beside = np.repeat(n_copies, n_copies)
        self._min_iou = min_iou
        self._edges, self._annotated_before = _annotated_residues(annotations)

    def matches(self, calls: pa.Table, contest: Integers) -> pa.Table:
        """`true_start` and `true_end` for each call, null if it has no match. Only calls of one contest compete."""
        start, end, merit = (calls[name].to_numpy() for name in ("start", "end", "score"))
        call, annotation = self._candidates(calls, start, end)
        rival = contest[call].astype(np.int64) * len(self._start) + annotation
        contenders = self._contenders(rival, annotation, merit[call])
        call, annotation, rival = call[contenders], annotation[contenders], rival[contenders]
        true_start, true_end = self._start[annotation], self._end[annotation]
        # Single residues come after all longer annotations, and are equal among themselves.
        fit = np.where(true_start == true_end, 0, iou(start[call], end[call], true_start, true_end))
        order = np.lexsort((packed(start[call], end[call], annotation), -fit, -merit[call]))
        taken = order[_first_free(call[order], rival[order])]
        matched = np.full(len(calls), -1)
        matched[call[taken]] = annotation[taken]
        ends = {"true_start": self._start, "true_end": self._end}
        return pa.table({name: pa.array(values[matched], mask=matched < 0) for name, values in ends.items()})

    def verdicts(self, calls: pa.Table, matches: pa.Table) -> pa.Array:
        """A call with no match is wrong if half of it lies on annotated residues, and otherwise unjudged."""
        before, last = _edges(calls)
        annotated = np.interp(last, self._edges, self._annotated_before) - np.interp(
            before, self._edges, self._annotated_before
        )
        unmatched = np.where(2 * annotated >= last - before, VERDICTS.index("wrong"), VERDICTS.index("unjudged"))
        return encoded(np.where(matches["true_start"].is_valid(), VERDICTS.index("correct"), unmatched), VERDICTS)

    def _candidates(self, calls: pa.Table, start: Integers, end: Integers) -> tuple[Integers, Integers]:
        pair = pc.index_in(_pairs(calls), self._pairs).fill_null(-1).to_numpy()
        found = []
        for call, annotation in ranges(self._first[pair], self._n_copies[pair]):
            meet = np.flatnonzero((start[call] <= self._end[annotation]) & (end[call] >= self._start[annotation]))
            call, annotation = call[meet], annotation[meet]
            fits = is_candidate(start[call], end[call], self._start[annotation], self._end[annotation], self._min_iou)
            found.append((call[fits], annotation[fits]))
        calls_found, annotations_found = map(np.concatenate, zip(*found, strict=True))
        return calls_found, annotations_found

    def _contenders(self, rival: Integers, annotation: Integers, merit: NDArray[np.float64]) -> Integers:
        """The pairs that could be taken: an annotation's n other copies can take at most n of its best calls."""
        by_merit = np.argsort(-merit)
        order = by_merit[np.argsort(packed(rival[by_merit], np.arange(len(rival))))]
        first = np.searchsorted(rival[order], rival[order])
        last = np.searchsorted(rival[order], rival[order], "right") - 1
        worst = np.minimum(first + self._copies_beside[annotation[order]] - 1, last)
        return order[merit[order] >= merit[order[worst]]]


def _edges(rows: pa.Table) -> tuple[Integers, Integers]:
    """The residue before each interval, and its last, on a line along which all proteins follow each other."""
    origin = rows["protein"].to_numpy().astype(np.int64) << 31
    return origin + rows["start"].to_numpy() - 1, origin + rows["end"].to_numpy()


def _annotated_residues(annotations: pa.Table) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Where on that line annotations begin or end, and the annotated residues up to each such place."""
    before, last = map(np.sort, _edges(annotations))
    edges = np.unique([before, last])
    is_annotated = np.searchsorted(before, edges[:-1], "right") > np.searchsorted(last, edges[:-1], "right")
    return edges.astype(float), np.append(0.0, (np.diff(edges) * is_annotated).cumsum())


def _pairs(rows: pa.Table) -> Integers:
    return np.asarray(rows["protein"].to_numpy().astype(np.int64) << 32 | rows["family"].to_numpy())


def _first_free(calls: Integers, annotations: Integers) -> list[int]:
    """Walks the pairs in order, and takes each whose call and annotation are both still free."""
    used_calls, used_annotations, taken = set(), set(), []
    for row, (call, annotation) in enumerate(zip(calls.tolist(), annotations.tolist(), strict=True)):
        if call not in used_calls and annotation not in used_annotations:
            used_calls.add(call)
            used_annotations.add(annotation)
            taken.append(row)
    return taken
