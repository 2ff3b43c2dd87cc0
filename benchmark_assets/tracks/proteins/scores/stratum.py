"""A search's judged calls as arrays, and the share of them that counts in each stratum."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Shard
from benchmark_assets.tracks.proteins.scores.curve import Curve, GroupedCurve, Integers, Reals

UNMATCHED = -1
CALL_COLUMNS = ("dedup_or_raw", "protein", "family", "start", "end", "score", "verdict", "true_start", "true_end")


class Truth:
    """The `strata` of one truth set and relative, with proteins and annotations numbered."""

    def __init__(self, strata: pa.Table) -> None:
        every = strata.filter(pc.equal(strata["stratum_axis"], "all"))
        self.annotations = every.sort_by([(name, "ascending") for name in ("protein", "family", "start", "end")])
        self.proteins = pc.unique(self.annotations["protein"])
        self.protein = _numbers(self.annotations["protein"], self.proteins)
        self.is_reachable = self.annotations["is_reachable"].to_numpy()
        self.group_of_protein = np.zeros(len(self.proteins), np.int64)
        self.group_of_protein[self.protein] = self.annotations["protein_group"].to_numpy()
        self._names = joined(self.annotations, "protein", "family", "start", "end")
        numbered = strata.append_column("number", pa.array(self.number(strata, "start", "end")))
        members = numbered.group_by(["stratum_axis", "stratum_bin"], use_threads=False).aggregate([("number", "list")])
        self.members = {
            (row["stratum_axis"], row["stratum_bin"]): Members(self, np.sort(row["number_list"]))
            for row in members.to_pylist()
        }

    def number(self, rows: pa.Table, start: str, end: str) -> Integers:
        return _numbers(joined(rows, "protein", "family", start, end), self._names)


class Members:
    """The annotations of one stratum, and their proteins."""

    def __init__(self, truth: Truth, annotations: Integers) -> None:
        self.annotations = annotations
        self.reachable = annotations[truth.is_reachable[annotations]]
        self.proteins, self.n_true = np.unique(truth.protein[annotations], return_counts=True)
        self.position = np.full(len(truth.proteins), -1)
        self.position[self.proteins] = np.arange(len(self.proteins))
        # Each protein's group, numbered from 0 within the stratum.
        groups, self.group = np.unique(truth.group_of_protein[self.proteins], return_inverse=True)
        self.n_groups = len(groups)


@dataclass(frozen=True)
class Calls:
    """Calls on annotated proteins, in ascending order of merit: the score, negated if lower is better."""

    merit: Reals
    protein: Integers
    annotation: Integers  # Or UNMATCHED.
    is_judged: NDArray[np.bool_]
    pair: Integers  # Shared by the calls and annotations of one protein and family.

    def __len__(self) -> int:
        return len(self.merit)

    def take(self, rows: Integers) -> "Calls":
        return Calls(*(values.take(rows) for values in vars(self).values()))


class JudgedSearch:
    """One search's raw or dedup calls against one truth set."""

    def __init__(self, truth: Truth, judged_parts: Iterable[pa.Table], call_set: str, direction: int) -> None:
        self.truth, self.direction = truth, direction
        self.iou = np.full(len(truth.protein), np.nan)  # By annotation. Single residues have none.
        self._families: dict[str, int] = {}
        true_pairs = self._pair_codes(truth.protein, truth.annotations["family"])
        parts = [self._arrays(part, call_set) for part in judged_parts]
        merit, protein, annotation, is_judged, codes = (np.concatenate(column) for column in zip(*parts, strict=True))
        del parts
        pairs = pa.array(np.concatenate([true_pairs, codes])).dictionary_encode()
        self.n_pairs = len(pairs.dictionary)
        self.true_pair, pair = np.split(pairs.indices.to_numpy(), [len(true_pairs)])
        self.calls = Calls(merit, protein, annotation, is_judged, pair).take(np.argsort(merit))

    def __iter__(self) -> Iterator["Stratum"]:
        return (Stratum(self, axis, bin) for axis, bin in self.truth.members)

    def _arrays(self, part: pa.Table, call_set: str) -> tuple[NDArray[Any], ...]:
        is_wanted = _each(part["dedup_or_raw"], lambda names: pc.equal(names, call_set))
        protein = _each(part["protein"], lambda names: pc.index_in(names, self.truth.proteins).fill_null(-1))
        rows = np.flatnonzero(is_wanted & (protein >= 0))
        is_correct = _each(part["verdict"], lambda names: pc.equal(names, "correct"))[rows]
        correct = part.take(rows[is_correct])
        annotation = np.full(len(rows), UNMATCHED, np.int32)
        annotation[is_correct] = matched = self.truth.number(correct, "true_start", "true_end")
        start, end, true_start, true_end = (correct[name].to_numpy() for name in CALL_COLUMNS[3:5] + CALL_COLUMNS[7:])
        self.iou[matched] = np.where(true_start < true_end, iou(start, end, true_start, true_end), np.nan)
        return (
            part["score"].to_numpy()[rows] * self.direction,
            protein[rows],
            annotation,
            _each(part["verdict"], lambda names: pc.not_equal(names, "unjudged"))[rows],
            self._pair_codes(protein, part["family"])[rows],
        )

    def _pair_codes(self, protein: Integers, families: pa.ChunkedArray) -> Integers:
        def numbered(names: pa.Array) -> Integers:
            return np.array([self._families.setdefault(name, len(self._families)) for name in names.to_pylist()], int)

        return np.asarray(_each(families, numbered) * len(self.truth.proteins) + protein)


