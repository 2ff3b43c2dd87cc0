"""The graph as Dagster sees it, and what its runs record."""

import ast
import json
import logging
import re
import shutil
from dataclasses import fields
from pathlib import Path

import dagster as dg
import pandas as pd
import pyarrow as pa
import pytest

import benchmark_assets
from benchmark_assets.demo.clusters import write_cluster_track
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.materialize import no_progress
from benchmark_assets.explain.question import Question
from benchmark_assets.orchestration import logs
from benchmark_assets.orchestration.explain_job import Number, explain_job
from benchmark_assets.orchestration.in_process import execute, history_of
from benchmark_assets.orchestration.instance import SETTINGS
from benchmark_assets.orchestration.keys import asset_key
from benchmark_assets.orchestration.ops import steps_by_op
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import build
from benchmark_assets_tests.orchestration.deployed import (
    QUIET,
    definitions,
    failed_checks,
    failures,
    instance_in,
    launch,
    materialized,
)
from benchmark_assets_tests.servers import eventually
from benchmark_assets_tests.toy import Toy
from benchmark_assets_tests.tracks.homology.conftest import write_scop_study


@pytest.fixture(scope="module")
def demo_defs(demo):
    return definitions(demo.study, demo.out)


def test_every_table_is_a_described_asset_on_the_way_to_publication(demo, demo_defs):
    specs = {spec.key.path[1]: spec for spec in demo_defs.resolve_all_asset_specs()}
    assert specs.keys() == set(benchmark_assets.open(demo.out).tables)
    for spec in specs.values():
        assert spec.description.startswith("One row per")
        assert all(column.description for column in spec.metadata["dagster/column_schema"].columns)
    assert {name for name, spec in specs.items() if spec.freshness_policy} >= {"results", "cluster_results"}

    def upstream(name):
        return dg.AssetSelection.assets(specs[name].key).upstream().resolve(demo_defs.resolve_asset_graph())

    assert len(upstream("provenance")) == len(specs)
    assert {specs[name].key for name in ("fasta_files", "truth_files", "search_files", "hits")} < upstream("results")
    assert specs["prediction_files"].key in upstream("cluster_results") - upstream("results")


def test_each_op_runs_once_and_searches_have_their_own(demo, demo_defs):
    ops = steps_by_op(Graph(load_study(demo.study), STEPS))
    # Dagster would run an op twice, under a second name, if the ops made a circle.
    assert {node.name for node in demo_defs.resolve_job_def("refresh").nodes} == {*ops, "summary"}
    assert [step.name for step in ops["hits"]] == ["hits"]


def test_a_key_begins_with_the_studys_name(toy):
    toy.save(name="chr6 pfam-38.2")
    assert asset_key(load_study(toy.file), "results").path == ["chr6_pfam_38_2", "results"]


def test_nothing_imports_dagsters_private_modules():
    for file in Path(benchmark_assets.__file__).parent.rglob("*.py"):
        imports = (
            node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Import | ast.ImportFrom)
        )
        assert not [line for line in map(ast.unparse, imports) if re.search(r"\bdagster\w*(\._| import _)", line)]


@pytest.mark.parametrize("name", ["plain", "95% sure? [2] it's #1: é"])
def test_an_instance_is_private_and_moves_with_its_folder(tmp_path, name):
    with instance_in(tmp_path / "first" / name) as instance:
        assert not instance.telemetry_enabled
        instance.report_runless_asset_event(dg.AssetMaterialization("earlier"))
    (tmp_path / "first").rename(tmp_path / "moved")
    with instance_in(tmp_path / "moved" / name) as instance:
        assert not instance.telemetry_enabled
        assert instance.all_asset_keys() == [dg.AssetKey("earlier")]
    assert [path.relative_to(tmp_path) for path in tmp_path.glob("*/*")] == [Path("moved", name)]


