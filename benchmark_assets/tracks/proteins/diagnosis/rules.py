"""The rules that give each call and each true annotation its outcome."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.calls.matching import is_candidate, shared_and_spanned
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, CALL_NUMBERS
from benchmark_assets.tracks.proteins.diagnosis.overlaps import OverlapIndex
from benchmark_assets.tracks.proteins.scores.truth import Truth

HIT_COLUMNS = ("query", "qstart", "qend")
NONE = -1
Flags = NDArray[np.bool_]


class _Numbering:
    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._names, self._numbers = pa.array(numbers, pa.string()), np.array([*numbers.values(), NONE], np.int32)

    def of(self, names: pa.ChunkedArray) -> Integers:
        """NONE for a name that has no number."""
        encoded = names.dictionary_encode().combine_chunks()
        known = self._numbers[pc.index_in(encoded.dictionary, self._names).fill_null(-1).to_numpy()]
        return np.asarray(known.take(encoded.indices.to_numpy()))


# The outcome of a call that overlaps nothing of its family or clan.
_BY_VERDICT = _Numbering(
    {
        "correct": CALL_NUMBERS["correct"],
        "unjudged": CALL_NUMBERS["unannotated_region"],
        "wrong": CALL_NUMBERS["other_family"],
    }
)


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
        self._proteins = _Numbering({name: at for at, name in enumerate(truth.proteins.to_pylist())})
        families = truth.annotations["family"]
        own = {name: at for at, name in enumerate(families.unique().to_pylist())}
        # Only annotations of a call's own family or clan bear on it. A family without a clan is a kindred of its own.
        numbers = {clans[name]: at for name, at in own.items() if name in clans}
        self._kindreds = _Numbering(own | {name: numbers[clan] for name, clan in clans.items() if clan in numbers})
        self._families, self._n_families = _Numbering(own), len(own)
        self._family = self._families.of(families)
        keys = self._keys(truth.protein, self._kindreds.of(families))
        self._index = OverlapIndex(keys, self._start, self._end)

    def of_calls(self, calls: pa.Table) -> CallOutcomes:
        """From rows of `judged_calls`."""
        protein, family = self._proteins.of(calls["protein"]), self._families.of(calls["family"])
        kindred = self._kindreds.of(calls["family"])
        start, end = calls["start"].to_numpy(), calls["end"].to_numpy()
        outcome = np.where(protein == NONE, NONE, _BY_VERDICT.of(calls["verdict"])).astype(np.int8)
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
        index = OverlapIndex(protein, start, end)
        # The extra, last entry is NONE's.
        has_asked = np.bincount(protein, minlength=len(self.truth.proteins) + 1) > 0
        for part in hits if len(asked) else ():
            query = self._proteins.of(part["query"])
            rows = np.flatnonzero(has_asked[query])
            for pairs in index.pairs(query[rows], part["qstart"].to_numpy()[rows], part["qend"].to_numpy()[rows]):
                is_half = 2 * pairs.shared > (end - start)[pairs.annotation]
                is_covered[asked[pairs.annotation[is_half]]] = True
        return is_covered

    def _keys(self, protein: Integers, kindred: Integers) -> Integers:
        return np.asarray(protein.astype(np.int64) * self._n_families + kindred)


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
