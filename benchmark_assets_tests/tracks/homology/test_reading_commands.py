"""`explain`, `versus`, the leaderboard, the export and the Homology page, on one study that has both tracks."""

import pytest

import benchmark_assets
from benchmark_assets.errors import UsageError
from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper.parts import Selection
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.homology.leaderboard import leaderboards
from benchmark_assets.tracks.homology.pairs.metrics import METRICS
from benchmark_assets.tracks.homology.paper import paper
from benchmark_assets_tests.building import build
from benchmark_assets_tests.report.browsing import choose, downloaded_rows, explained, published, visit
from benchmark_assets_tests.report.conftest import page, tab  # noqa: F401 (fixtures)
from benchmark_assets_tests.tracks.homology.conftest import write_scop_study

FIRST_FP = "sensitivity_to_first_fp"
POOR = "poor <b>'s"


@pytest.fixture(scope="module")
def results(both):
    return benchmark_assets.open(both)


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_is_recomputed_from_the_stored_pairs(results, metric):
    explanation = results.explain(tool="evalues", metric=metric, level="superfamily", stratum="class=b")
    assert explanation.matches
    assert explanation.value > 0
    assert {row["name"] for row in explanation.inputs} == {"classes.tsv", "evalues.tsv"}


@pytest.mark.parametrize(
    "question",
    [
        {"tool": POOR, "metric": "gap_to_leader", "level": "fold"},
        {"tool": POOR, "metric": "cross_fitted_sensitivity", "level": "homologues"},
        {"tool": "good", "metric": "gap_to_leader", "level": "family", "relative": "mouse"},
        {"tool": "mine", "metric": FIRST_FP, "relative": "mouse", "setting": "exact"},
        {"tool": "mine", "metric": "pairs_per_query"},
        {"tool": "mine", "metric": "pairs_per_query", "stratum": "evalue=1"},
        {"tool": "evalues", "metric": "pairs_per_query", "stratum": "evalue=10"},
    ],
)
def test_rankings_proteins_and_chance_pairs_are_explained(results, question):
    explanation = results.explain(**question)
    assert explanation.matches
    assert explanation.value > 0


def test_one_querys_pairs_are_listed_with_a_tied_false_pair_first(results):
    found = results.explain(tool="good", metric=FIRST_FP, relative="mouse", protein="Q1").to_dict()
    assert [(pair["target"], pair["is_true"]) for pair in found["pairs"]] == [("M2", False), ("M1", True)]
    assert found["query"][0].items() >= {"possible": 1, "before_first_false": 0, "first_false": "M2"}.items()


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"tool": "good"}, "Say which --level"),
        ({"tool": "good", "level": "folds"}, "did you mean 'fold'"),
        ({"tool": "foreign", "level": "fold"}, "It was not run: foreign.tsv"),
        ({"tool": "good", "level": "homologues", "metric": f"{FIRST_FP}_foldseek"}, "only for SCOP's levels"),
        ({"tool": "good", "level": "fold", "stratum": "class=g", "metric": "gap_to_leader"}, "no query is asked"),
    ],
)
def test_a_question_without_an_answer_says_why(results, question, message):
    with pytest.raises(UsageError, match=message):
        results.explain(**{"metric": FIRST_FP} | question)


def test_versus_gives_the_rankings_gap_and_the_queries_behind_it(both, results):
    found = results.versus("good", POOR, metric=FIRST_FP, level="superfamily").to_dict()
    (ranked,) = published(both, "homology_rankings", tool=POOR, level="superfamily", stratum_bin="all")
    assert found["b"] == {"tool": POOR, "setting": "b"}
    assert 0 < found["mean"]["ci_low"] < found["mean"]["difference"] == pytest.approx(ranked["gap_to_leader"])
    changes = [row["a"] - row["b"] for side in ("a_better", "b_better") for row in found[side]]
    assert sum(changes) / 128 == pytest.approx(ranked["gap_to_leader"])


def test_versus_compares_a_tool_without_positions_on_a_relative(results):
    found = results.versus("good", "mine:exact", truth_set="pfam").to_dict()
    assert [(row["relative"], row["a"], row["b"], row["ci_low"]) for row in found["relatives"]] == [
        ("mouse", pytest.approx(2 / 6), pytest.approx(4 / 6), None)
    ]


def test_versus_refuses_an_earlier_folder_with_other_classes(results, tmp_path):
    study = write_scop_study(tmp_path, searches=[{"tool": "good", "format": "pairs", "path": "good.tsv"}])
    build(study, tmp_path / "out")
    assert results.versus("good", before=tmp_path / "out", level="fold").mean.difference == 0
    (tmp_path / "classes.tsv").write_text((tmp_path / "classes.tsv").read_text().replace("g.1.1.1", "a.0.1.1"))
    build(study, tmp_path / "out")
    with pytest.raises(UsageError, match="another truth"):
        results.versus("good", before=tmp_path / "out", level="fold")


def test_diagnose_points_a_study_without_queries_elsewhere(tmp_path):
    build(write_scop_study(tmp_path), tmp_path / "results")
    with pytest.raises(UsageError, match="For SCOP, use `versus --level`"):
        benchmark_assets.open(tmp_path / "results").diagnose("good")


def test_the_leaderboard_and_the_export_show_the_published_numbers(both):
    snapshot = Snapshot.published(both)
    best, worse = (
        published(both, "homology", setting=s, level="family", stratum_bin="all", metric=FIRST_FP)[0] for s in "ba"
    )

    on_scop, on_proteins = leaderboards(snapshot)
    assert (on_scop.rows[2]["setting"], on_scop.rows[2]["sensitivity"]) == ("b (best of 2)", f"{best['value']:.4f}")
    assert [row["tool"] for row in on_proteins.rows] == ["mine", "good", "mine"]

    chosen = paper(Experiment(snapshot), Selection(tools={POOR: ["a"]}))
    (table,) = chosen.tables
    assert table.records[0].items() >= {"setting": "a", FIRST_FP: worse["value"], "rank": None}.items()
    assert not any("best setting" in figure.caption for figure in chosen.figures)


def test_the_page_shows_the_published_numbers_and_their_commands_work(page, both):  # noqa: F811
    visit(page, both / "report", "homology.html", level="fold")
    ranking = page.locator("section.card").first
    assert "not run foreign.tsv, line 2" in ranking.text_content()
    wanted = published(both, "homology", level="fold", stratum_bin="all", metric=FIRST_FP)
    saved = {(row["tool"], row["setting"]): row[FIRST_FP] for row in downloaded_rows(page, ranking)}
    assert saved == {(row["tool"], row["setting"]): str(row["value"]) for row in wanted} | {("foreign", ""): ""}
    assert page.locator("figure svg").count() == 4
    for metric in (FIRST_FP, "gap_to_leader"):
        number = ranking.locator(f"tr:has-text('poor') [data-metric={metric}]").first
        assert f"{explained(page, number)['recomputed']:.4f}" == number.text_content()

    choose(page, scop_class="g")
    assert "No query is asked." in page.text_content("#view")

    choose(page, pairs="proteins", relative="mouse")
    number = page.locator("tr:has-text('mine') [data-metric=pairs_per_query]").first
    assert (number.text_content(), explained(page, number)["recomputed"]) == ("0.333", pytest.approx(1 / 3))
