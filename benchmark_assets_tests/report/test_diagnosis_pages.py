"""The Errors and Versus pages say what the commands say."""

import pytest

import benchmark_assets
from benchmark_assets_tests.report.browsing import choose, downloaded_rows, explained, visit


def test_the_errors_page_has_the_published_outcomes(page, demo):
    errors = benchmark_assets.open(demo.out).diagnose("kmers", relative="middle", truth_set="domains")
    visit(page, demo.out / "report", "errors.html", relative="middle")
    annotations, calls, costs = page.locator("#view > .card").all()

    for side, card in (("annotation", annotations), ("call", calls)):
        (row,) = (row for row in downloaded_rows(page, card) if row["tool"] == "kmers")
        counts = {name: int(n) for name, n in list(row.items())[3:] if n != "0"}
        assert counts == errors.outcomes[errors.outcomes.side == side].set_index("outcome").n.to_dict()
    costliest = costs.locator("tr", has_text="kmers").locator(".costliest button")
    assert costliest.text_content() == f"{errors.outcomes.fmax_without.max() - errors.fmax:+.3f}"
    assert explained(page, costliest)["value"] == errors.outcomes.fmax_without.max()
    missed = page.locator(".cards .card", has_text="kmers")
    assert [row["family"] for row in downloaded_rows(page, missed)] == errors.families.family[:10].tolist()
    assert len(explained(page, missed.locator(".number").first)["family_annotations"]) == errors.families.annotations[0]


def test_the_versus_page_agrees_with_the_command_both_ways(page, demo):
    results = benchmark_assets.open(demo.out)
    visit(page, demo.out / "report", "versus.html")
    for a, b in (("kmers", "phmmer"), ("phmmer", "kmers"), ("kmers", "hmmscan")):
        choose(page, a=a, b=b)
        answer = results.versus(a, b, truth_set="domains").to_dict()
        rows = downloaded_rows(page, page.locator("#view > .card").first)

        assert page.text_content(".formula") == answer["sentence"]
        for row, expected in zip(rows, [*answer["relatives"], answer["mean"]], strict=True):
            assert [float(row[name]) for name in answer["mean"]] == pytest.approx(
                [expected[name] for name in answer["mean"]], abs=1e-4
            )
        assert page.locator(".cards .caption").first.text_content().startswith(f"{len(answer['only_a'])} annotation")
    choose(page, b="kmers")
    assert "two different tools" in page.text_content("#view")
