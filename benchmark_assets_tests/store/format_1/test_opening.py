"""An output folder of format 1, which make.py describes."""

import json
import shutil
import tarfile
from importlib.metadata import version
from pathlib import Path

import dagster as dg
import pandas as pd
import pytest

import benchmark_assets
from benchmark_assets.inputs import downloads
from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets_tests.building import build
from benchmark_assets_tests.bundle.sharing import mentions, unpacked
from benchmark_assets_tests.conftest import require
from benchmark_assets_tests.report.browsing import pages_of, visit
from benchmark_assets_tests.report.conftest import page, tab  # noqa: F401
from benchmark_assets_tests.tracks.clusters.helpers import command


def extracted(folder):
    with tarfile.open(Path(__file__).with_name("study.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "study"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """Without its inputs."""
    study = extracted(tmp_path_factory.mktemp("format_1"))
    out = (study / "results").rename(study.with_name("results"))
    for folder in (study, out / "downloads", out / "baselines"):
        shutil.rmtree(folder)
    return out


def test_every_table_opens_and_every_kind_of_number_is_explained(out):
    results = benchmark_assets.open(out)
    assert results.provenance["format_version"] == 1
    for asset in results.provenance["assets"]:
        assert len(results.table(asset["name"])) == asset["rows"]
    assert results.explain("mine", "fmax", setting="fast", protein="Q0").value == pytest.approx(10 / 13)
    for tool, metric in (
        ("phmmer", "auprc"),
        ("mine", "gap_to_leader"),
        ("phmmer", "core_hours"),
        ("wide", "detection.f1"),
    ):
        assert results.explain(tool, metric).matches
    assert "No number, input or setting differs" in command("diff", out, out)
    assert json.loads(command("versus", out, "wide", "tight", "--json"))["mean"]["difference"] == 3 / 8
    compared = json.loads(command("versus", out, "phmmer", "mine", "--calls", "raw", "--json"))
    assert compared["mean"]["difference"] == pytest.approx(3 / 13)


def test_it_can_be_shared(out, tmp_path, page):  # noqa: F811
    command("report", out, "--to", tmp_path / "site")
    for name in pages_of(tmp_path / "site"):
        visit(page, tmp_path / "site", name)
        assert not page.locator("[role=alert]").count()
    command("export", out, "--to", tmp_path / "export")
    assert "0.875" in (tmp_path / "export/tables/cluster_headlines_both.md").read_text()
    command("bundle", out, "--to", tmp_path / "bundle.zip")
    bundle = unpacked(tmp_path / "bundle.zip", tmp_path / "bundle")
    assert "could not be seen" in command("verify", bundle)
    assert benchmark_assets.open(bundle).explain("phmmer", "fmax").matches
    assert mentions(tmp_path, "earlier_project", "earlier_user", "earlier_host") == []


def test_a_refresh_repeats_no_download_and_no_baseline_and_keeps_the_history(out, tmp_path, monkeypatch):
    before, study = benchmark_assets.open(out), extracted(tmp_path)
    made_with = before.provenance["packages"]["pyhmmer"]
    require(version("pyhmmer") == made_with, f"pyhmmer {made_with}, since another version searches again")
    monkeypatch.setattr(downloads, "_download", lambda *arguments: pytest.fail("downloaded again"))

    store = build(study / "study.yaml", study / "results").run.store

    after = benchmark_assets.open(store.out)
    pd.testing.assert_series_equal(after.baseline_runs.realtime_s, before.baseline_runs.realtime_s)
    moved = json.loads(command("diff", out, store.out, "--json"))
    assert "results_only_in_b" in moved
    assert not moved.keys() & {"inputs", "results_moved", "results_only_in_a", "cluster_results_moved"}
    with dg.DagsterInstance.from_config(str(ensure_home(store))) as instance:
        (run,) = instance.get_runs()
        assert run.run_id == before.provenance["run_id"] and instance.all_logs(run.run_id)