def test_the_history_of_an_older_folder_is_still_shown(tmp_path):
    toy = Toy(tmp_path)
    store = Store(toy.out)
    store.dagster_home.mkdir(parents=True)
    shutil.copy(SETTINGS, store.dagster_home)  # These alone were its settings: the event log is Dagster's default.
    with dg.DagsterInstance.from_config(str(store.dagster_home)) as instance:
        earlier = dg.materialize([dg.asset(name="results")(lambda: None)], QUIET, instance)

    with store.locked(), history_of(store) as instance:
        execute(Graph(load_study(toy.file), STEPS), instance, OutputFolder.at(toy.out, workers=1))

    with instance_in(toy.out) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True, True]
        assert instance.get_latest_materialization_event(dg.AssetKey("results")).run_id == earlier.run_id


@pytest.fixture(scope="module")
def second_run(tmp_path_factory):
    """A run after the hits have changed, one file is cut short, and a user has added assets."""
    toy, given = Toy(tmp_path_factory.mktemp("second_run")), {}
    toy.refresh()
    given["before"] = toy.results()
    toy.hits([*toy.random_hits(seed=1), ("Q0", "M0", 1, 999, 1, 100, 50)])
    toy.write("hits/cut.mouse.tsv", "Q0\tM0\t1\t100\t1\t100\t50\nQ0\tM0\t1")

    @dg.asset(ins={"results": dg.AssetIn(["toy", "results"])})
    def my_summary(results: pd.DataFrame) -> None:
        given["frame"] = results

    @dg.asset(ins={"hits": dg.AssetIn(["toy", "hits"], metadata={"columns": ["query", "relative"]})})
    def my_hits(hits: pa.Table) -> None:
        given["arrow"] = hits

    @dg.asset(deps=[["toy", "provenance"]])
    def my_copy() -> None:
        given["files"] = toy.results()

    own = dg.Definitions(assets=[my_summary, my_hits, my_copy])
    return toy, given, launch(dg.Definitions.merge(definitions(toy.file, toy.out), own))


def test_an_asset_downstream_gets_this_runs_numbers(second_run):
    toy, given, _ = second_run
    assert toy.results() != given["before"]
    pd.testing.assert_frame_equal(given["frame"], toy.results().to_pandas())
    assert given["files"] == toy.results()
    assert given["arrow"].column_names == ["query", "relative"]
    assert set(given["arrow"]["relative"].to_pylist()) == {"mouse", "yeast"}


def test_a_refusal_fails_a_check_and_the_run_and_the_rest_is_published(second_run):
    toy, _, run = second_run
    failed = failed_checks(run)
    for table in ("hits", "scores", "provenance"):
        assert failed[table, "inputs_accepted"].severity.name == "ERROR"
        assert failed[table, "inputs_accepted"].description.startswith("hits/cut.mouse.tsv, line 2")
    assert failed["hits", "hits_fit_study"].severity.name == "WARN"
    assert not run.success and "hits/cut.mouse.tsv, line 2" in failures(run)
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}


def test_checks_run_alone_give_what_was_found_and_materialize_nothing(second_run):
    toy, _, _ = second_run
    job = dg.define_asset_job("checks", dg.AssetSelection.checks_for_assets(dg.AssetKey(["toy", "hits"])))
    defs = dg.Definitions.merge(definitions(toy.file, toy.out), dg.Definitions(jobs=[job]))
    run = defs.resolve_job_def("checks").execute_in_process(QUIET)
    assert ("hits", "inputs_accepted") in failed_checks(run) and not materialized(run)


def test_a_step_waits_for_what_it_is_made_from_through_an_asset_that_is_not_selected(toy):
    toy.refresh()
    (Store(toy.out).manifests / "rankings.json").unlink()
    run = launch(definitions(toy.file, toy.out), "rankings", "report")
    assert run.success, failures(run)
    assert list(materialized(run)) == ["rankings", "report"]


def test_a_data_version_is_the_same_everywhere(second_run):
    toy, _, run = second_run
    shown = {name: made.tags["dagster/data_version"] for name, made in materialized(run).items()}
    recorded = json.loads((toy.out / "provenance.json").read_text())["assets"]
    explained = benchmark_assets.open(toy.out).explain("mine", "fmax", setting="fast", relative="mouse").assets
    assert {asset["name"]: asset["data_version"] for asset in recorded}.items() < shown.items()
    assert {asset["asset"]: asset["data_version"] for asset in explained}.items() < shown.items()