class Stratum:
    """Some annotations, and every call on their proteins but those that found another stratum's annotation."""

    def __init__(self, search: JudgedSearch, axis: str, bin: str) -> None:
        truth = search.truth
        self.search, self.axis, self.bin = search, axis, bin
        members = truth.members[axis, bin]
        self.annotations, self.reachable = members.annotations, members.reachable
        self.proteins, self.n_true, self._position = members.proteins, members.n_true, members.position
        self.group, self.n_groups = members.group, members.n_groups
        # The extra, last entry is UNMATCHED's.
        counts_here = np.zeros(len(truth.protein) + 1, bool)
        counts_here[self.annotations] = counts_here[UNMATCHED] = True
        every = search.calls
        self.calls = every.take(
            np.flatnonzero((self._position >= 0).take(every.protein) & counts_here.take(every.annotation))
        )
        self.is_correct = self.calls.annotation != UNMATCHED
        self.found = self.calls.annotation[self.is_correct]

    def position(self, proteins: Integers) -> Integers:
        """Where these proteins stand among the stratum's."""
        return self._position.take(proteins)

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.calls.merit, self.position(self.calls.protein), self.is_correct, self.n_true)

    @cached_property
    def grouped_curve(self) -> GroupedCurve:
        return GroupedCurve(self.curve, self.group)

    @cached_property
    def family_curve(self) -> Curve:
        """The curve of (protein, family) pairs, each with the merit of its best call."""
        best_call = np.full(self.search.n_pairs, -1)
        np.maximum.at(best_call, self.calls.pair, np.arange(len(self.calls)))
        best = self.calls.take(np.sort(best_call[best_call >= 0]))
        true_pairs, first = np.unique(self.search.true_pair[self.annotations], return_index=True)
        n_true = np.bincount(self.position(self.search.truth.protein[self.annotations[first]]))
        is_true = np.zeros(self.search.n_pairs, bool)
        is_true[true_pairs] = True
        return Curve(best.merit, self.position(best.protein), is_true.take(best.pair), n_true)


@lru_cache(maxsize=4)
def load_truth(*parts: Path) -> Truth:
    """A worker scores many searches against one. A shard's folder is named after its content."""
    return Truth(pa.concat_tables(pq.ParquetFile(part).read() for part in parts))


def load_search(store: Store, truth: Truth, judged: Shard, call_set: str) -> JudgedSearch:
    parts = store.read_parts([judged], CALL_COLUMNS, True)
    return JudgedSearch(truth, parts, call_set, judged.facts["direction"])


def iou(start: Any, end: Any, other_start: Any, other_end: Any) -> Any:
    """Of 1-based intervals that include both ends, as numbers or as arrays."""
    shared = np.maximum(0, np.minimum(end, other_end) - np.maximum(start, other_start) + 1)
    return shared / (end - start + other_end - other_start + 2 - shared)


def _each(texts: pa.ChunkedArray, function: Callable[[pa.Array], Any]) -> NDArray[Any]:
    """A function of each text, worked out once for each distinct one."""
    encoded = texts.dictionary_encode().combine_chunks()
    return np.asarray(np.asarray(function(encoded.dictionary)).take(encoded.indices.to_numpy()))


def _numbers(names: pa.ChunkedArray, known: pa.Array) -> Integers:
    return np.asarray(pc.index_in(names, known))


def joined(table: pa.Table, *columns: str) -> pa.Array:
    """One text for each row, which is the same where these columns are."""
    return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in columns), "\0").combine_chunks()
