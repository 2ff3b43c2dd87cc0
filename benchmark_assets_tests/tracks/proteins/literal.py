"""The method as the manual states it, as slowly and plainly as possible. The engine must agree with it."""

from collections import namedtuple
from fractions import Fraction
from math import ceil, floor
from statistics import mean, median

Span = namedtuple("Span", "protein family start end")
LENGTH_BINS = {"1": 1, "2-15": 15, "16-30": 30, "31-60": 60, "61-120": 120, "121-250": 250, "251+": float("inf")}


def residues(span):
    return set(range(span.start, span.end + 1))


def iou(a, b):
    return Fraction(len(residues(a) & residues(b)), len(residues(a) | residues(b)))


def raw_calls(hits, target_annotations):
    """Each call's hits, best first."""
    calls = {}
    for line, (query, target, qstart, qend, tstart, tend, score) in enumerate(hits, 1):
        for annotation in target_annotations:
            covered = residues(annotation) & set(range(tstart, tend + 1))
            if annotation.protein == target and 2 * len(covered) >= len(residues(annotation)):
                calls.setdefault(Span(query, annotation.family, qstart, qend), set()).add(
                    (-score, target, tstart, tend, line)
                )
    return {call: sorted(behind) for call, behind in calls.items()}


def carried_calls(hits, target_annotations, query_length):
    """Each call's hits, best first, before the dedup rule."""
    calls = {}
    for line, (query, target, qstart, qend, tstart, tend, score) in enumerate(hits, 1):
        on_query, on_target = qend - qstart + 1, tend - tstart + 1
        for annotation in target_annotations:
            covered = residues(annotation) & set(range(tstart, tend + 1))
            is_enough = 2 * len(covered) >= len(residues(annotation)) or 2 * len(covered) >= on_target
            if annotation.protein == target and is_enough:
                stretch, first, last = Fraction(on_query, on_target), min(covered), max(covered)
                start = qstart + floor((first - tstart) * stretch) - (first - annotation.start)
                end = qstart + ceil((last - tstart + 1) * stretch) - 1 + (annotation.end - last)
                slack = abs(on_query - on_target) if annotation.start == annotation.end else 0
                call = Span(query, annotation.family, max(1, start - slack), min(query_length, end + slack))
                calls.setdefault(call, set()).add((-score, target, tstart, tend, line))
    return {call: sorted(behind) for call, behind in calls.items()}


def best_scores(calls):
    return {call: -behind[0][0] for call, behind in calls.items()}


def dedup(scores):
    def rank(call):
        return -scores[call], call.start, call.end

    return {
        call: score
        for call, score in scores.items()
        if not any(other[:2] == call[:2] and rank(other) < rank(call) and iou(other, call) >= 0.5 for other in scores)
    }


def match(scores, truth, min_iou=Fraction(1, 2)):
    pairs = []
    for call, score in scores.items():
        for true in truth:
            is_point = true.start == true.end
            if true[:2] == call[:2] and (true.start in residues(call) if is_point else iou(call, true) >= min_iou):
                order = -score, is_point, 0 if is_point else -iou(call, true), *call[2:], *true[2:]
                pairs.append((order, call, true))
    matches = {}
    for _, call, true in sorted(pairs):
        if call not in matches and true not in matches.values():
            matches[call] = true
    return matches


def verdict(call, matches, truth):
    if call in matches:
        return "correct"
    annotated = set().union(*(residues(true) for true in truth if true.protein == call.protein))
    return "unjudged" if 2 * len(residues(call) & annotated) < len(residues(call)) else "wrong"


def strata(truth):
    found = {("all", "all"): set(truth)}
    for true in truth:
        name = next(name for name, longest in LENGTH_BINS.items() if len(residues(true)) <= longest)
        found.setdefault(("length", name), set()).add(true)
    return found


def at_cutoff(scores, correct, truths, cutoff):
    """F, precision and recall."""
    proteins = {true[0] for true in truths}
    kept = {p: [call for call in scores if call[0] == p and scores[call] >= cutoff] for p in proteins}
    found = {p: sum(call in correct for call in kept[p]) for p in proteins}
    precisions = [Fraction(found[p], len(kept[p])) for p in proteins if kept[p]]
    precision = mean(precisions) if precisions else None
    recall = mean(Fraction(found[p], sum(true[0] == p for true in truths)) for p in proteins)
    return 2 * precision * recall / (precision + recall) if recall else 0, precision, recall


def fmax(scores, correct, truths):
    """F, precision, recall and cutoff. Keys and truths start with their protein."""
    ordered, best = sorted(scores.values()), (0, None, None, None)
    for cutoff in sorted({ordered[-(-k * (len(ordered) - 1) // 100)] for k in range(101) if ordered}):
        f, precision, recall = at_cutoff(scores, correct, truths, cutoff)
        if best[3] is None or f > best[0]:
            best = f, precision, recall, cutoff
    return best


def metrics(scores, truth, stratum, reachable, min_iou=Fraction(1, 2), cutoff=None):
    matches = match(scores, truth, min_iou)
    proteins, reachable = {true.protein for true in stratum}, reachable & stratum
    calls = {
        call: score
        for call, score in scores.items()
        if call.protein in proteins and (call not in matches or matches[call] in stratum)
    }
    correct = {call: matches[call] for call in calls if call in matches}
    judged = [call for call in calls if verdict(call, matches, truth) != "unjudged"]
    area, recall = 0, 0
    for score in sorted({calls[call] for call in judged} if reachable else (), reverse=True):
        kept = [call for call in judged if calls[call] >= score]
        earlier, recall = recall, Fraction(sum(correct.get(call) in reachable for call in kept), len(reachable))
        area += (recall - earlier) * Fraction(sum(call in correct for call in kept), len(kept))
    ious = [iou(call, true) for call, true in correct.items() if true.start < true.end]
    pairs = {call[:2]: max(calls[other] for other in calls if other[:2] == call[:2]) for call in calls}
    true_pairs = {true[:2] for true in stratum}
    reach = mean(
        Fraction(sum(t.protein == p for t in reachable), sum(t.protein == p for t in stratum)) for p in proteins
    )
    names = "f_at_cutoff", "precision_at_cutoff", "recall_at_cutoff"
    return {
        **({} if cutoff is None else dict(zip(names, at_cutoff(calls, correct, stratum, cutoff), strict=True))),
        "fmax_ceiling": 2 * reach / (1 + reach),
        **dict(
            zip(("fmax", "fmax_precision", "fmax_recall", "fmax_cutoff"), fmax(calls, correct, stratum), strict=True)
        ),
        "auprc": area if reachable else None,
        "median_iou": median(ious) if ious else None,
        "n_true": len(stratum),
        "n_reachable": len(reachable),
        "n_calls": len(calls),
        "n_correct": len(correct),
        "recall_reachable": recall if reachable else None,
        "family_fmax": fmax(pairs, true_pairs, true_pairs)[0],
    }