@pytest.mark.parametrize("asset", ["results", "report"])
def test_the_leaderboard_is_shown(second_run, asset):
    toy, _, run = second_run
    metadata = materialized(run)[asset].metadata
    (row,) = metadata["toy: pfam, against mouse"].records
    fmax = benchmark_assets.open(toy.out).table("rankings", relative="mouse", stratum_axis="all")["fmax"]
    assert row.data["tool"] == "mine" and row.data["Fmax"] in {f"{value:.3f}" for value in fmax}
    assert "toy: pfam, against yeast" in metadata["leaderboard"].value


def test_the_leaderboard_of_pairs_waits_for_its_rankings(second_run):
    _, _, run = second_run
    assert "mine" in materialized(run)["homology"].metadata["leaderboard"].value


def test_a_failed_check_is_shown_and_stops_what_follows(toy, monkeypatch):
    toy.refresh("proteins", "strata")
    monkeypatch.setattr("benchmark_assets.inputs.tables.Files.from_rows", lambda rows: pa.table({"file": ["x"]}))

    run = launch(definitions(toy.file, toy.out), "search_files", "hits")

    assert not run.success and not materialized(run)
    assert list(failed_checks(run)) == [("search_files", "schema")]
    assert [event.step_key for event in run.get_step_failure_events()] == ["reference"]


def test_what_only_leaves_out_fails_a_check_and_goes_no_further(toy):
    toy.refresh()
    for relative in ("mouse", "yeast"):
        toy.hits(toy.random_hits(relative, seed=1), relative=relative)
    defs = definitions(toy.file, toy.out)

    misspelt = launch(defs, "hits", hits={"only": ["muose"]})
    assert "did you mean 'mouse'" in failures(misspelt) and "fast, mine, mouse, pfam, yeast" in failures(misspelt)

    tables = [asset.name for asset in Graph(load_study(toy.file), STEPS).steps["hits"].assets]
    run = launch(defs, "search_files", *tables, "results", hits={"only": ["mouse"]})
    for table in tables:
        assert "mine / fast / yeast was left out" in failed_checks(run)[table, "inputs_accepted"].description
    assert "results" not in materialized(run) and "is incomplete" in failures(run)


def test_a_long_step_logs_its_progress(monkeypatch, caplog):
    monkeypatch.setattr(logs, "PROGRESS_INTERVAL_S", 0.01)
    with caplog.at_level(logging.INFO, "benchmark_assets"), logs.logging_progress(no_progress) as progress:
        progress("hits", 1200, 6000)
        eventually(lambda: "hits: 1,200 of 6,000 shards are ready" in caplog.text, pause=0.01)


def test_explain_is_a_job_that_starts_from_a_working_example(demo_defs):
    assert Number.model_fields.keys() == {field.name for field in fields(Question)}
    job = demo_defs.resolve_job_def("explain")
    assert job.execute_in_process().success

    # The example lends no setting or relative to another question.
    run = job.execute_in_process({"ops": {"explain_number": {"config": {"tool": "hmmscan", "truth_set": "domains"}}}})
    (output,) = (event for event in run.all_events if event.is_successful_output)
    assert "Fmax = 2PR / (P + R)" in output.step_output_data.metadata["explanation"].value


def write_cluster_study(folder):
    (folder / "study.yaml").write_text(f"name: clusters\n{write_cluster_track(folder, 0)}")


@pytest.mark.parametrize("write_study", [write_scop_study, write_cluster_study])
def test_the_example_works_for_the_other_tracks(tmp_path, write_study):
    write_study(tmp_path)
    job = explain_job(load_study(tmp_path / "study.yaml"), Store(tmp_path / "out"))
    build(tmp_path / "study.yaml", tmp_path / "out")
    assert job.execute_in_process().success
