"""The demo's other pages, in a browser."""

from xml.etree import ElementTree

import pytest

import benchmark_assets
from benchmark_assets_tests.report.browsing import (
    PAGES,
    choose,
    downloaded,
    downloaded_rows,
    explained,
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
    assert card.locator("h2").inner_text() == "kmers 1.0"
    assert "k3, k4, k6" in card.inner_text()
    costs = sorted(published(demo.out, "compute", tool="kmers"), key=lambda cost: (cost["stage"], cost["setting"]))
    rows = downloaded_rows(page, card)
    assert [row["Stage"] for row in rows] == ["Database build all settings", "Search k3", "Search k4", "Search k6"]
    assert [float(row["Core-hours"]) for row in rows] == [cost["core_hours"] for cost in costs]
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


def test_the_coverage_page_counts_what_was_run(page, demo):
    visit(page, demo.out / "report", "coverage.html")
    searches, axes, gaps = (downloaded_rows(page, card) for card in page.locator(".card").all()[:3])
    kmers = next(row for row in searches if row["Tool"] == "kmers")
    assert (kmers["near"], kmers["far"], kmers["No relative (direct)"]) == ("✓ all 3", "◐ 2 of 3", "does not apply")
    assert (axes[-1]["Tool"], axes[-1]["Length"], axes[-1]["Dedup"]) == ("hmmscan", "✓", "× not run")
    assert [*gaps[0].values()][:4] == ["kmers", "no file for this relative", "k6", "far"]


def test_the_methods_page_has_the_studys_numbers_and_an_example_to_drag(page, demo):
    visit(page, demo.out / "report", "methods.html")
    queries = downloaded_rows(page, page.locator(".card").first)[0]
    assert int(queries["Proteins"]) == (demo.study.parent / "proteomes/queries.fasta").read_text().count(">")
    (leader,) = published(demo.out, "rankings", **ALL, relative="near", rank=1)
    assert page.inner_text(".formula").startswith(f"{leader['tool']} ({leader['best_setting']}) against near")
    assert page.inner_text(".formula b") == f"{leader['fmax']:.3f}"

    page.get_by_role("slider", name="Call start").hover()
    page.mouse.down()
    track = page.locator(".track").last.bounding_box()
    page.mouse.move(track["x"] + track["width"] * 52 / 160, track["y"])
    page.mouse.up()
    assert page.inner_text("output") == "IoU = 58 shared / 115 in either = 0.504 ✓ Match"
    page.get_by_role("slider", name="Call end").press("ArrowRight")
    assert page.inner_text("output") == "IoU = 58 shared / 116 in either = 0.500 ✓ Match"
    page.keyboard.press("ArrowRight")
    assert page.inner_text("output") == "IoU = 58 shared / 117 in either = 0.496 × No match"


def test_every_page_fits_a_phone(page, demo):
    page.set_viewport_size({"width": 360, "height": 740})
    for name in PAGES:
        visit(page, demo.out / "report", name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name


def test_the_site_names_no_folder_of_the_machine(demo):
    files = [path for path in (demo.out / "report").resolve().rglob("*") if path.is_file()]
    assert len(files) > len(PAGES)
    assert [path.name for path in files if str(demo.study.parent) in path.read_text("utf-8")] == []
