"""The rules that give each call and each true annotation its outcome."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.calls.matching import is_candidate, shared_and_spanned
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, CALL_NUMBERS
from benchmark_assets.tracks.proteins.diagnosis.overlaps import OverlapIndex
from benchmark_assets.tracks.proteins.scores.stratum import Truth

HIT_COLUMNS = ("query", "qstart", "qend")
NONE = -1
Flags = NDArray[np.bool_]
_BY_VERDICT = {
    "correct": CALL_NUMBERS["correct"],
    "unjudged": CALL_NUMBERS["unannotated_region"],
    "wrong": CALL_NUMBERS["other_family"],
}


@dataclass(frozen=True)
class CallOutcomes:
    """What some calls of one call set are, and what they say about the annotations."""

    outcome: Integers  # By call. NONE on a protein that has no annotation.
    annotation: Integers  # By call: the one that gives an unmatched call its outcome, or NONE.
    is_overlapped: Flags  # By annotation: a call of its family shares a residue with it.
    has_kin: Flags  # By annotation.


class Rules:
    """For one truth set and relative."""

    def __init__(self, truth: Truth, clans: Mapping[str, str], min_iou: float) -> None:
        self.truth, self.min_iou = truth, min_iou
        self._start, self._end = (truth.annotations[name].to_numpy() for name in ("start", "end"))
        self._proteins = {name: at for at, name in enumerate(truth.proteins.to_pylist())}
        families = truth.annotations["family"]
        self._families = {name: at for at, name in enumerate(families.unique().to_pylist())}
        # Only annotations of a call's own family or clan bear on it. A family without a clan is a kindred of its own.
        numbers = {clans[name]: at for name, at in self._families.items() if name in clans}
        self._kindreds = self._families | {name: numbers[clan] for name, clan in clans.items() if clan in numbers}
        self._family = _numbered(families, self._families)
        keys = self._keys(truth.protein, _numbered(families, self._kindreds))
        self._index = OverlapIndex(keys, self._start, self._end)

    def of_calls(self, calls: pa.Table) -> CallOutcomes:
        """From rows of `judged_calls`."""
        protein, family = _numbered(calls["protein"], self._proteins), _numbered(calls["family"], self._families)
        kindred = _numbered(calls["family"], self._kindreds)
        start, end = calls["start"].to_numpy(), calls["end"].to_numpy()
        outcome = np.where(protein == NONE, NONE, _numbered(calls["verdict"], _BY_VERDICT)).astype(np.int8)
        is_unmatched = outcome != CALL_NUMBERS["correct"]
        reason = np.full(len(calls), NONE, np.int32)
        is_overlapped, has_kin = np.zeros((2, len(self._start)), bool)

        def give(call: Integers, annotation: Integers, number: int | Integers) -> None:
            outcome[call] = np.where(is_unmatched[call], number, outcome[call])
            reason[call] = np.where(is_unmatched[call], annotation, NONE)

        rows = np.flatnonzero((protein != NONE) & (kindred != NONE))
        for pairs in self._index.pairs(self._keys(protein[rows], kindred[rows]), start[rows], end[rows]):
            call, annotation = rows[pairs.span], pairs.annotation
            ends = start[call], end[call], self._start[annotation], self._end[annotation]
            is_own = family[call] == self._family[annotation]
            is_overlapped[annotation[is_own]] = True
            # From the last rule to the first, so that the first that applies stands.
            others = np.flatnonzero(~is_own)
            shared, spanned = shared_and_spanned(*(each[others] for each in ends))
            kin = others[2 * shared >= spanned]
            has_kin[annotation[kin]] = True
            give(call[kin], annotation[kin], CALL_NUMBERS["related_family"])
            own = np.flatnonzero(is_own)
            closest = own[_largest(call[own], pairs.shared[own], annotation[own])]
            give(call[closest], annotation[closest], _misfit(*(each[closest] for each in ends)))
            fitting = np.flatnonzero(is_own & is_candidate(*ends, self.min_iou))
            give(call[fitting], annotation[fitting], CALL_NUMBERS["duplicate"])
        return CallOutcomes(outcome, reason, is_overlapped, has_kin)

    def of_annotations(self, is_matched: Flags, is_found: Flags, calls: Iterable[CallOutcomes]) -> Integers:
        """Those that no call explains are left as `no_hit`, until `covered` has been asked about them."""
        is_overlapped, has_kin = np.any([(each.is_overlapped, each.has_kin) for each in calls], axis=0)
        applies = {
            "found": is_found,
            "below_cutoff": is_matched,
            "unreachable": ~self.truth.is_reachable,
            "misplaced": is_overlapped,
            "related_family": has_kin,
        }
        numbers = [ANNOTATION_NUMBERS[name] for name in applies]
        return np.select(list(applies.values()), numbers, ANNOTATION_NUMBERS["no_hit"]).astype(np.int8)

    def covered(self, is_asked: Flags, hits: Iterable[pa.Table]) -> Flags:
        """Those of the asked annotations of which some hit covers at least half."""
        is_covered, asked = np.zeros(len(is_asked), bool), np.flatnonzero(is_asked)
        protein, start, end = self.truth.protein[asked], self._start[asked], self._end[asked]
        index, proteins = (
            OverlapIndex(protein, start, end),
            {self.truth.proteins[at].as_py(): at for at in set(protein)},
        )
        for part in hits if len(asked) else ():
            query = _numbered(part["query"], proteins)
            rows = np.flatnonzero(query != NONE)
            for pairs in index.pairs(query[rows], part["qstart"].to_numpy()[rows], part["qend"].to_numpy()[rows]):
                is_half = 2 * pairs.shared > (end - start)[pairs.annotation]
                is_covered[asked[pairs.annotation[is_half]]] = True
        return is_covered

    def _keys(self, protein: Integers, kindred: Integers) -> Integers:
        return protein.astype(np.int64) * len(self._families) + kindred


def _largest(call: Integers, shared: Integers, annotation: Integers) -> Integers:
    """For each call, its pair that shares most. Of equals, that of the first annotation, by start and then end."""
    if not len(call):
        return call
    merit = (shared.astype(np.int64) << 32) - annotation
    firsts = np.flatnonzero(np.diff(call, prepend=NONE))
    return np.flatnonzero(merit == np.repeat(np.maximum.reduceat(merit, firsts), np.diff(firsts, append=len(call))))


def _misfit(start: Integers, end: Integers, true_start: Integers, true_end: Integers) -> Integers:
    length, true_length = end - start + 1, true_end - true_start + 1
    is_long, is_short = 2 * length > 3 * true_length, 3 * length < 2 * true_length
    return np.select(
        [is_long, is_short], [CALL_NUMBERS["too_long"], CALL_NUMBERS["too_short"]], CALL_NUMBERS["shifted"]
    )


def _numbered(names: pa.ChunkedArray, numbers: Mapping[str, int]) -> Integers:
    """NONE for a name that has no number."""
    encoded = names.dictionary_encode().combine_chunks()
    known = np.array([numbers.get(name, NONE) for name in encoded.dictionary.to_pylist()], np.int32)
    return known.take(encoded.indices.to_numpy())
