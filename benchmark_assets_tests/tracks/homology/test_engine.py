"""The engine for pairs, against the literal method."""

import random
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.homology.pairs import sieve
from benchmark_assets.tracks.homology.pairs.families import family_truth
from benchmark_assets.tracks.homology.pairs.metrics import AT_ERRORS, LOWER_BOUND, METRICS, TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.scop import scop_truth
from benchmark_assets.tracks.homology.pairs.sensitivity import strata_of
from benchmark_assets.tracks.homology.pairs.tally import Tally
from benchmark_assets_tests.tracks.homology import literal

SEEDED = settings(max_examples=60, derandomize=True, deadline=None, database=None)
# From all tied to hardly any tie. An infinite E-value is the worst merit.
SCORES = st.sampled_from([[1.0], [-np.inf, 0.0, 1.0], list(range(8)), list(np.linspace(-5, 5, 60))])
SEEDS = st.integers(0, 2**32)


def random_classes(rng, n):
    return {f"d{at}": ".".join(rng.choice(part) for part in ("aab", "1123", "12", "12")) for at in range(n)}


def random_rows(rng, queries, targets, scores, is_true):
    """With repeated pairs and self-hits. True pairs tend to score higher, or every sensitivity would be near 0."""
    n_rows = int(len(queries) * len(targets) * rng.choice([0, 0.1, 1, 2]))
    pairs = [(rng.choice(queries), rng.choice(targets)) for _ in range(n_rows)]
    return [(*pair, max(rng.choices(scores, k=rng.choice([1, 20]) if is_true(*pair) else 1))) for pair in pairs]


def sifted(truth, rows, batch=1000):
    """Self-hits and unknown proteins are the reader's to drop."""
    queries, targets = ({name: at for at, name in enumerate(own.to_pylist())} for own in (truth.queries, truth.targets))
    rows = [(queries[q], targets[t], score) for q, t, score in rows if q != t and q in queries and t in targets]
    gathered = sieve.Sieve(truth)
    with patch.object(sieve, "MIN_GATHERED", 5):
        for first in range(0, len(rows), batch):
            query, target, score = zip(*rows[first : first + batch], strict=True)
            gathered.add(sieve.Pairs.of_rows(truth, np.array(query), np.array(target), np.array(score, float)))
    return gathered.pairs()


def scores_of(truth, pairs):
    return {
        (stratum.scope.level.name, stratum.scope.bin, metric.name): metric.measure(stratum).value
        for stratum in strata_of(pairs, truth)
        for metric in METRICS.values()
        if metric.applies(stratum.scope.level)
    }


def annotations(families):
    return [(protein, family) for protein, own in families.items() for family in own]


@SEEDED
@given(SEEDS, st.integers(1, 30), SCORES, st.sampled_from([7, 50, 1000]))
def test_scop_agrees_with_the_literal_method_in_any_order(seed, n_domains, scores, batch):
    rng = random.Random(seed)
    classes = random_classes(rng, n_domains)
    rows = random_rows(rng, list(classes), list(classes), scores, lambda q, t: classes[q][:3] == classes[t][:3])
    truth = scop_truth(classes)

    pairs = sifted(truth, rows, batch)

    assert scores_of(truth, pairs) == pytest.approx(literal.scop_scores(classes, rows), abs=1e-12)
    np.testing.assert_equal(vars(sifted(truth, rng.sample(rows, len(rows)), 33)), vars(pairs))


@SEEDED
@given(SEEDS, st.integers(1, 12), st.integers(0, 60), SCORES, st.sampled_from([7, 1000]))
def test_proteins_agree_with_the_literal_method(seed, n_queries, n_targets, scores, batch):
    rng = random.Random(seed)
    clans = {"A": "one", "B": "one", "C": "two"}
    # The relative has some of the queries' own names.
    names = [f"P{at}" for at in range(n_queries + 2)], [f"P{at + 8}" for at in range(n_targets + 2)]
    queries, targets = ({name: set(rng.choices("ABCDEFGHIJKL", k=2)) for name in own[2:]} for own in names)
    rows = random_rows(rng, *names, scores, lambda q, t: queries.get(q, set()) & targets.get(t, set()))
    truth = family_truth(annotations(queries), annotations(targets), clans)

    found = scores_of(truth, sifted(truth, rows, batch))

    assert found == pytest.approx(literal.protein_scores(queries, targets, clans, rows), abs=1e-12)


def test_a_perfect_ranking_scores_one_and_most_of_its_pairs_are_let_go():
    classes = random_classes(random.Random(0), 120)
    shared = {
        (q, t): sum(classes[q][:end] == classes[t][:end] for end in (3, 5, 7)) for q, t in permutations(classes, 2)
    }
    truth = scop_truth(classes)

    pairs = sifted(truth, [(*pair, score) for pair, score in shared.items()])

    scores = scores_of(truth, pairs)
    assert {value for (*_, metric), value in scores.items() if metric.endswith(("_fp", "_epq"))} == {1}
    assert scores["fold", "all", "sensitivity_to_first_fp_foldseek"] < 1
    assert len(pairs.of([0])) <= 21 * len(classes) + 3 < list(shared.values()).count(0) / 4


@pytest.mark.parametrize(("n_false", "value", "note"), [(2, 1, LOWER_BOUND), (3, 1, None), (4, 0, None)])
def test_thirty_queries_allow_exactly_three_errors_at_a_tenth(n_false, value, note):
    classes = {"one": "a.1.1.1", "other": "a.1.1.1"} | {f"d{at}": f"b.{at}.1.1" for at in range(28)}
    rows = [("one", "other", 1), ("other", "one", 1), *(("d9", f"d{at}", 2 + at) for at in range(n_false))]
    truth = scop_truth(classes)
    measured = AT_ERRORS[0.1].measure(next(strata_of(sifted(truth, rows), truth)))
    assert (measured.value, measured.note) == (value, note)


def test_the_interval_resamples_superfamilies_and_not_domains():
    def row(n_superfamilies, n_members):
        classes = {f"d{sf}_{at}": f"a.{sf}.1.1" for sf in range(n_superfamilies) for at in range(n_members)}
        even = [name for name in classes if int(classes[name].split(".")[1]) % 2 == 0]
        truth = scop_truth(classes)
        strata = strata_of(sifted(truth, [(q, t, 1) for q in even for t in even if classes[q] == classes[t]]), truth)
        return TO_FIRST_FALSE.row(next(s for s in strata if s.scope.level.name == "homologues"), Bootstrap())

    assert row(40, 2) == pytest.approx(row(40, 10))
    assert (row(40, 2)["ci_low"], row(40, 2)["ci_high"]) == pytest.approx((0.34, 0.66), abs=0.03)
    assert row(29, 10)["note"] == "no interval: 29 protein groups, fewer than 30"


@SEEDED
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4), st.integers(0, 6))),
    st.lists(st.integers(0, 6), max_size=4),
    st.booleans(),
)
def test_a_tally_counts_each_pair_once(rows, cutoffs, lower_is_better):
    tally = Tally(cutoffs, lower_is_better, 4, 5)
    for batch in (rows[::2], rows[1::2]):
        query, target, score = np.array(batch, int).reshape(-1, 3).T
        tally.add(query, target, score.astype(float))

    passing = [{(q, t) for q, t, s in rows if (s <= cutoff if lower_is_better else s >= cutoff)} for cutoff in cutoffs]
    with patch("benchmark_assets.tracks.homology.pairs.tally._ROWS_AT_ONCE", 3):
        assert tally.counts().tolist() == [[sum(q == at for q, _ in pairs) for at in range(4)] for pairs in passing]
