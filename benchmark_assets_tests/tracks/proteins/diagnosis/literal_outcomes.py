"""Outcomes and conditions as the manual states them, as slowly and plainly as possible."""

import operator
from collections import Counter
from fractions import Fraction

from benchmark_assets_tests.tracks.proteins import literal
from benchmark_assets_tests.tracks.proteins.literal import iou, residues


class Outcomes:
    """`scores` is by call, and `hits` are spans on the queries."""

    def __init__(self, scores, truth, reachable, hits, clans, min_iou):
        self.truth, self.reachable, self.hits, self.clans, self.min_iou = truth, reachable, hits, clans, min_iou
        self.scores = {call: scores[call] for call in scores if any(true.protein == call.protein for true in truth)}
        self.matches = literal.match(self.scores, truth, min_iou)
        self.cutoff = literal.fmax(self.scores, self.matches, truth)[3]
        self.of_call = {call: self._of_call(call) for call in self.scores}
        self.of_annotation = {true: self._of_annotation(true) for true in truth}

    def rows(self):
        """`n` and `fmax_without`, by side and outcome."""
        kept = Counter(outcome for call, outcome in self.of_call.items() if self.scores[call] >= self.cutoff)
        rows = {("annotation", outcome): (n, None) for outcome, n in Counter(self.of_annotation.values()).items()}
        for outcome, n in kept.items():
            others = {call: score for call, score in self.scores.items() if self.of_call[call] != outcome}
            without = None if outcome == "correct" else literal.fmax(others, self.matches, self.truth)[0]
            rows["call", outcome] = n, without
        return rows

    def _are_kin(self, a, b):
        same_clan = a.family in self.clans and self.clans[a.family] == self.clans.get(b.family)
        return a.protein == b.protein and a.family != b.family and same_clan and iou(a, b) >= Fraction(1, 2)

    def _of_annotation(self, true):
        finders = [call for call, matched in self.matches.items() if matched == true]
        if finders:
            return "found" if self.scores[finders[0]] >= self.cutoff else "below_cutoff"
        if true not in self.reachable:
            return "unreachable"
        if any(call[:2] == true[:2] and residues(call) & residues(true) for call in self.scores):
            return "misplaced"
        if any(self._are_kin(call, true) for call in self.scores):
            return "related_family"
        on_protein = [hit for hit in self.hits if hit.protein == true.protein]
        is_covered = any(2 * len(residues(hit) & residues(true)) >= len(residues(true)) for hit in on_protein)
        return "hit_without_call" if is_covered else "no_hit"

    def _of_call(self, call):
        if call in self.matches:
            return "correct"
        touched = sorted(true for true in self.truth if true[:2] == call[:2] and residues(call) & residues(true))
        if any(true.start == true.end or iou(call, true) >= self.min_iou for true in touched):
            return "duplicate"
        if touched:
            closest = max(touched, key=lambda true: len(residues(call) & residues(true)))
            ratio = Fraction(len(residues(call)), len(residues(closest)))
            return "too_long" if ratio > Fraction(3, 2) else "too_short" if ratio < Fraction(2, 3) else "shifted"
        if any(self._are_kin(call, true) for true in self.truth):
            return "related_family"
        return "unannotated_region" if literal.verdict(call, self.matches, self.truth) == "unjudged" else "other_family"


COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "<>": operator.ne, ">": operator.gt}


def condition(draw, examples, depth=2):
    """A random condition: its text, and a function from an annotation's traits to true, false or None."""
    if depth and draw.random() < 0.7:
        (a, of_a), (b, of_b) = (condition(draw, examples, depth - 1) for _ in "ab")
        return draw.choice(
            [
                (f"({a}) and ({b})", lambda traits: _decided(False, of_a(traits), of_b(traits))),
                (f"({a}) or ({b})", lambda traits: _decided(True, of_a(traits), of_b(traits))),
                (f"not ({a})", lambda traits: None if of_a(traits) is None else not of_a(traits)),
            ]
        )
    column = draw.choice(sorted(examples[0]))
    known = sorted({traits[column] for traits in examples} - {None})
    if not known or draw.random() < 0.15:
        return f"{column} is null", lambda traits: traits[column] is None
    (low, high), sign = sorted(draw.choices(known, k=2)), draw.choice(sorted(COMPARISONS))
    tests = [
        (f"{sign} {low!r}", lambda value: COMPARISONS[sign](value, low)),
        (f"between {low!r} and {high!r}", lambda value: low <= value <= high),
        (f"not in ({low!r}, {high!r})", lambda value: value not in (low, high)),
    ]
    if isinstance(low, str):
        tests.append((f"like '%{low[-1]}'", lambda value: value.endswith(low[-1])))
    text, test = draw.choice(tests)
    return f"{column} {text}", lambda traits: None if traits[column] is None else test(traits[column])


def _decided(decisive, *values):
    return decisive if decisive in values else None if None in values else not decisive
