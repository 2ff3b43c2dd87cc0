"""Studies with awkward names, or with little to show, on one site."""

import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from benchmark_assets.cli.report_command import report
from benchmark_assets.errors import UsageError
from benchmark_assets_tests.building import build
from benchmark_assets_tests.report.browsing import (
    choose,
    downloaded,
    downloaded_rows,
    explained,
    pages_of,
    published,
    texts_of,
    visit,
)
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy, tsv
from benchmark_assets_tests.tracks.clusters.helpers import PREDICTIONS, TRUTH, write

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{ 7 }} &amp; <b>é</b>"
FORMULA = '=HYPERLINK("x","y")'
SHELL = """-s 'a' "b" $(echo c) `echo d`; *\\"""
RELATIVE, TRUTH_SET, EXPERIMENT = f"r{SHELL}#&=%41", f"t{MARKUP}", f"e{MARKUP}'"


def awkward_study(folder):
    toy = Toy(folder)
    search = {"format": "blast", "columns": HIT_COLUMNS, "relative": RELATIVE, "setting": SHELL, "version": MARKUP}
    toy.write("cut.tsv", "Q0\tM0\t1\n")
    write(folder / "known.tsv", TRUTH, "k1 A.1 0 1000 <i>PKS")
    write(folder / "found.tsv", PREDICTIONS, "p1 A.1 0 900 0.9")
    write(folder / "elsewhere.tsv", PREDICTIONS, "p1 A.1 5000 6000 0.9")
    write(folder / "contigs.txt", "A.1")
    toy.save(
        name=EXPERIMENT,
        relatives={RELATIVE: {"proteome": "mouse.fasta", "mya": 84}},
        truth_sets={TRUTH_SET: toy.study["truth_sets"]["pfam"]},
        identity=None,
        searches=[
            search | {"tool": MARKUP, "path": "hits/fast.mouse.tsv"},
            search | {"tool": FORMULA, "path": "hits/fast.mouse.tsv"},
            search | {"tool": "__proto__", "path": str(folder / "cut.tsv")},
        ],
        compute={
            "reported": [
                {
                    "tool": FORMULA,
                    "track": "proteins",
                    "setting": SHELL,
                    "core_hours": 3,
                    "gpu_hours": 2,
                    "hardware": MARKUP,
                },
                {"tool": FORMULA, "track": "proteins", "stage": "build", "core_hours": 1},
                {"tool": "indexer", "track": "proteins", "stage": "build", "core_hours": 7},
            ]
        },
        clusters={
            "truth": {"path": "known.tsv", "format": "table"},
            "scopes": {SHELL: "contigs.txt", "other": "contigs.txt"},
            "predictions": [
                {"tool": MARKUP, "path": "found.tsv", "scopes": [SHELL]},
                {"tool": FORMULA, "path": "elsewhere.tsv"},
            ],
        },
    )
    return toy


def direct_study(folder):
    toy = Toy(folder)
    toy.write("calls.tsv", tsv([("Q0", "PF00000", 200, 300, 5)], ("protein", "family", "start", "end", "score")))
    searches = [{"tool": tool, "format": "calls", "path": "calls.tsv"} for tool in ("one", "two")]
    toy.save(name="direct", relatives=None, identity=None, searches=searches)
    return toy


def refused_study(folder):
    toy = Toy(folder)
    for relative in ("mouse", "yeast"):
        toy.hits([("Q0", "M0")], relative=relative)
    toy.write("../kept aside/pfam.tsv", (folder / "pfam.tsv").read_text())
    toy.save(name="refused", truth_sets={"pfam": {"files": [{"path": "../kept aside/pfam.tsv", "format": "table"}]}})
    return toy


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd") / "it's é #1 100%"
    toys = [study(folder / study.__name__) for study in (awkward_study, direct_study, refused_study)]
    for toy in toys:
        build(toy.file, toy.out, "provenance")
    report([toy.out for toy in toys], folder / "site")
    return SimpleNamespace(site=folder / "site", out=toys[0].out, folder=folder)


def row_of(page, tool):
    return page.locator("tbody tr", has=page.locator("th", has_text=tool)).first


def test_names_stay_text_on_every_page(page, odd):
    for name in pages_of(odd.site):
        visit(page, odd.site, name)
        assert MARKUP in page.inner_text("main"), name
        assert page.locator("img:not(.picture), main b:text-is('é')").count() == 0, name
        if name == "plots.html":
            assert {MARKUP, FORMULA} <= set(page.locator(".plot text").all_text_contents())
            svg = ElementTree.fromstring(downloaded(page, page.get_by_text("Download SVG").first))
            assert {MARKUP, FORMULA} <= set(svg.itertext())


