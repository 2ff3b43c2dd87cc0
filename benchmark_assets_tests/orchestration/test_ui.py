"""`ui` for real: the web server in a browser, then the sensor and the schedule. The tests run in order."""

import re
import subprocess
from types import SimpleNamespace

import dagster as dg
import psutil
import pytest
from playwright.sync_api import expect

import benchmark_assets
from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.store.folder import Store
from benchmark_assets_tests.commands import COMMAND
from benchmark_assets_tests.servers import eventually, free_port, is_listening, running
from benchmark_assets_tests.toy import Toy

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def ui(tmp_path_factory, browser):
    toy, port = Toy(tmp_path_factory.mktemp("ui")), free_port()
    # Until a test says otherwise, no file has settled, so the daemon starts nothing.
    toy.save(schedule="* * * * *", settle_seconds=3600)
    with running(*COMMAND, "ui", toy.file, "--port", port, "--workers", 1, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: is_listening(port))
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1600, "height": 1000})
        outside = []
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda to: outside.append(to.request.url) or to.abort())
        with dg.DagsterInstance.from_config(str(ensure_home(Store(toy.out)))) as instance:
            yield SimpleNamespace(toy=toy, page=page, instance=instance, outside=outside, pid=process.pid)
        page.close()


def finished_run(ui, number):
    def nth_run():
        runs = ui.instance.get_runs(ascending=True)
        return len(runs) >= number and runs[number - 1].is_finished and runs[number - 1]

    return eventually(nth_run)


def switch(ui, name, status):
    """As the toggle in the UI does."""
    (state,) = eventually(lambda: [s for s in ui.instance.all_instigator_state() if s.instigator_name == name])
    ui.instance.update_instigator_state(state.with_status(type(state.status)[status]))


def test_materialize_all_publishes_and_shows_each_table(ui):
    page = ui.page
    page.goto("/asset-groups")
    page.get_by_role("button", name="Materialize all").click()
    assert finished_run(ui, 1).is_success
    assert ui.toy.searches() == {("fast", "mouse"), ("fast", "yeast")}

    page.goto("/assets/hits")
    for text in ("One row per hit that fits the study", "First residue on the query", "Row count", "preview"):
        expect(page.get_by_text(text).first).to_be_visible()
    expect(page.get_by_text("48", exact=True).first).to_be_visible()
    page.get_by_role("tab", name="Checks").click()
    expect(page.get_by_text("hits_fit_sequences").first).to_be_visible()


def test_nothing_listens_beyond_loopback_or_calls_out(ui):
    processes = psutil.Process(ui.pid).children(recursive=True)
    addresses = {
        end.ip for process in processes for link in process.net_connections() for end in (link.laddr, link.raddr) if end
    }
    assert addresses == {"127.0.0.1"}
    assert ui.outside == []


def test_one_asset_alone_publishes_nothing(ui):
    before = ui.toy.results()
    ui.toy.hits(ui.toy.random_hits(seed=1))
    ui.page.goto("/assets/search_files")
    ui.page.get_by_role("button", name="Materialize", exact=False).first.click()
    run = finished_run(ui, 2)
    assert run.is_success and run.asset_selection == {dg.AssetKey("search_files")}
    assert ui.toy.results() == before


def tags_of_run_that_publishes(ui, setting):
    eventually(lambda: (setting, "mouse") in ui.toy.searches())
    run_id = benchmark_assets.open(ui.toy.out).provenance["run_id"]
    eventually(lambda: ui.instance.get_run_by_id(run_id).is_success)
    return ui.instance.get_run_by_id(run_id).tags


def test_a_dropped_file_and_a_schedule_tick_each_start_a_run(ui):
    switch(ui, "scheduled_refresh", "STOPPED")
    ui.toy.hits(ui.toy.random_hits(), "dropped")
    ui.toy.save(settle_seconds=1)
    assert tags_of_run_that_publishes(ui, "dropped")["dagster/sensor_name"] == "input_files_changed"

    switch(ui, "input_files_changed", "STOPPED")
    ui.toy.hits(ui.toy.random_hits(), "overnight")
    switch(ui, "scheduled_refresh", "RUNNING")
    assert tags_of_run_that_publishes(ui, "overnight")["dagster/schedule_name"] == "scheduled_refresh"
