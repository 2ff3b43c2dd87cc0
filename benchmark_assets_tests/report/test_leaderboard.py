"""The demo's leaderboard, in a browser, against the published tables."""

import json
import re
from operator import itemgetter

import pytest

from benchmark_assets_tests.report.browsing import downloaded_rows, explained, published, visit

VIEW = ("truth_set", "relative", "dedup_or_raw", "stratum_axis", "stratum_bin")
SCORES = ("fmax", "auprc", "median_iou", "n_correct", "n_true")
COSTS = ("core_hours_per_1000_queries", "peak_rss_bytes", "cost_usd_est")
STANDINGS = {True: "▼ Behind", False: "≈ Too close to call", None: "? Not tested"}
# Works the menus from inside the page: a round trip for each of some 150 combinations would take a minute.
EVERY_ROW = """async () => {
  const view = document.getElementById("view");
  const menu = (name) => document.forms[0][name];
  async function* each(name) {
    for (const value of [...menu(name).options].map((option) => option.value)) {
      menu(name).value = value;
      menu(name).dispatchEvent(new Event("change"));
      while (view.dataset.address !== location.hash) await new Promise(setTimeout);
      yield value;
    }
  }
  const rows = [];
  for await (const truthSet of each("truth_set"))
  for await (const calls of each("calls")) for await (const stratum of each("stratum")) {
    for (const row of view.querySelectorAll("tr[data-tool]")) {
      const text = (selector) => row.querySelector(selector)?.textContent ?? null;
      const numbers = [...row.querySelectorAll(".number")];
      rows.push({
        view: [truthSet, row.closest(".direct") ? null : menu("relative").value, calls, ...stratum.split("=")],
        search: [row.dataset.tool, row.dataset.setting],
        numbers: Object.fromEntries(numbers.map((number) => [number.dataset.metric, number.textContent])),
        details: Object.fromEntries(["fmax", "auprc", "median_iou"].map((name) => [name, text(`.${name} small`)])),
        rank: text(".rank"), mark: text(".mark"), missing: text(".missing"),
        isFirst: !row.previousSibling, isGrey: row.closest("table").classList.contains("small"),
      });
    }
  }
  return JSON.stringify(rows);
}"""


def shown(text):
    """A number as the page writes it."""
    number, _, unit = text.replace(",", "").removeprefix("$").partition(" ")
    return float(number) * 1024 ** ["", "KiB", "MiB", "GiB"].index(unit)


def to_three_places(value):
    return pytest.approx(value, abs=0.00050001)


def check_scores(row, scores):
    for metric in SCORES:
        score, text = scores[metric], row["numbers"][metric]
        if score["value"] is None:
            assert (text, row["details"][metric]) == ("undefined", score["note"])
        else:
            assert shown(text) == to_three_places(score["value"])
    for metric in ("fmax", "auprc"):
        score, detail = scores[metric], row["details"][metric]
        if score["ci_low"] is not None:
            assert [*map(shown, detail.split("–"))] == to_three_places([score["ci_low"], score["ci_high"]])
        elif score["value"] is not None:
            assert detail == (score["note"] and "no interval")
    assert row["isGrey"] == (scores["n_true"]["value"] < 30)


def check_ranking(row, ranking):
    assert row["isFirst"] == (row["search"][1] == ranking["best_setting"])
    if not row["isFirst"]:
        return
    assert row["rank"] == str(ranking["rank"])
    if ranking["cross_fitted_fmax"] is None:
        assert "cross_fitted_fmax" not in row["numbers"]
    else:
        assert shown(row["numbers"]["cross_fitted_fmax"]) == to_three_places(ranking["cross_fitted_fmax"])
    if ranking["rank"] > 1:
        assert shown(row["numbers"]["gap_to_leader"]) == to_three_places(ranking["gap_to_leader"])
        assert row["mark"] == STANDINGS[ranking["is_distinguishable"]]


