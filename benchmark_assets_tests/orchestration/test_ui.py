"""`ui` for real, in a browser, after Materialize all. No test changes what another looks at."""

import re
import subprocess
from types import SimpleNamespace

import psutil
import pytest
import requests
from playwright.sync_api import expect

from benchmark_assets_tests.commands import COMMAND
from benchmark_assets_tests.orchestration.deployed import instance_in
from benchmark_assets_tests.servers import eventually, free_port, is_listening, running
from benchmark_assets_tests.toy import Toy

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def ui(tmp_path_factory, browser):
    toy, port = Toy(tmp_path_factory.mktemp("ui")), free_port()
    toy.save(settle_seconds=3600)  # No file settles, so the daemon starts nothing.
    arguments = ["ui", toy.file, "--port", port, "--workers", 1]
    with running(*COMMAND, *arguments, stderr=subprocess.PIPE, text=True) as process:
        report = next(line.split()[-1] for line in process.stderr if line.startswith("The report is at"))
        before = requests.get(report)
        eventually(lambda: is_listening(port))
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1600, "height": 1000})
        outside = []
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda to: outside.append(to.request.url) or to.abort())
        page.goto("/asset-groups")
        page.get_by_role("button", name="Materialize all").click()
        with instance_in(toy.out) as instance:
            (run,) = eventually(lambda: [run for run in instance.get_runs() if run.is_finished])
        yield SimpleNamespace(
            toy=toy, page=page, run=run, report=report, before=before, outside=outside, pid=process.pid
        )
        page.close()


def test_materialize_all_publishes_and_shows_each_table(ui):
    assert ui.run.is_success
    assert ui.toy.searches() == {("fast", "mouse"), ("fast", "yeast")}

    ui.page.goto("/assets/toy/hits")
    for text in ("One row per hit", "First residue on the query", "Row count", "preview"):
        expect(ui.page.get_by_text(text).first).to_be_visible()
    expect(ui.page.get_by_text("48", exact=True).first).to_be_visible()
    ui.page.get_by_role("tab", name="Checks").click()
    expect(ui.page.get_by_text("hits_fit_sequences").first).to_be_visible()


def test_results_lead_to_the_leaderboard_the_report_and_explain(ui):
    ui.page.goto("/assets/toy/results")
    expect(ui.page.get_by_text("toy: pfam, against mouse").first).to_be_visible()

    ui.page.get_by_role("link", name="Open the report").first.click()
    expect(ui.page).to_have_url(re.compile(ui.report))
    expect(ui.page.get_by_role("table").get_by_text("mine").first).to_be_visible()

    ui.page.goto("/assets/toy/results")
    ui.page.get_by_role("link", name="explain a number").first.click()
    expect(ui.page.get_by_text("tool: mine")).to_be_visible()
    expect(ui.page.get_by_role("button", name="Launch Run")).to_be_enabled()


def test_the_report_is_served_alone_and_to_this_machine_alone(ui):
    assert (ui.before.status_code, "Materialize all" in ui.before.text) == (404, True)
    assert requests.get(f"{ui.report}provenance.json").status_code == 404
    assert requests.get(ui.report, headers={"Host": "elsewhere.example"}).status_code == 403


def test_nothing_listens_beyond_loopback_or_calls_out(ui):
    processes = psutil.Process(ui.pid).children(recursive=True)
    addresses = {
        end.ip for process in processes for link in process.net_connections() for end in (link.laddr, link.raddr) if end
    }
    assert addresses == {"127.0.0.1"}
    assert ui.outside == []
