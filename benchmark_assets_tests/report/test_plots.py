"""The page of plots, in a browser. `test_export.py` checks the same figures against the published tables."""

from xml.etree import ElementTree

import pytest

from benchmark_assets.figures import script
from benchmark_assets.paper.parts import Selection
from benchmark_assets.report.export.contents import contents
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.report.browsing import downloaded, drawn, visit

SHOWN = """(cards) => cards.filter(({figure}) => figure.rows.length).map(({figure}) =>
  [withWords(figure.title, figure.words), [figure.words.subject, figureCaption(figure), figure.rows]])"""
CLASHES = """(plots) => plots.flatMap((plot) => {
  const frame = plot.getBoundingClientRect();
  const labels = [...plot.querySelectorAll("text:not([opacity='0'])")].filter((text) => text.textContent)
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) > Math.max(a.left, b.left)
    && Math.min(a.bottom, b.bottom) - 1 > Math.max(a.top, b.top);
  const isCut = (box) => box.left < frame.left || box.right > frame.right || box.top < frame.top
    || box.bottom > frame.bottom;
  return labels.filter(([, box], i) => isCut(box) || labels.slice(0, i).some(([, other]) => meet(box, other)))
    .map(([text]) => text);
})"""


def assert_same(page, out, selection):
    exported = {figure.heading: figure for figure in contents(Snapshot.published(out), selection).figures[::-1]}
    shown = dict(page.eval_on_selector_all("#view figure", SHOWN))
    assert len(shown) >= 5
    for heading, (subject, caption, rows) in shown.items():
        figure = exported[heading]
        assert (subject, caption) == (figure.words["subject"], figure.caption)
        tolerance = 1e-5 if heading == "Precision and recall" else 1e-12
        assert rows == [pytest.approx(row, abs=tolerance) for row in figure.rows], heading


def test_the_site_draws_what_the_export_does_under_the_same_filters(page, demo):
    filters = {"truth_set": "domains", "calls": "dedup", "stratum": "plddt=70-90", "metric": "auprc"}
    visit(page, demo.out / "report", "plots.html", cpu_hour="2.5", **filters)
    assert_same(page, demo.out, Selection(prices={"cpu_hour": 2.5}, **filters))


def test_15_tools_by_15_relatives_are_drawn_as_exported_and_no_label_is_covered_or_cut(page, wide):
    visit(page, wide / "report", "plots.html")
    assert_same(page, wide, Selection())
    assert page.eval_on_selector_all(".plot svg", CLASHES) == []


def test_a_saved_figure_says_what_it_shows_at_the_readers_price(page, demo):
    visit(page, demo.out / "report", "plots.html", relative="middle", calls="raw")
    unchanged = page.query_selector("[data-name=by_relative]")
    page.fill("[name=cpu_hour]", "3")
    drawn(page)
    assert unchanged.is_visible()
    svg = ElementTree.fromstring(downloaded(page, page.locator("[data-name=and_cost] button")))
    text = " ".join(svg.itertext())
    for said in ("Fmax and cost", "against middle · raw calls", "$3 a core-hour", "n = ", "95% bootstrap", "phmmer"):
        assert said in text


def test_vega_is_bundled_once_for_a_user_and_again_if_its_copy_is_damaged(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(script, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda snippet: made.append(1) or "const bundled = 1;")
    first = script.figure_script()
    assert (script.figure_script(), len(made)) == (first, 1)
    (kept,) = tmp_path.rglob("*.js")
    kept.write_text("const bun")
    assert (script.figure_script(), len(made)) == (first, 2)
    monkeypatch.setattr(script, "user_cache_path", lambda name: kept / "no folder can be made here")
    assert script.figure_script() == first
