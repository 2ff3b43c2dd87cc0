"""The demo's other pages, in a browser."""

import pytest

from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.report.browsing import (
    downloaded_rows,
    explained,
    published,
    visit,
)


def test_a_tool_card_has_build_and_search_costs_that_explain_confirms(page, demo):
    visit(page, demo.out / "report", "tools.html")
    card = page.locator(".card", has=page.locator("[data-tool=kmers]"))
    assert card.locator("h2").inner_text().startswith("kmers")
    assert "Settings tried: 3" in card.inner_text()
    costs = published(demo.out, "compute", tool="kmers", track="proteins")
    costs.sort(key=lambda cost: (cost["stage"], cost["setting"]))
    rows = {(row["Stage"], row["Setting"] or None): row for row in downloaded_rows(page, card)}
    assert len(rows) == len(costs) >= 3
    for cost in costs:
        row = rows[{"build": "Database build", "search": "Search"}[cost["stage"]], cost["setting"]]
        for header, name in (("Core-hours", "core_hours"), ("Peak memory (bytes)", "peak_rss_bytes")):
            assert (float(row[header]) if row[header] else None) == cost[name]
    for number, cost in zip(card.locator("[data-metric=core_hours]").all()[:2], costs, strict=False):
        assert explained(page, number)["recomputed"] == pytest.approx(cost["core_hours"])


def test_the_cluster_comparison_shows_the_published_figures(page, demo):
    visit(page, demo.out / "report", "clusters.html")
    for scope in ("all_genomes", "first_two"):
        figures = {(r["tool"], r["metric"]): r["value"] for r in published(demo.out, "cluster_results", scope=scope)}
        card = page.locator(".scope", has_text=f"Scope: {scope}")
        numbers = card.locator(".number").evaluate_all(
            """(all) => all.map((n) => [n.closest("tr").cells[0].innerText.trim(), n.dataset.metric, n.innerText])"""
        )
        saved = {row["tool"]: row for row in downloaded_rows(page, card)}
        assert len(numbers) == 3 * 7
        for tool, metric, text in numbers:
            assert float(text) == pytest.approx(figures[tool, metric], abs=0.00050001)
            assert float(saved[tool][metric]) == figures[tool, metric]
    assert explained(page, card.locator(".number").first)["recomputed"] == figures[tuple(numbers[0][:2])]


def card_called(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title)).first


def test_the_coverage_page_counts_what_was_run(page, demo):
    visit(page, demo.out / "report", "coverage.html")
    searches, axes, gaps = (card_called(page, title) for title in ("By truth set", "By axis", "What is missing"))
    assert "◐ 2 of 3" in searches.inner_text()
    kmers = next(row for row in downloaded_rows(page, searches) if row["Tool"] == "kmers")
    assert [kmers[f"{name}: {key}"] for name in ("near", "far") for key in ("scored", "possible")] == list("3323")
    hmmscan = downloaded_rows(page, axes)[-1]
    assert [hmmscan[key] for key in ("Tool", "Length: scored", "Identity: possible", "Dedup: scored")] == [
        "hmmscan",
        *"100",
    ]
    missing = [[*row.values()][:4] for row in downloaded_rows(page, gaps)]
    assert ["kmers", "no file for this relative", "k6", "far"] in missing


def test_the_methods_page_has_the_studys_numbers(page, demo):
    visit(page, demo.out / "report", "methods.html")
    queries, near, *_ = downloaded_rows(page, page.locator(".card").first)
    assert int(queries["Proteins"]) == (demo.study.parent / "proteomes/queries.fasta").read_text().count(">")
    assert (queries["Diverged (million years ago)"], near["Diverged (million years ago)"]) == ("", "90")
    view = {"truth_set": "domains", "dedup_or_raw": "projected", "stratum_axis": "all", "relative": "near"}
    leader = published(demo.out, "rankings", **view, rank=1)[0]
    assert page.inner_text(".formula").startswith(f"{leader['tool']} ({leader['best_setting']}) against near")
    assert page.inner_text(".formula b") == f"{leader['fmax']:.3f}"
    assert page.eval_on_selector(".picture", "(picture) => picture.naturalWidth") > 0

    saved = {row["Truth set"]: row for row in downloaded_rows(page, page.locator(".flawless"))}
    flawless = Snapshot.published(demo.out).rows("flawless_scores")
    assert len(flawless) >= 3
    for score in flawless:
        assert float(saved[score["truth_set"]][f"{score['dedup_or_raw'].title()} (Fmax)"]) == score["fmax"]


def test_the_iou_example_follows_its_handles_and_opens_again_once_closed_at_the_edge(page, demo):
    def drag(start, end):
        track = page.locator(".track").last.bounding_box()
        for residue, press in ((start, page.mouse.down), (end, page.mouse.up)):
            page.mouse.move(track["x"] + track["width"] * residue / 160, track["y"] + 10)
            press()

    visit(page, demo.out / "report", "methods.html")
    page.locator("#iou").scroll_into_view_if_needed()
    drag(40, 52)
    assert page.inner_text("output") == "IoU = 58 shared / 115 in either = 0.504 ✓ Match"
    page.get_by_role("slider", name="Call end").press("ArrowRight")
    assert page.inner_text("output") == "IoU = 58 shared / 116 in either = 0.500 ✓ Match"
    page.keyboard.press("ArrowRight")
    assert page.inner_text("output") == "IoU = 58 shared / 117 in either = 0.496 × No match"
    drag(137, 165)
    drag(52, 165)
    assert page.text_content(".bar.call") == "Call 160–160"
    drag(160, 100)
    assert page.text_content(".bar.call") in ("Call 100–160", "Call 101–160")
