"""The export: its numbers, its filters, and whether its files can be printed."""

import csv
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer
from typer.testing import CliRunner

from benchmark_assets.cli import app
from benchmark_assets.errors import BenchmarkError, UsageError
from benchmark_assets.figures import charts
from benchmark_assets.figures.figure import Figure
from benchmark_assets.paper.citations import WORKS, cite
from benchmark_assets.paper.parts import SIGNIFICANT, Number, Paper, Selection, Table
from benchmark_assets.report.export import latex, markdown
from benchmark_assets.report.export.contents import contents
from benchmark_assets.report.export.files import export_files
from benchmark_assets.report.export.numbers import interval_text, value_text
from benchmark_assets.report.export.spreadsheet import csv_bytes
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.paper import figures
from benchmark_assets.tracks.proteins.paper.lineup import entries, lineup
from benchmark_assets_tests import wide_study
from benchmark_assets_tests.conftest import require
from benchmark_assets_tests.report.browsing import published
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy

FAILING = {"calculate": "datum.nothing.at_all", "as": "x"}
AWKWARD = r"""[a]_b & 5% #1 $x$ {y} ~ ^ \z <i> | "é" Δ --"""


def export(out, to, *options):
    done = CliRunner().invoke(app, ["export", str(out), "--to", str(to), *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return to


@pytest.fixture(scope="module")
def exported(wide, once):
    return once("wide_export", lambda folder: export(wide, folder))


def records(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def letters(item):
    if isinstance(item, LTChar) and item.get_text().strip():
        yield item
    elif isinstance(item, LTContainer):
        for inner in item:
            yield from letters(inner)


def faults(pdf):
    """The letters that leave the page, or that cover a third of another."""
    (page,) = extract_pages(pdf, laparams=LAParams(boxes_flow=None))
    found = list(letters(page))
    boxes = np.array([letter.bbox for letter in found], np.float32)
    low, high = boxes[:, :2], boxes[:, 2:]
    shared = np.clip(np.minimum(high[:, None], high) - np.maximum(low[:, None], low), 0, None).prod(axis=2)
    np.fill_diagonal(shared, 0)
    is_covered = (shared > (high - low).prod(axis=1)[:, None] / 3).any(axis=1)
    is_outside = (low < 0).any(axis=1) | (high > page.bbox[2:]).any(axis=1)
    return "".join(letter.get_text() for letter, is_bad in zip(found, is_covered | is_outside, strict=True) if is_bad)


def marks(figure, kind):
    """What is drawn of this kind, as Vega lays it out."""

    def within(mark):
        if mark.get("marktype") == kind and mark["role"] == "mark":
            yield mark["items"]
        for inner in mark.get("items", ()):
            yield from within(inner)

    return list(within(vl_convert.vegalite_to_scenegraph(figure.filled())["scenegraph"]))


def test_no_label_of_15_by_15_is_covered_or_clipped(exported):
    pdfs = sorted(exported.glob("figures/*.pdf"))
    assert len(pdfs) >= 6
    assert {pdf.name: faults(pdf) for pdf in pdfs} == {pdf.name: "" for pdf in pdfs}
    for name, tools in (("by_relative", wide_study.TOOLS), ("by_divergence", wide_study.TOOLS[:-1])):
        text = "".join(ElementTree.parse(exported / f"figures/simulated_domains_fmax_{name}.svg").getroot().itertext())
        assert [name for name in [*tools, *wide_study.RELATIVES] if name not in text] == []
    assert not any("…" in svg.read_text("utf-8") for svg in exported.glob("figures/*.svg"))


@pytest.mark.parametrize("second", ['x="14" y="20"', 'x="90" y="40"'])
def test_that_a_covered_or_clipped_label_would_be_found(tmp_path, second):
    texts = f'<text x="10" y="20">first</text><text {second}>second</text>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="100" height="50" font-family="Liberation Sans">{texts}</svg>'
    (tmp_path / "bad.pdf").write_bytes(vl_convert.svg_to_pdf(svg))
    assert faults(tmp_path / "bad.pdf")


def test_the_table_has_the_published_scores_with_one_setting_a_row(exported, wide):
    (every,) = exported.glob("tables/*_of_every_setting.csv")
    (calls,) = {row["dedup_or_raw"] for row in records(every)}
    fmax = published(wide, "results", metric="fmax", stratum_axis="all", dedup_or_raw=calls)
    assert len(records(every)) == len(fmax)
    scores = {(row["tool"], row["setting"], row["relative"]): row for row in fmax}
    rows = records(exported / "tables/simulated_domains_fmax_by_relative.csv")
    printed = (exported / "tables/simulated_domains_fmax_by_relative.md").read_text("utf-8").splitlines()[4:]
    assert sorted(row["tool"] for row in rows) == sorted(wide_study.TOOLS)
    for row, line in zip(rows, printed, strict=False):
        for relative, cell in zip(wide_study.RELATIVES, line.split("|")[2:-1], strict=True):
            saved = [row[relative], row[f"{relative} ci_low"], row[f"{relative} ci_high"]]
            if relative in wide_study.NOT_RUN.get(row["tool"], ()):
                assert (saved, cell.strip()) == (["", "", ""], "not run")
                continue
            score = scores[row["tool"], row["setting"], None if row["tool"] == wide_study.DIRECT else relative]
            numbers = [score["value"], score["ci_low"], score["ci_high"]]
            assert list(map(float, saved)) == numbers
            assert re.findall(r"[\d.]+", cell) == [f"{number:.3f}" for number in numbers]


def test_the_figures_have_the_published_scores_and_curves(demo):
    snapshot = Snapshot.published(demo.out)
    selection = Selection(truth_set="domains", relatives=["middle"], tools={"phmmer": []}, calls="raw")
    by_name = {figure.name: figure for figure in contents(snapshot, selection).figures}
    labels = {"tool": "phmmer", "relative": "middle", "truth_set": "domains", "dedup_or_raw": "raw"}
    scores = published(demo.out, "results", **labels, metric="fmax", stratum_axis="plddt")
    assert [(row["panel"], row["value"], row["low"]) for row in by_name["domains_middle_fmax_by_plddt"].rows] == [
        (score["stratum_bin"].replace("-", "–"), score["value"], score["ci_low"])
        for score in sorted(scores, key=lambda score: score["stratum_bin"])
    ]
    curve = [row for row in snapshot.rows("curves") if (labels | {"stratum_axis": "all"}).items() <= row.items()]
    *points, _ = by_name["domains_middle_precision_recall"].rows
    assert len(curve) > 10
    assert [(row["recall"], row["precision"]) for row in points] == [(row["recall"], row["precision"]) for row in curve]
    assert re.search(r"Left out by choice: .*kmers.*near, far\.", by_name["domains_fmax_by_relative"].caption)


def test_a_setting_is_chosen_among_those_run_most_widely_and_tools_are_ordered_on_like_relatives():
    fmax = [
        {"tool": tool, "setting": setting, "relative": relative, "value": value}
        for tool, setting, relative, value in [
            *[("a", "lucky", "near", 0.8), ("a", "fair", "near", 0.7), ("a", "fair", "far", 0.3)],
            *[("a", "poor", "near", 0.75), ("a", "poor", "far", 0.1), ("near_only", "x", "near", 0.6)],
            ("scan", "x", None, 0.99),
        ]
    ]
    assert [entry.name for entry in lineup(entries(fmax), fmax)] == ["a · fair", "near_only", "scan (direct)"]
    asked = lineup(entries(fmax), fmax, {"a": ["lucky", "poor"]})
    assert [entry.setting for entry in asked if entry.tool == "a"] == ["lucky", "poor"]


def test_no_line_runs_through_a_search_that_was_not_run_or_to_a_relative_of_unknown_age():
    points = [("a", 1, 0.9), ("b", 2, 0.8), ("c", 3, None), ("d", 4, 0.5), ("e", 5, 0.4), ("f", None, 0.3)]
    rows = [{"name": name, "panel": "tool", "mya": mya, "value": value, "n": 50} for name, mya, value in points]
    *_, line = marks(figures.BY_AGE.of(rows, subject="", metric="Fmax"), "line")
    assert [point["defined"] for point in line] == [True, True, False, True, True, False]


def test_the_cost_figure_marks_the_unbeaten_and_the_small_and_keeps_the_free_and_the_unknown():
    settings = [
        *[("free", 0, 0.1, True), ("hidden but unbeaten", 1, 0.5, False), ("as good and dearer", 2, 0.5, True)],
        *[("hidden and beaten", 3, 0.4, False), ("best", 4, 0.7, True), ("as dear and worse", 4, 0.6, True)],
        *[("direct", 0.5, 0.9, True), ("unknown", None, 0.95, True)],
    ]
    rows = [
        {"name": name, "dollars": dollars, "value": value, "is_shown": is_shown, "is_direct": name == "direct", "n": 29}
        for name, dollars, value, is_shown in settings
    ]
    figure = figures.BESIDE_COST.of(rows, subject="", metric="Fmax")
    dots = sorted(marks(figure, "symbol")[0], key=lambda dot: dot["y"])
    assert [
        (dot["description"].partition("name: ")[2].partition(";")[0], dot["stroke"] == figures.UNBEATEN) for dot in dots
    ] == [
        *[("free", True), ("direct", False), ("hidden but unbeaten", True), ("as good and dearer", False)],
        *[("best", True), ("as dear and worse", False), ("unknown", False)],
    ]
    assert {dot["fill"] for dot in dots} == {"white"}


def test_costs_of_nothing_and_names_that_javascript_knows_are_drawn():
    free = [{"name": "constructor", "dollars": 0, "value": 0.5, "is_shown": True, "n": 40}]
    parts = [{"name": "constructor", "part": part, "value": value} for part, value in (("b", 3), ("a", 1))]
    bars = Figure("bars", "Bars", [], charts.stacked_rows("Calls", ["a", "b"], domain=[0, 4])).of(parts, subject="")
    files = export_files(Paper([figures.BESIDE_COST.of(free, subject="", metric="Fmax"), bars]))
    assert b">free<" in files["figures/and_cost.svg"]
    assert [(bar["x"], bar["width"]) for bar in marks(bars, "rect")[0]] == [(70, 210), (0, 70)]


def test_a_figure_that_cannot_be_drawn_is_not_written_blank():
    broken = Figure("broken", "", [], charts.in_panels({"width": 9, "mark": "bar"}, 1, transform=[FAILING]))
    with pytest.raises(BenchmarkError, match="broken could not be drawn"):
        export_files(Paper([broken.of([{}], subject="")]))


def test_a_small_subset_is_marked_in_every_figure_and_table(wide):
    paper = contents(
        Snapshot.published(wide), Selection(stratum="length=16-30", relatives=list(wide_study.RELATIVES)[:2])
    )
    of_subset = [figure for figure in paper.figures if "16–30" in figure.words["subject"]]
    assert {figure.heading for figure in of_subset} >= {"Fmax by relative", "Precision and recall", "Fmax and cost"}
    assert all("fewer than 30 annotations" in figure.caption for figure in of_subset)
    curves = next(figure for figure in of_subset if figure.heading == "Precision and recall")
    assert {dot["fill"] for panel in marks(curves, "symbol") for dot in panel} == {"white"}
    assert "†" in markdown.table_text(paper.tables[0]).splitlines()[4]


def test_other_prices_reach_the_table_the_figure_and_the_methods(wide):
    paper = contents(Snapshot.published(wide), Selection(prices={"cpu_hour": 2, "gpu_hour": 0.5}))
    (cost,) = published(wide, "compute", tool="predicted_structure_alignment_gpu")
    dollars = 2 * cost["core_hours_per_1000_queries"] + 0.5 * cost["gpu_hours_per_1000_queries"]
    table = next(table for table in paper.tables if table.name == "costs")
    figure = next(figure for figure in paper.figures if figure.heading == "Fmax and cost")
    assert [row["cost_usd_est"] for row in table.records if row["tool"] == cost["tool"]] == [pytest.approx(dollars)]
    assert [row["dollars"] for row in figure.rows if row["name"] == cost["tool"]] == [pytest.approx(dollars)]
    for text in (table.caption, figure.caption, " ".join(paper.methods)):
        assert "$2 a core-hour and $0.5 a GPU-hour" in text


def test_the_methods_give_the_studys_own_versions_releases_and_settings(exported):
    text = (exported / "methods.md").read_text("utf-8")
    for said in (
        *("48 query proteins", "Danio_rerio (435.13 Mya)", "simulated_domains (release 1.0;", "100 resamples (seed 0)"),
        *("reduced_alphabet_kmers (version 8.0; settings dayhoff_k12, hydrophobic_polar_k24)", "195 had no scores"),
    ):
        assert said in text
    assert WORKS["cafa"].doi in text
    assert WORKS["pfam"].doi not in text


def test_works_are_numbered_as_they_are_first_cited():
    text = markdown.methods_text([f"A {cite('pfam')} and [1]_.", f"B {cite('hmmer', 'pfam')}."])
    assert r"A [1] and \[1\]\_. B [1, 2]." in text
    assert re.findall(r"^(\d)\. (\w+)", text, re.M) == [("1", "Paysan"), ("2", "Eddy")]


def test_the_latex_compiles_within_the_page_whatever_the_names(exported, tmp_path):
    require(shutil.which("pdflatex"), "pdflatex on the PATH")
    folder = shutil.copytree(exported, tmp_path / "paper")
    cells = [{"Tool": AWKWARD, AWKWARD: Number(-0.5, -0.75, 0.25, is_best=True, mark="†"), "Text": AWKWARD}]
    (folder / "tables/costs.tex").write_text(latex.table_text(Table("odd", AWKWARD, AWKWARD, cells, [])), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "preview.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", done.stdout)


def test_each_part_of_a_wide_latex_table_says_what_its_rows_are():
    cells = [{"Tool": "mine", "Level": "fold"} | {f"r{column}": Number(column) for column in range(9)}]
    parts = latex.table_text(Table("wide", "Wide", "", cells, [])).split(r"\begin{table*}")[1:]
    assert [("mine" in part, "fold" in part) for part in parts] == [(True, True)] * 2


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Number(0.0000123456, form=SIGNIFICANT), "0.0000123"),
        (Number(12345.6, form=SIGNIFICANT), "12,300"),
        (Number(9.996, form=SIGNIFICANT), "10.0"),
        (Number(0, form=SIGNIFICANT), "0"),
        (Number(float("inf"), form=SIGNIFICANT), "inf"),
        (Number(0.01, -0.02, 0.04), "0.010(−0.020, 0.040)"),
        (Number(None, missing="not run"), "not run"),
    ],
)
def test_numbers_are_printed_plainly(number, text):
    assert value_text(number) + interval_text(number) == text


