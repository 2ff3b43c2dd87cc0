"""The demo's other pages, in a browser."""

from xml.etree import ElementTree

import pytest

import benchmark_assets
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.report.browsing import (
    choose,
    downloaded,
    downloaded_rows,
    explained,
    pages_of,
    published,
    visit,
)

FIGURES = """(plots) => Object.fromEntries(plots.map((plot) => [plot.ariaLabel, plot.data]))"""
ALL = {"truth_set": "domains", "dedup_or_raw": "raw", "stratum_axis": "all"}


def traces(page, title):
    return page.eval_on_selector_all(".plot", FIGURES)[title]


def series(page, title, name):
    return next(trace for trace in traces(page, title) if trace["name"] == name)


def test_the_plots_draw_the_published_numbers(page, demo):
    def scores(metric, **labels):
        return published(demo.out, "results", **ALL | labels, tool="phmmer", metric=metric)

    visit(page, demo.out / "report", "plots.html", relative="middle")
    curves = benchmark_assets.open(demo.out).table("curves").to_dict("records")
    wanted = ALL | {"tool": "phmmer", "relative": "middle"}
    points = [point for point in curves if wanted.items() <= point.items()]
    curve = series(page, "Precision and recall", "phmmer")
    assert len(points) > 10
    assert curve["x"] == pytest.approx([point["recall"] for point in points])
    assert curve["y"] == pytest.approx([point["precision"] for point in points])

    by_age = sorted(scores("fmax"), key=lambda score: score["mya"])
    line = series(page, "Fmax against divergence time", "phmmer")
    assert line["x"] == pytest.approx([score["mya"] for score in by_age], abs=25)
    assert line["y"] == [score["value"] for score in by_age]
    assert line["error_y"]["array"] == [score["ci_high"] - score["value"] for score in by_age]
    assert line["error_y"]["arrayminus"] == [score["value"] - score["ci_low"] for score in by_age]

    choose(page, metric="auprc")
    by_bin = sorted(scores("auprc", stratum_axis="plddt", relative="middle"), key=lambda score: score["stratum_bin"])
    assert series(page, "AUPRC by pLDDT", "phmmer")["y"] == [score["value"] for score in by_bin]


def test_the_cost_plot_marks_the_frontier_and_the_hardware_and_saves_as_svg(page, demo):
    costs = {(row["tool"], row["setting"]): row for row in published(demo.out, "compute", stage="search")}
    points = [
        (costs[score["tool"], score["setting"]]["cost_usd_est"], score["value"])
        for score in published(demo.out, "results", **ALL, relative="middle", metric="fmax")
    ]
    unbeaten = [p for p in points if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in points)]
    visit(page, demo.out / "report", "plots.html", relative="middle")
    frontier, *machines = traces(page, "Fmax against cost")
    assert 1 < len(unbeaten) < len(points)
    assert frontier["x"] == pytest.approx([x for x, _ in sorted(unbeaten)])
    assert frontier["y"] == [y for _, y in sorted(unbeaten)]
    symbols = {trace["name"]: trace["marker"]["symbol"] for trace in machines}
    assert symbols.keys() == {cost["hardware"] for cost in costs.values()}
    assert len(set(symbols.values())) == 2

    svg = ElementTree.fromstring(downloaded(page, page.locator("figure", has_text="against cost").locator("button")))
    assert svg.tag == "{http://www.w3.org/2000/svg}svg"
    subject = "simulated_demo · domains (simulated) · against middle · raw calls · All annotations"
    assert {"Fmax against cost", subject, "phmmer", *symbols} <= set(svg.itertext())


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
    assert [*downloaded_rows(page, gaps)[0].values()][:4] == ["kmers", "no file for this relative", "k6", "far"]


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


def test_every_page_fits_a_phone(page, demo):
    page.set_viewport_size({"width": 360, "height": 740})
    for name in pages_of(demo.out / "report"):
        visit(page, demo.out / "report", name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
