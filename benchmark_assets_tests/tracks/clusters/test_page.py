"""The cluster page of the demo, as a reader uses it."""

import json

import pytest

import benchmark_assets
from benchmark_assets_tests.report.browsing import downloaded_rows, drawn, explained, published, visit
from benchmark_assets_tests.report.conftest import page, tab  # noqa: F401
from benchmark_assets_tests.tracks.clusters.helpers import command

SCOPE = "all_genomes"


@pytest.fixture
def card(page, demo):  # noqa: F811
    visit(page, demo.out / "report", "clusters.html")
    return page.locator(".scope", has_text=f"Scope: {SCOPE}")


def test_the_figures_intervals_and_tests_are_the_published_ones(card, demo):
    results = {(row["tool"], row["metric"]): row for row in published(demo.out, "cluster_results", scope=SCOPE)}
    numbers = card.locator(".number").evaluate_all(
        """(all) => all.map((n) => [n.closest("tr").cells[0].innerText.trim(), n.dataset.metric, n.innerText])"""
    )
    saved = {row["tool"]: row for row in downloaded_rows(card.page, card)}
    assert len(numbers) == 3 * 7
    for tool, metric, text in numbers:
        assert float(text) == pytest.approx(results[tool, metric]["value"], abs=0.00050001)
        assert float(saved[tool][metric]) == results[tool, metric]["value"]
    first = results[tuple(numbers[0][:2])]
    assert f"{first['ci_low']:.3f}–{first['ci_high']:.3f}" in card.locator("td").first.inner_text()
    assert explained(card.page, card.locator(".number").first)["interval"] == [first["ci_low"], first["ci_high"]]

    pairs = downloaded_rows(card.page, card.locator(".pairs").first)
    assert {pair["recalls_differ"] for pair in pairs} == {"true", "false"}
    for pair in pairs:
        told = json.loads(command("versus", demo.out, pair["finder_a"], pair["finder_b"], "--scope", SCOPE, "--json"))
        assert (float(pair["p_value"]), int(pair["n_only_b"])) == (told["p_value"], len(told["only_b"]))
    assert card.locator("figure svg").count() == 2


def test_the_list_names_the_clusters_that_a_finder_missed(card, demo):
    result = json.loads((demo.out / "clusters" / SCOPE / "simulated_tight.benchmark.json").read_text())
    known = card.locator(".known")
    assert known.locator("tbody tr").count() == result["scope"]["n_clusters_in_scope"]
    known.locator("select").select_option(label="Not found by simulated_tight")
    drawn(card.page)
    card.page.reload()
    drawn(card.page)
    assert sorted(known.locator("tbody th").all_inner_texts()) == result["missed_cluster_ids"]
    assert "found" not in {row["simulated_tight outcome"] for row in downloaded_rows(card.page, known)}


def test_a_finders_whole_run_is_priced(card, demo):
    costs = benchmark_assets.open(demo.out).table("compute", track="clusters").dropna(subset="core_hours")
    visit(card.page, demo.out / "report", "clusters.html", cpu_hour=2, gpu_hour=0)
    shown = card.page.locator(".costs td:has([data-metric=cost_usd_est]):not(.unknown)")
    assert [float(cell.get_attribute("data-value")) for cell in shown.all()] == list(2 * costs.core_hours) != []