def test_names_stay_text_in_csv(page, odd):
    visit(page, odd.site)
    rows = downloaded_rows(page, page.locator(".card").first)
    assert {row["tool"] for row in rows} == {MARKUP, f"'{FORMULA}", "__proto__"}
    assert {(row["experiment"], row["relative"], row["setting"]) for row in rows} == {
        (EXPERIMENT, RELATIVE, f"'{SHELL}")
    }
    visit(page, odd.site, "coverage.html")
    rows = downloaded_rows(page, page.locator(".card").first)
    by_tool = {row["Tool"]: row for row in rows if row["Scored on"] == "Annotation"}
    assert [by_tool[tool][f"{EXPERIMENT}: scored"] for tool in (f"'{FORMULA}", "one")] == ["1", "0"]


def test_names_stay_text_in_commands(page, odd):
    visit(page, odd.site, relative=RELATIVE)
    for tool in (MARKUP, FORMULA):
        (score,) = published(odd.out, "results", tool=tool, metric="fmax", stratum_axis="all", dedup_or_raw="raw")
        number = row_of(page, tool).locator("[data-metric=fmax_raw]")
        assert explained(page, number, odd.out)["recomputed"] == score["value"]
    visit(page, odd.site, "clusters.html")
    assert explained(page, row_of(page, MARKUP).locator(".number").first, odd.out)["recomputed"] == 1


def test_ties_refusals_and_gpu_prices_are_shown_as_such(page, odd):
    visit(page, odd.site, cpu_hour=1, gpu_hour=10)
    assert page.locator(".mark").all_inner_texts() == ["★ Joint leader"] * 2
    assert row_of(page, FORMULA).locator("[data-metric=cost_usd_est]").inner_text() == "$3,830"  # 23 for 6 queries
    assert row_of(page, MARKUP).locator("[data-metric=cost_usd_est]").inner_text() == "unknown"
    assert row_of(page, "__proto__").locator(".missing").inner_text().startswith("× not run cut.tsv, line 1:")
    assert "reported" in row_of(page, FORMULA).inner_text()


def test_a_tool_with_costs_and_no_search_has_a_card(page, odd):
    visit(page, odd.site, "tools.html")
    assert page.inner_text("[data-tool=indexer] [data-metric=core_hours]") == "7"


def test_a_cost_note_names_its_row_and_unknown_memory_has_its_own_remedy(page, odd):
    visit(page, odd.site, "tools.html")
    costs = page.locator("[data-tool]", has_text="Database build").filter(has_text="GPU-hours")
    (about_gpus,) = costs.locator(".caption", has_text="No GPU time").all_inner_texts()
    assert about_gpus.startswith("Database build: ")
    costs.locator("[data-metric=peak_rss_bytes]").first.click()
    remedy = page.inner_text("dialog .notice")
    assert "peak_rss" in remedy
    assert "GPU" not in remedy


def test_a_cluster_figure_of_nothing_is_undefined_and_a_missing_finder_has_its_reason(page, odd):
    visit(page, odd.site, "clusters.html")
    card = page.locator(".scope", has_text="Scope: other")
    assert card.locator(".unknown").text_content().split() == ["undefinedno", "matched", "prediction"]
    assert card.locator(".missing").inner_text() == "× not run the study does not list this scope for the tool"
    absent, unmatched = downloaded_rows(page, card)
    assert (absent["detection.recall"], unmatched["detection.recall"]) == ("", "0")
    assert unmatched["boundary.median_prediction_coverage"] == ""


def test_studies_without_relatives_or_scores_have_pages(page, odd):
    visit(page, odd.site)
    choose(page, experiment="direct")
    assert page.inner_text(".verdict") == "No tool has a correct call here."
    assert page.locator("[name=relative], .mark").count() == 0
    choose(page, experiment="refused")
    assert page.inner_text(".missing").startswith("× not run hits/fast.mouse.tsv")
    visit(page, odd.site, "plots.html", experiment="refused")
    assert "No tool has a call here." in page.inner_text("#view")
    choose(page, experiment="direct")
    assert page.locator(".plot").count() == 3


def test_two_experiments_of_one_name_are_refused(odd, tmp_path):
    copy = shutil.copytree(odd.out, tmp_path / "copy", symlinks=True)
    with pytest.raises(UsageError, match="each hold an experiment called"):
        report([odd.out, copy], tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_the_site_names_no_folder_of_the_machine_and_no_way_to_the_results(odd):
    text = "".join(texts_of(odd.site))
    assert "cut.tsv" in text
    assert '"pfam.tsv"' in text
    for private in (odd.folder.parent.name, "#1 100%", "awkward_study", "kept aside"):
        assert private not in text
