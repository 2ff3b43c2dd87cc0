"""The graph as Dagster sees it, and its schedule, sensor and jobs."""

from pathlib import Path

import dagster as dg
import pytest

from benchmark_assets.orchestration.instance import ensure_home
from benchmark_assets.orchestration.project import build_definitions
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study

SNAPSHOT = Path(__file__).with_name("graph.txt")


def definitions(study_file, out):
    return build_definitions(load_study(study_file), OutputFolder.at(out, workers=1))


def test_the_graph_is_as_in_its_snapshot(demo):
    specs = definitions(demo.study, demo.out).resolve_all_asset_specs()
    lines = sorted(
        " ".join([f"{spec.group_name}/{spec.key.path[0]} <-", *sorted(dep.asset_key.path[0] for dep in spec.deps)])
        for spec in specs
    )
    assert "\n".join(lines) == SNAPSHOT.read_text().strip()
    for spec in specs:
        assert spec.description.startswith("One row per")
        assert all(column.description for column in spec.metadata["dagster/column_schema"].columns)
    assert {spec.key.path[0] for spec in specs if spec.freshness_policy} >= {"results", "cluster_results"}


def instance_in(out):
    return dg.DagsterInstance.from_config(str(ensure_home(Store(out))))


@pytest.mark.parametrize("name", ["plain", "run [2]", "95% sure?", "it's #1: é"])
def test_telemetry_is_off_whatever_the_folder_is_called(tmp_path, name):
    with instance_in(tmp_path / name) as instance:
        assert not instance.telemetry_enabled
        assert instance.get_runs_count() == 0
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_failed_check_is_shown_and_stops_what_follows(toy, monkeypatch):
    toy.refresh()
    monkeypatch.setattr("benchmark_assets.tracks.proteins.calls.judging.match_greedily", lambda candidates: candidates)
    toy.annotate([(f"{letter}0", "PF1", start, start + 99) for letter in "QMY" for start in (11, 21)])
    toy.identities("mouse", []), toy.identities("yeast", [])
    toy.hits([("Q0", "M0", start, 115, 11, 110, 50) for start in (15, 16)])
    before = toy.results()

    job = definitions(toy.file, toy.out).resolve_job_def("refresh")
    run = job.execute_in_process(raise_on_error=False)

    assert not run.success
    failed = [check.check_name for check in run.get_asset_check_evaluations() if not check.passed]
    assert failed == ["no_annotation_matched_twice"]
    assert not run.asset_materializations_for_node("scores")
    assert toy.results() == before


def test_warnings_and_refusals_are_shown_and_stop_nothing(toy):
    toy.hits([*toy.random_hits(), ("Q0", "M0", 1, 999, 1, 100, 50)])
    toy.write("hits/cut.mouse.tsv", "Q0\tM0\t1\t100\t1\t100\t50\nQ0\tM0\t1")

    run = definitions(toy.file, toy.out).resolve_job_def("refresh").execute_in_process()

    failed = {check.check_name: check for check in run.get_asset_check_evaluations() if not check.passed}
    assert {name: check.severity.name for name, check in failed.items()} == {
        "hits_fit_study": "WARN",
        "identity_table_fits": "WARN",
        "inputs_accepted": "ERROR",
    }
    assert "hits/cut.mouse.tsv, line 2" in failed["inputs_accepted"].metadata["findings"].value[0]
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}


class Ticks:
    def __init__(self, toy):
        self.defs = definitions(toy.file, toy.out)
        self.instance = instance_in(toy.out)
        self.sensor_context = dg.build_sensor_context(instance=self.instance)

    def sensor(self):
        return self.defs.resolve_sensor_def("input_files_changed")(self.sensor_context)

    def schedule(self):
        return self.defs.resolve_schedule_def("scheduled_refresh")(dg.build_schedule_context(self.instance))


@pytest.mark.parametrize("trigger", [Ticks.sensor, Ticks.schedule])
def test_a_tick_runs_only_for_a_file_that_has_stopped_growing(toy, trigger, monkeypatch):
    toy.refresh()
    ticks = Ticks(toy)
    assert "Nothing has changed" in trigger(ticks).skip_message

    toy.hits(toy.random_hits(seed=1))
    toy.hits(toy.random_hits(), "new")
    assert "Nothing has changed" in trigger(ticks).skip_message

    monkeypatch.setattr("benchmark_assets.inputs.scan._is_growing", lambda path, *_: path.name == "new.mouse.tsv")
    with Store(toy.out).locked():
        assert "Another run" in trigger(ticks).skip_message
    assert isinstance(trigger(ticks), dg.RunRequest)
    toy.refresh(settle_seconds=60)
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}
    assert "Nothing has changed" in trigger(ticks).skip_message


def test_the_sensor_does_not_repeat_a_failed_refresh(toy):
    toy.save(settle_seconds=0)
    ticks = Ticks(toy)
    assert isinstance(ticks.sensor(), dg.RunRequest)
    assert "The schedule will try again" in ticks.sensor().skip_message
    assert isinstance(ticks.schedule(), dg.RunRequest)


def test_no_tick_starts_a_first_download(toy):
    toy.save(settle_seconds=0, plddt={"url": "http://127.0.0.1:1/plddt.tsv"})
    assert "Start its first run yourself" in Ticks(toy).sensor().skip_message


def test_explain_is_a_job(demo):
    job = definitions(demo.study, demo.out).resolve_job_def("explain")
    run = job.execute_in_process({"ops": {"explain_number": {"config": {"tool": "hmmscan", "truth_set": "domains"}}}})
    (output,) = (event for event in run.all_events if event.is_successful_output)
    assert "Fmax = 2PR / (P + R)" in output.step_output_data.metadata["explanation"].value