def test_a_name_is_no_formula_in_a_spreadsheet_and_a_number_stays_one():
    saved = csv_bytes([{"tool": "=1+1", "@x": -0.5, "unknown": None}]).decode("utf-8-sig")
    assert saved == "tool,'@x,unknown\r\n'=1+1,-0.5,\r\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--relative", "midle"], "did you mean 'middle'"),
        (["--truth-set", "pfam"], "no --truth-set 'pfam' here. The choices are: domains"),
        (["--tool", "kmers:k5"], "no --tool 'kmers:k5'"),
        (["--calls", "all"], "no --calls 'all'"),
        (["--metric", "core_hours"], "no --metric 'core_hours'"),
        (["--stratum", "length"], "length=61-120"),
        (["--scope", "none"], "no --scope 'none'"),
    ],
)
def test_a_filter_that_names_nothing_is_refused(demo, tmp_path, options, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        export(demo.out, tmp_path / "paper", *options)
    assert not (tmp_path / "paper").exists()


@pytest.mark.parametrize("price", ["-1", "nan", "inf"])
def test_an_impossible_price_is_refused(price):
    done = CliRunner().invoke(app, ["export", "out", "--to", "paper", "--cpu-hour", price])
    assert (done.exit_code, "0 or more" in done.output) == (2, True)


def test_an_export_names_no_private_folder_and_replaces_only_its_own_files(tmp_path):
    toy = Toy(tmp_path / "secret" / "study")
    toy.write("../cut.tsv", "Q0\tM0\t1\n")
    broken = {"tool": "cut", "relative": "mouse", "format": "blast", "columns": HIT_COLUMNS, "path": "../cut.tsv"}
    toy.save(
        searches=[toy.study["searches"][0] | {"version": f"from {toy.folder.parent}/bin"}, broken],
        compute={"reported": [{"tool": "mine", "core_hours": 1, "n_relatives": 2, "hardware": "/home/secret/gpu"}]},
    )
    toy.refresh()
    to = export(toy.out, tmp_path / "paper", "--relative", "yeast", "--tool", "mine:fast")
    texts = [path.read_text("utf-8") for path in to.rglob("*.*") if path.suffix != ".pdf"]
    assert any("withheld" in text for text in texts)
    assert not any("secret" in text for text in texts)

    mine, edited = to / "figures" / "mine.pdf", to / "methods.md"
    mine.write_text("mine")
    export(toy.out, to, "--no-captions")
    assert (mine.read_text(), list(to.rglob("pfam_yeast*"))) == ("mine", [])
    assert "Each panel" not in (to / "figures/pfam_fmax_by_relative.svg").read_text("utf-8")
    assert "Each panel" in (to / "captions.md").read_text("utf-8")
    edited.write_text("my own words")
    with pytest.raises(BenchmarkError, match=r"methods\.md, which this command did not write, or which changed"):
        export(toy.out, to)
    assert edited.read_text() == "my own words"
