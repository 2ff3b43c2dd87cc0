"""Intervals and comparisons, on simulated tools whose true scores are known."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import binom

from benchmark_assets.engine.sql import run_model
from benchmark_assets.statistics import resampling
from benchmark_assets.statistics.ranking import Entry, rank
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.scores.metrics import METRICS
from benchmark_assets_tests.toy import Toy
from benchmark_assets_tests.tracks.proteins.population import (
    Population,
    coverage,
    declared_worse,
    measure,
    near_copies,
    singles,
)

BOOTSTRAP = Bootstrap(resamples=400)
# The bounds on simulated rates hold for all but this share of seeds.
UNLUCKY = 1e-4


@pytest.mark.parametrize("copies", [singles, near_copies])
def test_intervals_cover_the_true_score(copies):
    n_trials = 300
    for metric, rate in coverage(copies, 120, n_trials, BOOTSTRAP).items():
        assert binom.ppf(UNLUCKY, n_trials, 0.935) <= rate * n_trials < n_trials, metric


def test_equally_good_tools_are_seldom_told_apart():
    rng, n_trials = np.random.default_rng(1), 60
    populations = (Population(rng, 100, near_copies) for _ in range(n_trials))
    alarms = sum(bool(declared_worse(population, [1.0] * 10, BOOTSTRAP)) for population in populations)
    assert alarms <= binom.isf(UNLUCKY, n_trials, 0.05)


def test_a_clearly_worse_tool_is_caught():
    rng = np.random.default_rng(2)
    caught = sum(
        9 in declared_worse(Population(rng, 300, near_copies), [2.0] * 9 + [0.0], BOOTSTRAP) for _ in range(10)
    )
    assert caught == 10


def test_unit_weights_give_the_scores_themselves():
    stratum = Population(np.random.default_rng(3), 50, near_copies).stratum()
    for metric in ("fmax", "auprc"):
        measured = METRICS[metric].measure(stratum)
        assert measured.weighted(np.ones((1, 50))) == pytest.approx([measured.value])


def test_fewer_than_thirty_groups_give_no_interval():
    few, enough = (Population(np.random.default_rng(4), n, lambda *_: 5).stratum() for n in (29, 30))
    assert measure(few, "fmax", BOOTSTRAP).ci_low is None
    assert measure(few, "fmax", BOOTSTRAP).note == "no interval: 29 protein groups, fewer than 30"
    assert measure(enough, "fmax", BOOTSTRAP).ci_low > 0


def test_a_flawless_or_a_hopeless_tool_still_has_an_interval():
    assert resampling.interval(0, np.zeros(100), 100, is_maximum=True) == pytest.approx((0, 0.0362), abs=1e-4)
    assert resampling.interval(1, np.ones(100), 100, is_maximum=True) == pytest.approx((0.9638, 1), abs=1e-4)


def test_rankings_mark_ties_and_discount_a_lucky_setting(tmp_path):
    toy = Toy(tmp_path, n_proteins=60)
    perfect = [(f"Q{n}", f"M{n}", 11, 110, 11, 110, 50) for n in toy.numbers]
    toy.hits(perfect, "best")
    toy.hits(perfect, "twin")
    toy.hits(perfect[1:], "near")
    # Each setting of `many` is right on one half of the groups alone.
    for number, half in enumerate(resampling.half_weights(Bootstrap(), len(perfect))):
        toy.hits([hit for hit, is_in in zip(perfect, half, strict=True) if is_in], f"many{number}")
    entry = toy.study["searches"][0]
    paths = {"best": "best", "twin": "twin", "near": "near", "many": "many{setting}"}
    toy.save(searches=[entry | {"tool": tool, "path": f"hits/{path}.{{relative}}.tsv"} for tool, path in paths.items()])

    rows = toy.refresh("rankings").rows("rankings")

    tools = {row["tool"]: row for row in rows if (row["dedup_or_raw"], row["stratum_axis"]) == ("raw", "all")}
    assert {tool: (row["rank"], row["is_distinguishable"]) for tool, row in tools.items()} == {
        "best": (1, False),
        "twin": (1, False),
        "near": (3, False),
        "many": (4, True),
    }
    many = tools["many"]
    assert (many["best_setting"], many["n_settings"]) == ("0", 2)
    assert (many["fmax"], many["cross_fitted_fmax"]) == pytest.approx((2 / 3, 0))
    assert 0 < many["gap_ci_low"] < many["gap_to_leader"] == pytest.approx(1 - many["fmax"])


def test_cross_fitting_scores_each_halfs_pick_on_the_other_half():
    entries = [Entry("t", "b", 0.5, (0.75, 0.25)), Entry("t", "a", 0.5, (0.5, 0.5)), Entry("t", "c", 0.4, (0, 0.625))]
    (standing,) = rank(entries, 30)
    assert (standing.best_setting, standing.cross_fitted) == ("a", (0.25 + 0) / 2)


@pytest.mark.parametrize(
    ("truth_set", "reachable_via", "expected"),
    [("pfam", None, [["Q1", "Q2"], ["Q3"]]), ("sites", "pfam", [["Q1", "Q2"], ["Q4"], ["Q5"]])],
)
def test_queries_with_the_same_families_form_one_group(truth_set, reachable_via, expected):
    given = {"pfam": {"Q1": "AB", "Q2": "BAA", "Q3": "A"}, "sites": {"Q1": "X", "Q2": "Y", "Q4": "X", "Q5": "X"}}
    rows = [
        {"truth_set": name, "relative": None, "protein": protein, "family": family, "start": at, "end": at}
        for name, proteins in given.items()
        for protein, families in proteins.items()
        for at, family in enumerate(families, 1)
    ]
    annotations = pa.Table.from_pylist([*rows, rows[0] | {"relative": "mouse", "family": "C"}])
    params = {"truth_set": truth_set, "reachable_via": reachable_via}

    groups = run_model(duckdb.connect(), "protein_groups", {"annotations": annotations}, params)

    members = groups.group_by("protein_group").aggregate([("protein", "list")])["protein_list"]
    assert sorted(map(sorted, members.to_pylist())) == expected


def test_a_few_large_groups_count_for_fewer_and_widen_the_interval():
    even, uneven = (resampling.Groups(np.repeat(np.arange(40), sizes)) for sizes in (2, [41] + [1] * 39))
    assert (even.effective, uneven.effective) == pytest.approx((40, 80**2 / (41**2 + 39)))
    replicates = np.linspace(0.3, 0.7, 1001)
    narrow, wide = (resampling.interval(0.5, replicates, own.effective, is_maximum=False) for own in (even, uneven))
    assert wide[0] < narrow[0] < np.quantile(replicates, 0.025) < np.quantile(replicates, 0.975) < narrow[1] < wide[1]


def test_with_many_groups_the_interval_is_the_percentile_interval():
    replicates = np.random.default_rng(5).beta(5, 3, 137)
    found = resampling.interval(0.6, replicates, 1e12, is_maximum=False)
    assert found == pytest.approx(np.quantile(replicates, [0.025, 0.975]), abs=1e-9)
