"""What the leaderboard says beside its ranking: other leaders, the ceiling, a tool's own cutoff, and outliers."""

import pytest

from benchmark_assets_tests.building import build
from benchmark_assets_tests.report.browsing import choose, downloaded_rows, drawn, explained, visit
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy, tsv

N = 60


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Mouse lacks a tenth of the families, and yeast has 3 annotated proteins."""
    toy = Toy(tmp_path_factory.mktemp("warnings"), N)
    annotated = {"Q": N, "M": 54, "Y": 3}
    toy.annotate([(f"{side}{n}", f"PF{n:05}", 11, 110) for side, count in annotated.items() for n in range(count)])
    hits = {
        "long": [(f"Q{n}", f"M{n}", 1, 400, 1, 400, n) for n in range(N)],
        "tight": [(f"Q{n}", f"M{n}", 11, 110, 11, 110, n) for n in range(40)],
        "cut": [(f"Q{n}", f"M{n}", 11, 110, 11, 110, n) for n in range(4)],
    }
    search = {"format": "blast", "columns": HIT_COLUMNS, "relative": "mouse", "complete": True}
    searches = [
        search | {"tool": tool, "path": toy.write(f"{tool}.tsv", tsv(rows)).name} for tool, rows in hits.items()
    ]
    searches[1]["cutoff"] = 10
    toy.save(identity=None, searches=searches)
    build(toy.file, toy.out)
    return toy.out / "report"


def numbers(page, tool, *metrics):
    return [page.inner_text(f"[data-tool={tool}] [data-metric={metric}]") for metric in metrics]


def test_it_opens_on_projected_calls_and_says_who_else_would_lead(page, site):
    visit(page, site)
    assert page.inner_text(".verdict b") == "long"
    assert numbers(page, "long", "fmax", "fmax_raw", "fmax_dedup") == ["0.947", "0.000", "0.000"]
    assert page.inner_text(".rivals") == " ".join(
        f"On {calls} calls, tight (default) would lead, with 0.800." for calls in ("raw", "dedup")
    )
    choose(page, calls="raw")
    assert page.inner_text(".rivals") == "On projected calls, long (default) would lead, with 0.947."


def test_the_ceiling_and_a_tools_own_cutoff_are_shown_and_explained(page, site):
    visit(page, site)
    assert explained(page, page.locator(".ceiling .number"))["recomputed"] == pytest.approx(2 * 0.9 / 1.9)
    assert page.inner_text(".ceiling .number") == "0.947"
    assert numbers(page, "tight", "f_at_cutoff", "precision_at_cutoff", "recall_at_cutoff") == [
        "0.667",
        "1.000",
        "0.500",
    ]
    assert page.inner_text("td:has([data-metric=f_at_cutoff])").endswith("at 10")
    assert explained(page, page.locator("[data-metric=f_at_cutoff]"))["recomputed"] == pytest.approx(2 / 3)
    assert page.text_content("dialog .formula") == "2 × 1 × 0.5 / (1 + 0.5) = 0.666667"


def test_outliers_are_flagged_on_the_leaderboard_and_measured_on_the_coverage_page(page, site):
    visit(page, site, relative="yeast")
    assert "annotations of yeast may be incomplete: 5% of its proteins" in page.inner_text("#view")
    choose(page, relative="mouse")
    assert "annotations of" not in page.inner_text("#view .heading ~ .notice, .verdict")
    assert page.locator(".flag").count() == 1
    page.click("[data-tool=cut] .flag")
    page.wait_for_url("**/coverage.html#relative=mouse")
    drawn(page)

    cut, long, _ = downloaded_rows(page, page.locator(".card", has_text="What each search reaches"))
    assert (cut["Tool"], cut["Queries with a hit (of 60)"], cut["Targets hit"]) == ("cut", "4", "4")
    assert "It hits 4 queries" in cut["Outlier"]
    assert (float(long["Share of hits with no call (pfam)"]), long["Outlier"]) == (pytest.approx(0.1), "")
    proteomes = downloaded_rows(page, page.locator(".card", has_text="each proteome"))
    assert {row["Proteome"]: float(row["Share annotated"]) for row in proteomes} == {
        "Queries": 1,
        "mouse": 0.9,
        "yeast": 0.05,
    }
