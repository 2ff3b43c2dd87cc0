"""A search's judged calls as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.proteins.calls.matching import iou
from benchmark_assets.tracks.proteins.calls.tables import VERDICTS
from benchmark_assets.tracks.proteins.scores.truth import UNMATCHED, Truth, each_text

_PLACE = ("protein", "family", "start", "end")
CALL_COLUMNS = ("dedup_or_raw", "protein", "family", "start", "end", "score", "verdict", "true_start", "true_end")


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

    def take(self, rows: Integers) -> Calls:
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
    protein = each_text(judged["protein"], lambda names: pc.index_in(names, truth.proteins).fill_null(-1))
    rows = np.flatnonzero((protein >= 0) & (search >= 0))
    rows = rows[np.argsort(search[rows].astype(np.int16), kind="stable")].astype(np.int32)
    verdict = each_text(judged["verdict"], lambda names: pc.index_in(names, pa.array(VERDICTS)))[rows]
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


def judged_searches(
    truth: Truth, judged: Iterable[pa.Table], scoring: Scoring, **wanted: Sequence[str]
) -> dict[tuple[str, ...], JudgedSearch]:
    """From parts of `judged_calls`: one for each combination of the wanted values of these columns."""
    keys = list(product(*wanted.values()))

    def split(part: pa.Table) -> list[JudgedPart]:
        places = np.array([each_text(part[name], partial(_places, among)) for name, among in wanted.items()])
        number = np.ravel_multi_index(tuple(places), [len(among) for among in wanted.values()], mode="clip")
        search = np.where((places >= 0).all(0), number, -1)
        return judged_parts(truth, part, part["score"].to_numpy() * scoring.direction, search, len(keys))

    parts = list(map(split, judged))
    return {key: JudgedSearch(truth, [part[at] for part in parts], scoring) for at, key in enumerate(keys)}


def _places(among: Sequence[str], names: pa.Array) -> pa.Array:
    return pc.index_in(names, pa.array(among)).fill_null(-1)
