"""Intervals and comparisons, on simulated tools whose true scores are known."""

import numpy as np
import pytest

from benchmark_assets.statistics import resampling
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.scores.metrics import METRICS, measure
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy
from benchmark_assets_tests.tracks.proteins.population import Population, coverage, declared_worse, near_copies, singles

BOOTSTRAP = Bootstrap(resamples=400)


@pytest.mark.parametrize("copies", [singles, near_copies])
def test_intervals_cover_the_true_score(copies):
    for metric, rate in coverage(copies, 120, 300, BOOTSTRAP).items():
        assert 0.915 <= rate <= 0.985, metric


def test_equally_good_tools_are_seldom_told_apart():
    rng = np.random.default_rng(1)
    alarms = sum(bool(declared_worse(Population(rng, 100, near_copies), [1.0] * 10, BOOTSTRAP)) for _ in range(120))
    assert alarms / 120 <= 0.06


def test_a_clearly_worse_tool_is_caught():
    rng = np.random.default_rng(2)
    caught = sum(
        9 in declared_worse(Population(rng, 300, near_copies), [2.0] * 9 + [0.0], BOOTSTRAP) for _ in range(10)
    )
    assert caught == 10


def test_unit_weights_give_the_scores_themselves():
    stratum = Population(np.random.default_rng(3), 50, near_copies).stratum()
    for metric in ("fmax", "auprc"):
        measured = METRICS[metric](stratum)
        assert measured.weighted(np.ones((1, 50))) == pytest.approx([measured.value])


def test_fewer_than_thirty_groups_give_no_interval():
    few, enough = (Population(np.random.default_rng(4), n, lambda *_: 5).stratum() for n in (29, 30))
    assert measure(few, "fmax", BOOTSTRAP)["ci_low"] is None
    assert measure(few, "fmax", BOOTSTRAP)["note"] == "no interval: 29 protein groups, fewer than 30"
    assert measure(enough, "fmax", BOOTSTRAP)["ci_low"] > 0


def test_a_flawless_or_a_hopeless_tool_still_has_an_interval():
    assert resampling.interval(0, np.zeros(100), 100, is_maximum=True) == pytest.approx((0, 0.0362), abs=1e-4)
    assert resampling.interval(1, np.ones(100), 100, is_maximum=True) == pytest.approx((0.9638, 1), abs=1e-4)


def test_rankings_mark_ties_and_discount_a_lucky_setting(tmp_path):
    toy = Toy(tmp_path, n_proteins=60)
    perfect = [(f"Q{n}", f"M{n}", 11, 110, 11, 110, 50) for n in toy.numbers]
    toy.hits(perfect, "best")
    toy.hits(perfect, "twin")
    toy.hits(perfect[1:], "near")
    for seed in range(12):
        toy.hits(toy.random_hits(seed=seed), f"many{seed}")
    entry = toy.study["searches"][0]
    paths = {"best": "best", "twin": "twin", "near": "near", "many": "many{setting}"}
    toy.save(searches=[entry | {"tool": tool, "path": f"hits/{path}.{{relative}}.tsv"} for tool, path in paths.items()])

    rows = build(toy.file, toy.out, "rankings").rows("rankings")

    tools = {row["tool"]: row for row in rows if (row["dedup_or_raw"], row["stratum_axis"]) == ("raw", "all")}
    assert {tool: (row["rank"], row["is_distinguishable"]) for tool, row in tools.items()} == {
        "best": (1, False),
        "twin": (1, False),
        "near": (3, False),
        "many": (4, True),
    }
    many = tools["many"]
    assert many["n_settings"] == 12
    assert many["cross_fitted_fmax"] < many["fmax"]
    assert 0 < many["gap_ci_low"] < many["gap_to_leader"] == pytest.approx(1 - many["fmax"])
