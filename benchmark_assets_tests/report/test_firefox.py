"""The site's main path in Firefox, which Playwright can only drive in a build of its own."""

import csv
import shutil
from importlib.util import find_spec

import pytest

from benchmark_assets_tests.conftest import require
from benchmark_assets_tests.report.browsing import IS_DRAWN, pages_of, published


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program and find_spec("marionette_driver"), "firefox-esr on the PATH, and marionette-driver")
    from marionette_driver.marionette import Marionette

    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    driver = Marionette(bin=program, headless=True, port=0, gecko_log=str(tmp_path / "gecko.log"), prefs=downloads)
    try:
        driver.start_session()
        driver.set_window_rect(width=1400, height=1000)
        yield driver
    finally:
        profile = driver.instance.profile
        driver.cleanup()
        profile.cleanup()


def test_choosing_tracing_and_saving_a_score_and_every_page(firefox, demo, tmp_path):
    from marionette_driver import By, Wait

    def until(condition):
        return Wait(firefox, timeout=30, interval=0.05).until(lambda _: condition())

    def holds(expression):
        until(lambda: firefox.execute_script(f"return {expression}"))

    def find(selector):
        holds(f"({IS_DRAWN})()")
        return firefox.find_element(By.CSS_SELECTOR, selector)

    site = demo.out / "report"
    view = {"truth_set": "domains", "relative": "far", "dedup_or_raw": "projected", "stratum_axis": "all"}
    (score,) = published(demo.out, "results", **view, tool="phmmer", metric="fmax")
    firefox.navigate((site / "index.html").as_uri())
    find("[name=relative]").send_keys("far")
    find("[name=cpu_hour]").clear()
    find("[name=cpu_hour]").send_keys("2")
    find("[data-tool=phmmer] [data-metric=fmax]").click()
    assert find("dialog h2").text.startswith(f"Fmax: {score['value']:.3f}")
    assert str(demo.out) in find("dialog pre").text
    firefox.execute_script("history.back()")
    holds("!document.querySelector('dialog').open")

    find("[data-relative=far] .action").click()
    saved = tmp_path / "simulated_demo-domains-far-projected-all-all.csv"
    rows = until(lambda: saved.exists() and list(csv.DictReader(saved.read_text("utf-8-sig").splitlines())))
    (row,) = (row for row in rows if row["tool"] == "phmmer")
    assert (float(row["fmax"]), row["usd_per_core_hour"]) == (score["value"], "2")

    for name in [*pages_of(site)[1:], "index.html"]:
        find(f"nav a[href*='{name}']").click()
        holds(f"location.pathname.endsWith('/{name}') && document.readyState === 'complete'")
        assert not find("main").find_elements(By.CSS_SELECTOR, "[role=alert]"), name
        if name == "plots.html":
            assert find(".plot svg").is_displayed()
    assert find("[name=relative]").get_property("value") == "far"
