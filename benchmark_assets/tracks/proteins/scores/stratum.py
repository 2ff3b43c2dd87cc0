"""A search's judged calls as arrays, and the share of them that counts in each stratum."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Shard
from benchmark_assets.tracks.proteins.calls.matching import iou
from benchmark_assets.tracks.proteins.calls.tables import VERDICTS
from benchmark_assets.tracks.proteins.scores.curve import Curve, GroupedCurve

UNMATCHED = -1
_PLACE = ("protein", "family", "start", "end")
CALL_COLUMNS = ("dedup_or_raw", "protein", "family", "start", "end", "score", "verdict", "true_start", "true_end")


class Truth:
    """The `strata` of one truth set and relative, with proteins and annotations numbered."""

    def __init__(self, strata: pa.Table) -> None:
        every = strata.filter(pc.equal(strata["stratum_axis"], "all"))
        self.annotations = every.sort_by([(name, "ascending") for name in ("protein", "family", "start", "end")])
        self.name: str = every["truth_set"][0].as_py()
        self.proteins, self._families = pc.unique(self.annotations["protein"]), pc.unique(self.annotations["family"])
        self.protein = _numbers(self.annotations["protein"], self.proteins)
        self.is_reachable = self.annotations["is_reachable"].to_numpy()
        self.group_of_protein = np.zeros(len(self.proteins), np.int64)
        self.group_of_protein[self.protein] = self.annotations["protein_group"].to_numpy()
        codes = (
            _numbers(self.annotations["family"], self._families).astype(np.int64) * len(self.proteins) + self.protein
        )
        self._pair_codes, self.pair = np.unique(codes, return_inverse=True)
        self.n_pairs = len(self._pair_codes)
        self._names = joined(self.annotations, "protein", "family", "start", "end")
        numbered = strata.append_column("number", pa.array(self.number(strata, "start", "end")))
        members = numbered.group_by(["stratum_axis", "stratum_bin"], use_threads=False).aggregate([("number", "list")])
        self.members = {
            (row["stratum_axis"], row["stratum_bin"]): Members(self, np.sort(row["number_list"]))
            for row in members.to_pylist()
        }

    def number(self, rows: pa.Table, start: str, end: str) -> Integers:
        return _numbers(joined(rows, "protein", "family", start, end), self._names)

    def pairs_of(self, protein: Integers, families: pa.ChunkedArray, search: Integers) -> Integers:
        """Numbers the (protein, family) pairs of calls, which come by search: the true ones, then its others."""

        def numbered(names: pa.Array) -> Integers:
            known = pc.index_in(names, self._families).fill_null(-1).to_numpy()
            return np.where(known >= 0, known, len(self._families) + np.arange(len(names)))

        codes = _each(families, numbered) * len(self.proteins) + protein
        of_searches = np.split(codes, np.flatnonzero(np.diff(search)) + 1)
        encoded = (pa.array(np.concatenate([self._pair_codes, own])).dictionary_encode() for own in of_searches)
        return np.concatenate([each.indices.to_numpy()[self.n_pairs :] for each in encoded])


class Members:
    """The annotations of one stratum, and their proteins."""

    def __init__(self, truth: Truth, annotations: Integers) -> None:
        self.annotations = annotations
        self.reachable = annotations[truth.is_reachable[annotations]]
        self.proteins, self.n_true = np.unique(truth.protein[annotations], return_counts=True)
        self.position = np.full(len(truth.proteins), -1, np.int32)
        self.position[self.proteins] = np.arange(len(self.proteins))
        # Each protein's group, numbered from 0 within the stratum.
        groups, self.group = np.unique(truth.group_of_protein[self.proteins], return_inverse=True)
        self.n_groups = len(groups)
        self.has_protein = self.position >= 0
        # In these two, the extra, last entry is for the calls that match nothing, and for false pairs.
        self.counts_here, self.has_pair = np.zeros(len(truth.protein) + 1, bool), np.zeros(truth.n_pairs + 1, bool)
        self.counts_here[annotations] = self.counts_here[UNMATCHED] = True
        self.has_pair[truth.pair[annotations]] = True
        first_of_pair = annotations[np.unique(truth.pair[annotations], return_index=True)[1]]
        self.n_true_pairs = np.bincount(self.position[truth.protein[first_of_pair]])
        self.n_reachable = np.bincount(self.position[truth.protein[self.reachable]], minlength=len(self.proteins))


@dataclass(frozen=True)
class Calls:
    """Calls on annotated proteins. A merit is the score, negated if lower is better."""

    merit: Reals
    protein: Integers
    annotation: Integers  # Or UNMATCHED.
    is_judged: NDArray[np.bool_]
    pair: Integers  # Shared by the calls of one protein and family. Those of true pairs are `Truth.pair`.

    def __len__(self) -> int:
        return len(self.merit)

    def take(self, rows: Integers) -> "Calls":
        return Calls(*(values.take(rows) for values in vars(self).values()))


@dataclass(frozen=True)
class JudgedPart:
    """One part of a search's calls of one call set. No other part has calls on the same proteins."""

    calls: Calls
    ious: Reals  # Of the correct calls, in their order. NaN for a single residue.
    rows: Integers  # Where each call stands in the table that it came from.
    n_rows: int  # Of that table.