def test_every_view_of_a_relative_shows_the_published_numbers(page, demo):
    scores = {}
    for score in (*published(demo.out, "results", relative="far"), *published(demo.out, "results", relative=None)):
        scores.setdefault(itemgetter(*VIEW, "tool", "setting")(score), {})[score["metric"]] = score
    rankings = {itemgetter(*VIEW, "tool")(row): row for row in published(demo.out, "rankings")}
    costs = {
        (row["tool"], row["setting"]): row for row in published(demo.out, "compute", stage="search", track="proteins")
    }

    visit(page, demo.out / "report", relative="far", expand="kmers")
    rows = json.loads(page.evaluate(EVERY_ROW))

    for row in rows:
        key = (*row["view"], *row["search"])
        assert bool(row["missing"]) == (key not in scores), key
        if row["missing"]:
            assert re.fullmatch("× not run .{10,}", row["missing"])
            assert not row["numbers"]
            continue
        check_scores(row, scores[key])
        for calls in {"projected", "raw", "dedup"} - {key[2]}:
            other, text = scores.get((*key[:2], calls, *key[3:])), row["numbers"].get(f"fmax_{calls}")
            assert (text and shown(text)) == (other and to_three_places(other["fmax"]["value"]))
        check_ranking(row, rankings[key[:-1]])
        for metric in COSTS:
            cost, text = costs[key[-2:]][metric], row["numbers"].get(metric, "unknown")
            assert text == "unknown" if cost is None else shown(text) == pytest.approx(cost, rel=0.005)
    assert {(*row["view"], *row["search"]) for row in rows if not row["missing"]} == scores.keys()
    assert {row["missing"] for row in rows} >= {
        "× not run no file for this relative",
        "× not run the study says dedup: false",
    }
    assert any("undefined" in row["numbers"].values() for row in rows)


def test_the_csv_has_every_setting_and_metric_unrounded(page, demo):
    view = dict(zip(VIEW, ("domains", "far", "dedup", "all", "all"), strict=True))
    visit(page, demo.out / "report", relative="far", calls="dedup")
    rows = {(row["tool"], row["setting"]): row for row in downloaded_rows(page, page.locator("[data-relative=far]"))}
    absent = rows.pop(("kmers", "k6"))
    assert (absent["not_run"], absent["fmax"]) == ("no file for this relative", "")
    scores = published(demo.out, "results", **view)
    assert {key for key, row in rows.items() if not row["not_run"]} == {
        (score["tool"], score["setting"]) for score in scores
    }
    for score in scores:
        row, metric = rows[score["tool"], score["setting"]], score["metric"]
        assert view.items() <= row.items()
        for column, field in ((metric, "value"), (f"{metric}_ci_low", "ci_low"), (f"{metric}_ci_high", "ci_high")):
            assert (float(row[column]) if row.get(column) else None) == score[field]


@pytest.mark.parametrize(
    ("stratum", "metrics"),
    [
        ("all", {*SCORES, *COSTS, "fmax_raw", "gap_to_leader", "cross_fitted_fmax"}),
        ("plddt=70-90", {"fmax", "fmax_dedup", "gap_to_leader"}),
    ],
)
def test_the_command_behind_each_kind_of_number_recomputes_it(page, demo, stratum, metrics):
    visit(page, demo.out / "report", relative="middle", stratum=stratum)
    numbers = [page.locator(f"[data-tool=kmers] [data-metric={metric}]") for metric in metrics]
    for number in numbers:
        value = explained(page, number)["recomputed"]
        is_cost = number.get_attribute("data-metric") in COSTS
        assert shown(number.text_content()) == (pytest.approx(value, rel=0.005) if is_cost else to_three_places(value))


def test_a_number_cites_the_inputs_that_explain_does(page, demo):
    visit(page, demo.out / "report", relative="middle")
    answer = explained(page, page.locator("[data-tool=kmers] [data-metric=fmax]"))
    assert set(page.locator("dialog .inputs code").all_text_contents()) == {file["sha256"] for file in answer["inputs"]}


def test_commands_work_when_the_desktop_has_followed_the_link_to_the_report(page, demo):
    visit(page, (demo.out / "report").resolve())
    number = page.locator(".direct [data-metric=fmax]")
    assert shown(number.text_content()) == to_three_places(explained(page, number)["recomputed"])
