"""The address, the history and the focus, as a reader's keys and clicks move them."""

import pytest

from benchmark_assets_tests.report.browsing import (
    choose,
    close_dialog,
    downloaded_rows,
    drawn,
    pages_of,
    published,
    visit,
)


@pytest.fixture
def site(demo):
    return demo.out / "report"


def notices(page):
    return page.locator("#notices .notice").all_inner_texts()


def test_choices_survive_a_reload_and_the_back_button(page, site):
    def chosen():
        drawn(page)
        return {name: page.input_value(f"[name={name}]") for name in filters}

    filters = {"truth_set": "features", "relative": "far", "calls": "dedup", "stratum": "length=1"}
    visit(page, site)
    choose(page, **filters)
    table = page.text_content("#view")
    page.reload()
    assert chosen() == filters
    assert page.text_content("#view") == table
    page.go_back()
    assert chosen() == filters | {"stratum": "all=all"}


def test_a_tour_of_every_page_on_a_phone_fits_it_and_returns_to_the_same_view(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, site, cpu_hour=250, expand="kmers")
    choose(page, relative="middle")
    table = page.text_content("#view")
    for name in [*pages_of(site)[1:], "index.html"]:
        page.click(f"nav a[href*='{name}']")
        page.wait_for_url(f"**/{name}#*")
        drawn(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
    assert page.text_content("#view") == table
    assert page.locator("tr[data-tool=kmers]").count() == 3


@pytest.mark.parametrize("name", ["index.html", "tools.html"])
def test_dollars_at_an_edited_price_say_so(page, demo, site, name):
    (cost,) = published(demo.out, "compute", tool="phmmer", stage="search", track="proteins")
    visit(page, site, name, cpu_hour=250)
    dollars = page.locator("[data-tool=phmmer] td:has([data-metric=cost_usd_est])")
    assert float(dollars.get_attribute("data-value")) == pytest.approx(250 * cost["core_hours_per_1000_queries"])
    assert "at your prices: $250 a core-hour" in page.inner_text(".prices")
    page.get_by_text("Use the study's").click()
    drawn(page)
    assert float(dollars.get_attribute("data-value")) == pytest.approx(cost["cost_usd_est"])
    assert page.locator(".prices").count() == 0


def test_expanded_settings_are_in_the_address_and_keep_the_focus(page, site):
    visit(page, site)
    page.locator("[data-tool=kmers] .toggle").press("Enter")
    page.wait_for_url("**#expand=kmers")
    drawn(page)
    assert page.locator("tr[data-tool=kmers]").count() == 3
    page.keyboard.press("Enter")
    drawn(page)
    assert page.locator("tr[data-tool=kmers]").count() == 1
    assert "kmers" not in page.url


def test_the_first_click_after_typing_a_price_counts(page, site):
    def type_price(text):
        page.click("[name=cpu_hour]", click_count=3)
        page.keyboard.type(text)

    visit(page, site)
    type_price("2.5")
    assert {row["usd_per_core_hour"] for row in downloaded_rows(page, page.locator(".card").first)} == {"2.5"}
    type_price("0.75")
    page.click("[data-tool=phmmer] [data-metric=cost_usd_est]")
    assert "× $0.75 " in page.inner_text("dialog .formula")
    close_dialog(page)
    page.go_back()
    drawn(page)
    assert page.input_value("[name=cpu_hour]") == "2.5"


def test_a_name_typed_into_a_menu_is_chosen_and_arrows_make_one_step(page, site):
    visit(page, site)
    page.focus("[name=relative]")
    # Were the menu made anew at each letter, the last would choose "near".
    page.keyboard.type("fan", delay=30)
    drawn(page)
    assert page.input_value("[name=relative]") == "far"
    page.focus("[name=stratum]")
    for _ in range(3):
        page.keyboard.press("ArrowDown")
        drawn(page)
    assert page.eval_on_selector("[name=stratum]", "(menu) => menu.selectedIndex") == 3
    page.go_back()
    assert page.url.endswith("#relative=far")


def test_back_closes_a_dialog_and_leaves_the_table(page, site):
    visit(page, site)
    choose(page, relative="far")
    page.locator(".number").first.click()
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")
    assert page.input_value("[name=relative]") == "far"
    page.locator(".number").first.click()
    close_dialog(page)
    page.go_back()
    drawn(page)
    assert page.input_value("[name=relative]") == "near"


def test_a_choice_made_at_once_after_closing_a_dialog_holds(page, site):
    visit(page, site)
    page.locator(".number").first.click()
    page.evaluate("""() => new Promise((resolve) => {
      const dialog = document.querySelector("dialog");
      dialog.addEventListener("close", () => ask({relative: "far"}));
      addEventListener("popstate", resolve);
      dialog.close();
    })""")
    page.wait_for_url("**#relative=far")
    drawn(page)
    assert page.input_value("[name=relative]") == "far"


def test_each_bad_value_in_a_link_gets_a_notice_and_its_default(page, site):
    visit(page, site, stratum="all", calls="")
    table = page.text_content("#view")
    assert notices(page) == []
    bad = {"experiment": "old", "truth_set": "constructor", "relative": "<b>", "calls": "Raw", "stratum": "x"}
    bad |= {"cpu_hour": "-1", "gpu_hour": "1,5", "expand": "kmer"}
    visit(page, site, **bad)
    assert page.text_content("#view") == table
    assert [notice.split("“")[1].split("”")[0] for notice in notices(page)] == list(bad.values())
    page.get_by_text("Dismiss").first.click()
    drawn(page)
    assert len(notices(page)) == len(bad) - 1
    assert "experiment" not in page.url


def test_a_negative_price_stays_as_typed_beside_its_notice(page, site):
    visit(page, site)
    page.fill("[name=cpu_hour]", "-3")
    drawn(page)
    assert page.input_value("[name=cpu_hour]") == "-3"
    assert notices(page) == ["$ per core-hour: “-3” is not a number of 0 or more, so 0.044625 is used. Dismiss"]