@dataclass(frozen=True)
class Scoring:
    """What the metrics need to know of a search and its truth set."""

    direction: int = 1
    cutoff: float | None = None  # The threshold that the tool's users would apply, in its own unit.
    is_domains: bool = True


def judged_parts(truth: Truth, judged: pa.Table, merit: Reals, search: Integers, n_searches: int) -> list[JudgedPart]:
    """Rows of `judged_calls` as arrays, for each of the numbered searches that they belong to. -1 leaves a row out."""
    protein = _each(judged["protein"], lambda names: pc.index_in(names, truth.proteins).fill_null(-1))
    rows = np.flatnonzero((protein >= 0) & (search >= 0))
    rows = rows[np.argsort(search[rows].astype(np.int16), kind="stable")].astype(np.int32)
    verdict = _each(judged["verdict"], lambda names: pc.index_in(names, pa.array(VERDICTS)))[rows]
    is_correct = verdict == VERDICTS.index("correct")
    correct = judged.select([*_PLACE, "true_start", "true_end"]).take(rows[is_correct])
    annotation = np.full(len(rows), UNMATCHED, np.int32)
    annotation[is_correct] = truth.number(correct, "true_start", "true_end")
    start, end, true_start, true_end = (correct[name].to_numpy() for name in ("start", "end", "true_start", "true_end"))
    ious = np.where(true_start < true_end, iou(start, end, true_start, true_end), np.nan)
    pair = truth.pairs_of(protein[rows], judged["family"].take(rows), search[rows])
    calls = Calls(merit[rows], protein[rows], annotation, verdict != VERDICTS.index("unjudged"), pair)
    edges, correct_edges = (np.searchsorted(search[at], np.arange(n_searches + 1)) for at in (rows, rows[is_correct]))
    return [
        JudgedPart(calls.take(np.arange(*own)), ious[slice(*own_correct)], rows[slice(*own)], len(judged))
        for own, own_correct in zip(pairwise(edges), pairwise(correct_edges), strict=True)
    ]


class JudgedSearch:
    """One call set of one search against one truth set, in ascending order of merit."""

    def __init__(self, truth: Truth, parts: Sequence[JudgedPart], scoring: Scoring) -> None:
        self.truth, self.scoring, self.direction = truth, scoring, scoring.direction
        columns = zip(*(vars(part.calls).values() for part in parts), strict=True)
        calls = Calls(*map(np.concatenate, columns))
        self.iou = np.full(len(truth.protein), np.nan)  # By annotation. Single residues have none.
        found = calls.annotation[calls.annotation != UNMATCHED]
        self.n_found, self.iou[found] = len(found), np.concatenate([part.ious for part in parts])
        self.n_pairs, first = truth.n_pairs, 0
        for part in parts:  # Each part has numbered its own false pairs.
            own = calls.pair[first : (first := first + len(part.calls))]
            own[own >= truth.n_pairs] += self.n_pairs - truth.n_pairs
            self.n_pairs = max(self.n_pairs, int(own.max(initial=0)) + 1)
        order = np.argsort(calls.merit)
        self.calls = calls.take(order)
        offsets = accumulate((part.n_rows for part in parts), initial=0)
        # Where each call stands in the parts' tables, taken together.
        self.rows = np.concatenate([part.rows + offset for part, offset in zip(parts, offsets, strict=False)])[order]

    def __iter__(self) -> Iterator["Stratum"]:
        return (Stratum(self, axis, bin) for axis, bin in self.truth.members)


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
        rows = np.flatnonzero(members.has_protein.take(every.protein))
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


def load_search(store: Store, truth: Truth, judged: Shard, call_set: str, scoring: Scoring) -> JudgedSearch:
    parts = store.read_parts([judged], CALL_COLUMNS, True, truth_set=truth.name)
    return judged_search(truth, parts, call_set, scoring)


def judged_search(truth: Truth, judged: Iterable[pa.Table], call_set: str, scoring: Scoring) -> JudgedSearch:
    """From the parts of one search's `judged_calls`."""

    def of_call_set(part: pa.Table) -> JudgedPart:
        is_wanted = _each(part["dedup_or_raw"], lambda names: pc.equal(names, call_set))
        return judged_parts(truth, part, part["score"].to_numpy() * scoring.direction, is_wanted - 1, 1)[0]

    return JudgedSearch(truth, list(map(of_call_set, judged)), scoring)


def _each(texts: pa.ChunkedArray, function: Callable[[pa.Array], Any]) -> NDArray[Any]:
    """A function of each text, worked out once for each distinct one."""
    encoded = texts.dictionary_encode().combine_chunks()
    return np.asarray(np.asarray(function(encoded.dictionary)).take(encoded.indices.to_numpy()))


def _numbers(names: pa.ChunkedArray, known: pa.Array) -> Integers:
    return np.asarray(pc.index_in(names, known))


def joined(table: pa.Table, *columns: str) -> pa.Array:
    """One text for each row, which is the same where these columns are."""
    return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in columns), "\0").combine_chunks()
