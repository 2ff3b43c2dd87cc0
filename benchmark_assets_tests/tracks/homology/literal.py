"""The method for pairs, written as the manual states it and with no thought for speed. The engine's oracle."""

from fractions import Fraction

SCOP_LEVELS = ("family", "superfamily", "fold", "homologues")


def scop_verdict(classes, level, query, target):
    """True, False, or None for a pair that is ignored."""
    one, other = classes[query].split("."), classes[target].split(".")
    fold, superfamily, family = (one[:depth] == other[:depth] for depth in (2, 3, 4))
    if level == "homologues":
        return superfamily
    if not fold:
        return False
    return {"family": family, "superfamily": superfamily and not family, "fold": not superfamily}[level] or None


def scop_scores(classes, rows):
    """By level, stratum and metric."""

    def possible(level, query):
        return sum(bool(scop_verdict(classes, level, query, target)) for target in classes if target != query)

    scores = {}
    for level in SCOP_LEVELS:
        needed = ["homologues"] if level == "homologues" else SCOP_LEVELS[:3]
        for stratum in {"all", *(each[0] for each in classes.values())}:
            queries = [query for query in classes if stratum in ("all", classes[query][0])]
            found = _scores(
                {query: possible(level, query) for query in queries},
                [query for query in queries if all(possible(each, query) for each in needed)],
                [(query, scop_verdict(classes, level, query, target), score) for query, target, score in _best(rows)],
                {"family": 0, "superfamily": 1, "fold": 1}.get(level),
            )
            scores |= {(level, stratum, metric): value for metric, value in found.items()}
    return scores


def protein_scores(queries, targets, clans, rows):
    """`queries` and `targets` hold the families of each annotated protein."""

    def verdict(query, target):
        if query not in queries or target not in targets:
            return None
        if queries[query] & targets[target]:
            return True
        of_query, of_target = ({clans[f] for f in own if f in clans} for own in (queries[query], targets[target]))
        return None if of_query & of_target else False

    possible = {query: sum(bool(verdict(query, target)) for target in targets if target != query) for query in queries}
    pairs = [(query, verdict(query, target), score) for query, target, score in _best(rows)]
    found = _scores(possible, [query for query in queries if possible[query]], pairs, None)
    return {("family", "all", metric): value for metric, value in found.items()}


def _best(rows):
    best = {}
    for query, target, score in rows:
        if query != target:
            best[query, target] = max(score, best.get((query, target), score))
    return [(*pair, score) for pair, score in best.items()]


def _scores(possible, asked, pairs, foldseek_extra):
    pairs = [pair for pair in pairs if pair[0] in possible]

    def to_first_false(extra):
        each = []
        for query in asked:
            true, false = ([score for q, is_true, score in pairs if (q, is_true) == (query, v)] for v in (True, False))
            each.append(sum(all(score > other for other in false) for score in true) / (possible[query] + extra))
        return sum(each) / len(each) if each else None

    n_possible = sum(possible.values())
    scores = {"n_queries": len(asked), "n_possible": n_possible, "sensitivity_to_first_fp": to_first_false(0)}
    if foldseek_extra is not None:
        scores["sensitivity_to_first_fp_foldseek"] = to_first_false(foldseek_extra)
    kept = [[is_true for _, is_true, score in pairs if score >= cutoff] for cutoff in {score for *_, score in pairs}]
    for rate in ("0.1", "1", "10"):
        allowed = [own.count(True) for own in kept if own.count(False) <= Fraction(rate) * len(possible)]
        scores[f"sensitivity_at_{rate}_epq"] = max(allowed, default=0) / n_possible if n_possible else None
    return scores
