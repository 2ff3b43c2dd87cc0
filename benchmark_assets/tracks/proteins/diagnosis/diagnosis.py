"""The outcomes of one search, and what each kind of error costs it."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import batched
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, CORRECT, OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.rules import CallOutcomes, Flags, Rules
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.scores.curve import Curve
from benchmark_assets.tracks.proteins.scores.judged import JudgedPart, JudgedSearch, Scoring, judged_parts


class Diagnosis:
    """One call set of one search. A call is kept when it passes the cutoff of Fmax on all annotations."""

    def __init__(self, rules: Rules, search: JudgedSearch, parts: Sequence[CallOutcomes]) -> None:
        self.rules, self.search, self.truth = rules, search, rules.truth
        calls = search.calls
        self.call_outcome = np.concatenate([part.outcome for part in parts])[search.rows]  # In order of merit.
        self.curve = self._curve(slice(None))
        # The least merit that is kept.
        self.cutoff = None if self.curve.best is None else float(self.curve.cutoffs[self.curve.best])
        # By annotation: the merit of the call that matched it.
        self.merit = np.full(len(self.truth.protein), np.nan)
        self.merit[calls.annotation[self.call_outcome == CORRECT]] = calls.merit[self.call_outcome == CORRECT]
        self.annotation_outcome = rules.of_annotations(~np.isnan(self.merit), self.is_kept(self.merit), parts)

    def is_kept(self, merit: Any) -> Flags:
        return np.asarray(merit >= (np.nan if self.cutoff is None else self.cutoff))

    def fmax_without(self, outcome: int) -> float:
        """Fmax once every call with this outcome is removed, kept or not. Nothing is matched again."""
        return self._curve(self.call_outcome != outcome).fmax

    @cached_property
    def counts(self) -> dict[str, Integers]:
        """By side and outcome: the annotations, and the kept calls."""
        kept = self.call_outcome[self.is_kept(self.search.calls.merit)]
        sides = zip(OUTCOMES.items(), (self.annotation_outcome, kept), strict=True)
        return {side: np.bincount(numbers, minlength=len(outcomes)) for (side, outcomes), numbers in sides}

    def summary(self) -> list[dict[str, Any]]:
        """Its rows of `outcomes`."""
        return [
            {
                "side": side,
                "outcome": outcome.name,
                "n": n,
                "fmax_without": self.fmax_without(number) if side == "call" and number != CORRECT else None,
            }
            for side, outcomes in OUTCOMES.items()
            for number, (outcome, n) in enumerate(zip(outcomes, self.counts[side].tolist(), strict=True))
            if n
        ]

    def annotation_rows(self) -> pa.Table:
        """Its rows of `annotation_outcomes`."""
        names = pa.array(ANNOTATION_NUMBERS).take(self.annotation_outcome)
        scores = pa.array(self.merit * self.search.direction + 0.0, from_pandas=True)
        places = self.truth.annotations.select(["protein", "family", "start", "end"])
        return places.append_column("outcome", names).append_column("score", scores)

    def _curve(self, chosen: Flags | slice) -> Curve:
        calls, n_true = self.search.calls, self.truth.members[ALL].n_true
        return Curve(calls.merit[chosen], calls.protein[chosen], self.call_outcome[chosen] == CORRECT, n_true)


def diagnose(
    rules: Rules,
    judged: Iterable[pa.Table],
    hits: Iterable[pa.Table],
    call_sets: Sequence[str],
    scoring: Scoring,
    n_threads: int = 1,
) -> dict[str, Diagnosis]:
    """From the parts of one search's `judged_calls` against one truth set, and of its hits. Each is read once."""

    def of_part(part: pa.Table) -> Iterator[tuple[JudgedPart, CallOutcomes]]:
        for calls in (of_call_set(part, call_set) for call_set in call_sets):
            merit = calls["score"].to_numpy() * scoring.direction
            yield judged_parts(rules.truth, calls, merit, np.zeros(len(calls), int), 1)[0], rules.of_calls(calls)

    def joined(parts: Sequence[tuple[JudgedPart, CallOutcomes]]) -> Diagnosis:
        arrays, outcomes = zip(*parts, strict=True)
        return Diagnosis(rules, JudgedSearch(rules.truth, arrays, scoring), outcomes)

    done: list[list[tuple[JudgedPart, CallOutcomes]]] = []
    with ThreadPoolExecutor(n_threads) as threads:
        for in_memory in batched(judged, n_threads, strict=False):
            done += threads.map(list, map(of_part, in_memory))
        found = dict(zip(call_sets, threads.map(joined, zip(*done, strict=True)), strict=True))
    del done
    unexplained = [each.annotation_outcome == ANNOTATION_NUMBERS["no_hit"] for each in found.values()]
    is_covered = rules.covered(np.any(unexplained, axis=0), hits)
    for diagnosis, is_unexplained in zip(found.values(), unexplained, strict=True):
        diagnosis.annotation_outcome[is_unexplained & is_covered] = ANNOTATION_NUMBERS["hit_without_call"]
    return found


def of_call_set(judged: pa.Table, call_set: str) -> pa.Table:
    return judged.filter(pc.is_in(judged["dedup_or_raw"], pa.array([call_set])))
