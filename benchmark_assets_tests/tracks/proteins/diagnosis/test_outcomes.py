"""The published outcomes, and the ways to ask about them."""

import json
import random

import pandas as pd
import pytest
from typer.testing import CliRunner

import benchmark_assets
from benchmark_assets.cli import app
from benchmark_assets.errors import CheckError, UsageError
from benchmark_assets.tracks.proteins.diagnosis.diagnosis import Diagnosis

SEARCH = ["tool", "setting", "relative", "truth_set", "dedup_or_raw"]


def test_the_real_study_gives_its_expected_outcomes(shared, real_study):
    keys = [*SEARCH, "side", "outcome"]
    outcomes = pd.read_parquet(real_study("proteins/study_diagnosis.yaml") / "outcomes.parquet")
    found = outcomes.melt(keys, ["n", "fmax_without"], "column").dropna(subset="value")
    expected = pd.read_csv(shared / "proteins/expected/study_diagnosis.outcomes.tsv.gz", sep="\t")

    both = expected.merge(found, on=[*keys, "column"], how="outer")

    assert list(outcomes) == ["experiment", *keys, "n", "fmax_without"]
    assert both.value_y.tolist() == pytest.approx(both.value_x.tolist(), abs=1e-9)


def test_outcomes_that_do_not_add_up_are_not_stored(toy, monkeypatch):
    built, summary = toy.refresh("outcomes"), Diagnosis.summary
    for damage in (
        lambda rows: [*rows, {"side": "annotation", "outcome": "unreachable", "n": 1, "fmax_without": None}],
        lambda rows: [row for row in rows if row["outcome"] != "correct"],
    ):
        monkeypatch.setattr(Diagnosis, "summary", lambda self, damage=damage: damage(summary(self)))
        with pytest.raises(CheckError, match="outcomes_add_up"):
            built.materialize("outcomes", force=True)


def test_outcomes_are_published_for_just_the_best_settings(demo):
    results = benchmark_assets.open(demo.out)
    best = results.table("rankings", stratum_axis="all").rename(columns={"best_setting": "setting"})

    assert set(map(tuple, results.outcomes[SEARCH].fillna("").values)) == set(
        map(tuple, best[SEARCH].fillna("").values)
    )


def test_published_outcomes_recompute_and_list_what_they_count(demo):
    results = benchmark_assets.open(demo.out)
    for row in random.Random(0).sample(results.outcomes.replace({float("nan"): None}).to_dict("records"), 12):
        place = {name: row[name] for name in SEARCH[1:4]} | {"calls": row["dedup_or_raw"]}
        count = results.explain(row["tool"], f"{row['side']}.{row['outcome']}", **place)
        assert count.matches and count.value == row["n"] == len(count.to_dict()[f"{row['side']}_rows"])
        if row["fmax_without"] is not None:
            cost = results.explain(row["tool"], f"fmax_without.{row['outcome']}", **place)
            assert cost.matches and cost.value == row["fmax_without"]


def test_any_setting_is_diagnosed_row_by_row(demo):
    results, place = benchmark_assets.open(demo.out), {"relative": "middle", "truth_set": "domains"}
    errors = results.diagnose("kmers:k6", **place)
    counts = errors.outcomes.set_index(["side", "outcome"]).n

    assert errors.fmax == results.explain("kmers", setting="k6", calls="projected", **place).value
    assert errors.annotations.outcome.value_counts().to_dict() == counts["annotation"].to_dict()
    assert errors.calls.query("is_kept").outcome.value_counts().to_dict() == counts["call"].to_dict()
    assert errors.families.missed.sum() == counts["annotation"].drop(["found", "unreachable"]).sum()
    assert errors.annotations.family_name.notna().all()
    assert "computed just now" in results.explain("kmers", "annotation.no_hit", setting="k6", **place).note


def test_the_command_takes_the_published_setting(demo):
    arguments = ["diagnose", str(demo.out), "kmers", "--relative", "far", "--truth-set", "domains"]
    answer = json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)
    rows = benchmark_assets.open(demo.out).table(
        "outcomes", tool="kmers", relative="far", truth_set="domains", dedup_or_raw="projected"
    )

    assert ([row["n"] for row in answer["outcomes"]], {answer["setting"]}) == (rows.n.tolist(), set(rows.setting))
    assert "Fmax without" in CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_a_family_is_shown_by_accession_or_name(demo):
    results, place = benchmark_assets.open(demo.out), {"relative": "middle", "truth_set": "domains"}
    errors = results.diagnose("mine", **place)
    worst = errors.families.iloc[0]

    by_name, by_accession = (
        results.explain("mine", calls="projected", family=typed, **place) for typed in (worst.family_name, worst.family)
    )

    assert by_name.to_dict() == by_accession.to_dict()
    assert f"{worst.family} ({worst.family_name})" in str(by_name)
    outcomes = [row["outcome"] for row in by_name.to_dict()["family_annotations"]]
    assert sorted(outcomes) == sorted(errors.annotations[errors.annotations.family == worst.family].outcome)
    with pytest.raises(UsageError, match=r"There is no --family .* \(did you mean"):
        results.explain("mine", family=worst.family_name + "x", **place)


def test_projected_calls_are_drawn_under_their_hit_with_their_outcomes(toy):
    toy.annotate(
        [("Q0", "A", 11, 110), ("Q0", "B", 201, 300), ("M0", "A", 1, 100), ("M0", "C", 191, 290), ("M1", "B", 1, 99)]
    )
    toy.write("families.tsv", "family\tclan\tname\nB\tX\tbee\nC\tX\tsea\n")
    toy.hits([("Q0", "M0", 11, 300, 1, 290, 90)])
    toy.save(
        relatives={"mouse": "mouse.fasta"},
        identity=None,
        truth_sets={"pfam": toy.study["truth_sets"]["pfam"] | {"families": "families.tsv"}},
    )
    toy.refresh()

    text = str(benchmark_assets.open(toy.out).explain("mine", calls="projected", protein="Q0"))

    assert "B (bee) 201-300  related_family" in text
    assert (
        "  .-------------------------------------............ hit on M0 1-290  (hits/fast.mouse.tsv, line 1)\n"
        "  .#############.................................... A 11-110  correct, score 90\n"
        "      carried from 1-100 of the target; matches 11-110 at IoU 1.000\n"
        "  .........................xxxxxxxxxxxxx............ C (sea) 201-300  related_family, score 90\n"
        "      carried from 191-290 of the target; lies on B (bee) 201-300 at IoU 1.000, which is of the same clan\n"
    ) in text
