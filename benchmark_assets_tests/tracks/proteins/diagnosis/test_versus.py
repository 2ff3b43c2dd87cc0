"""One tool against another: the choice of settings, the interval, and the answer."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import benchmark_assets
from benchmark_assets.errors import UsageError
from benchmark_assets.explain.entrants import choose_entrants, named_runs
from benchmark_assets.inspection.diff import diff
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Bootstrap
from benchmark_assets_tests.commands import command
from benchmark_assets_tests.toy import Toy
from benchmark_assets_tests.tracks.proteins.diagnosis.rivals import Rivals, compare

BOOTSTRAP = Bootstrap(resamples=200)


def test_the_interval_of_the_mean_covers_the_truth_when_relatives_err_alike():
    # 300 trials are uncertain by 2.5 points.
    assert 0.91 <= Rivals(3, correlation=0.95, mean_copies=1).coverage(60, 300, BOOTSTRAP, population=20_000) <= 0.985


def test_a_relative_with_one_group_does_not_pass_for_certain():
    # Its resamples never vary. Taken at their word, they give about 45%.
    assert Rivals(3, 0.7, 1, shares=(0.02, 0.8)).coverage(60, 60, BOOTSTRAP, population=20_000) >= 0.9


def test_the_mean_needs_thirty_groups_over_all_relatives_together():
    rng = np.random.default_rng(0)

    def notes(n_groups):
        each, mean = compare(list(Rivals(8, 0, 2, shares=(0.5, 0.5)).sample(rng, n_groups)), BOOTSTRAP)
        return [difference.ci_low is None for difference in each], mean.note

    assert notes(30) == ([True] * 8, None)
    assert notes(29) == ([True] * 8, "no interval: 29 protein groups, fewer than 30")


RUNS = {
    "mine": {"b": {"near": 0.9, "far": 0.1}, "a": {"near": 0.6, "far": 0.4}, "partial": {"near": 0.95}},
    "mine:2": {"x:y": {"far": 0.5}},
    "direct": {"default": {None: 0.7}},
}


@pytest.mark.parametrize(
    ("a", "b", "asked", "chosen"),
    [
        ("mine", "direct", [], ("a", "default", ["near", "far"])),
        ("mine", "direct", ["near"], ("partial", "default", ["near"])),
        ("mine", "mine:partial", [], ("partial", "partial", ["near"])),
        ("mine:b", "mine:2:x:y", [], ("b", "x:y", ["far"])),
        ("direct", "direct", [], ("default", "default", [None])),
    ],
)
def test_a_bare_tool_takes_its_best_setting_over_the_compared_relatives(a, b, asked, chosen):
    one, other, relatives = choose_entrants(named_runs(a, RUNS), named_runs(b, RUNS), ["near", "far"], asked)
    assert (one.setting, other.setting, relatives) == chosen


@pytest.fixture(scope="module")
def rounds(tmp_path_factory):
    """Forty domains. At first the tool misses Q30 to Q39 and misplaces Q20 to Q29; then it finds all but Q0."""
    toy = Toy(tmp_path_factory.mktemp("rounds"), n_proteins=40)
    toy.write("names.tsv", "family\tname\nPF00000\tzero\n")
    toy.save(
        relatives={"mouse": "mouse.fasta"},
        truth_sets={"pfam": toy.study["truth_sets"]["pfam"] | {"families": "names.tsv"}},
    )
    toy.hits([(f"Q{n}", f"M{n}", 11 + 70 * (n >= 20), 110 + 70 * (n >= 20), 11, 110, 50) for n in range(30)])
    toy.refresh()
    before = Path(shutil.copytree(toy.out, toy.folder / "before", symlinks=True))
    toy.hits([(f"Q{n}", f"M{n}", 11, 110, 11, 110, 50) for n in range(1, 40)])
    toy.refresh()
    return toy, before


def test_a_tool_against_its_earlier_self(rounds):
    toy, before = rounds
    answer = json.loads(command("versus", toy.out, "mine", "--before", before, "--json").stdout)

    assert answer["a"] == answer["b"] == {"tool": "mine", "setting": "fast"}
    assert answer["relatives"] == [{"relative": "mouse", **answer["mean"]}]
    assert (answer["mean"]["a"], answer["mean"]["b"]) == pytest.approx((78 / 79, 4 / 7))
    assert 0.2 < answer["mean"]["ci_low"] < answer["mean"]["difference"] < answer["mean"]["ci_high"] < 0.65
    outcomes = {row["protein"]: row["other_outcome"] for row in answer["only_a"]}
    assert outcomes == {f"Q{n}": "misplaced" if n < 30 else "no_hit" for n in range(20, 40)}
    place = {"relative": "mouse", "protein": "Q0", "family": "PF00000", "start": 11, "end": 110}
    assert answer["only_b"] == [place | {"other_outcome": "no_hit"}]
    assert "mine (fast) had a higher Fmax than the earlier mine (fast)" in answer["sentence"]


def test_the_sentence_claims_no_more_than_the_interval(rounds):
    toy, before = rounds
    results = benchmark_assets.open(toy.out)

    itself, few = results.versus("mine", "mine"), results.versus("mine", before=before, where="protein < 'Q3'")

    assert (itself.mean.difference, itself.mean.ci_low, itself.mean.ci_high) == (0, 0, 0)
    assert "could not be told from" in itself.sentence
    assert few.mean.difference > 0.3 and few.mean.ci_low is None and "too small to say" in few.sentence
    assert "PF00000 (zero)" in str(few)
    assert "had a lower Fmax" in benchmark_assets.open(before).versus("mine", before=results).sentence


def test_diff_leads_with_the_change_on_all_and_its_interval(rounds):
    toy, before = rounds
    first, *_ = diff(Snapshot.published(before), Snapshot.published(toy.out))
    mean = benchmark_assets.open(toy.out).versus("mine", before=before).mean

    assert first.rows[0]["dedup_or_raw"] == "projected"
    assert [first.rows[0][name] for name in ("change", "ci_low", "ci_high")] == pytest.approx(
        [mean.difference, mean.ci_low, mean.ci_high]
    )
    assert "--before" in str(first)


def test_an_earlier_folder_with_other_truth_is_refused(rounds, tmp_path):
    toy, before = rounds
    other = Toy(tmp_path, n_proteins=40)
    other.annotate([(f"{letter}{n}", f"PF{n:05}", 11, 110 + (n == 3)) for letter in "QM" for n in other.numbers])
    other.save(relatives={"mouse": "mouse.fasta"})
    other.refresh()

    with pytest.raises(UsageError, match="has other pfam annotations on the queries, mouse"):
        benchmark_assets.open(toy.out).versus("mine", before=other.out)
    changes = diff(Snapshot.published(other.out), Snapshot.published(before))[0].rows
    assert changes[0]["ci_low"] is None and "other pfam annotations" in changes[0]["note"]


def test_both_scores_are_the_published_ones_in_any_stratum(demo):
    results = benchmark_assets.open(demo.out)
    by_name = results.versus("kmers", "phmmer", truth_set="domains", stratum="subset=short_and_diverged")
    condition = results.provenance["study"]["subsets"]["short_and_diverged"]["where"]
    scores = results.table("results", truth_set="domains", dedup_or_raw="projected", metric="fmax")
    value = scores.set_index(["tool", "setting", "relative", "stratum_bin"]).value

    assert results.versus("kmers", "phmmer", truth_set="domains", where=condition).relatives == by_name.relatives
    assert by_name.a == results.versus("kmers", "phmmer", truth_set="domains").a
    assert "does not allow for that choice" in str(by_name)
    for relative, each in by_name.relatives.items():
        assert each.a == pytest.approx(value["kmers", by_name.a.setting, relative, "short_and_diverged"])
        assert each.b == pytest.approx(value["phmmer", "default", relative, "short_and_diverged"])


def test_a_direct_tool_is_scored_on_the_stratum_of_the_search(demo):
    results = benchmark_assets.open(demo.out)
    absent = results.versus("hmmscan", "phmmer", relative="far", stratum="identity=no_family").to_dict()
    strata = results.table("strata", truth_set="domains", relative="far", stratum_bin="no_family")

    assert absent["mean"]["b"] == 0 < absent["mean"]["a"]
    assert {row["other_outcome"] for row in absent["only_a"]} == {"unreachable"}
    assert {row["protein"] for row in absent["only_a"]} <= set(strata.protein)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"a": "phmer"}, "did you mean 'phmmer'"),
        ({"b": "kmers:k99"}, "kmers has no setting 'k99'"),
        ({"b": None}, "Name a second tool"),
        ({"b": "kmers:k6", "relative": ["near", "far"]}, "No setting of kmers was scored on all of near, far"),
        ({"a": "hmmscan", "b": "hmmscan", "relative": "near"}, "Leave --relative out"),
        ({"relative": "mars"}, "The choices are: near, middle, far"),
        ({"truth_set": None}, "Say which --truth-set: domains, features"),
        ({"b": "hmmscan", "calls": "dedup"}, "hmmscan has no dedup scores on domains: the study says dedup: false"),
        ({"calls": "cooked"}, "The choices are: dedup, projected, raw"),
        ({"stratum": "length=1"}, "Those with annotations are"),
        ({"where": "length > 99999"}, "No annotation meets"),
        ({"where": "abs(length) > 9"}, "the function"),
        ({"where": "length > 9", "stratum": "length=31-60"}, "not both"),
        ({"metric": "fmx"}, "did you mean 'fmax'"),
        ({"scope": "pool"}, "--scope does not go with fmax"),
    ],
)
def test_an_unclear_matchup_gets_the_choices(demo, question, message):
    with pytest.raises(UsageError, match=message):
        benchmark_assets.open(demo.out).versus(**{"a": "phmmer", "b": "kmers", "truth_set": "domains"} | question)
