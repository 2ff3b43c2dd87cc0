"""What the sensor and the schedule do at a tick."""

import time

import dagster as dg
import pytest

from benchmark_assets.orchestration import automation
from benchmark_assets.orchestration.keys import STUDY_TAG
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.orchestration.deployed import instance_in


class Ticks:
    def __init__(self, toy):
        self.study, self.output = load_study(toy.file), OutputFolder.at(toy.out)
        self.instance = instance_in(toy.out)
        self.sensor_context = dg.build_sensor_context(instance=self.instance)

    def sensor(self):
        return automation.input_sensor(self.study, self.output)(self.sensor_context)

    def schedule(self):
        return automation.refresh_schedule(self.study, self.output)(dg.build_schedule_context(self.instance))


def test_a_tick_runs_only_for_a_file_that_has_stopped_growing(toy, monkeypatch):
    growing = set()
    monkeypatch.setattr("benchmark_assets.inputs.scan._is_growing", lambda path, *_: path.name in growing)
    toy.refresh()
    ticks = Ticks(toy)

    def both_say(text):
        return text in ticks.sensor().skip_message and text in ticks.schedule().skip_message

    assert both_say("Nothing has changed")
    toy.hits(toy.random_hits(seed=1))
    toy.hits(toy.random_hits(), "new")
    growing |= {"fast.mouse.tsv", "new.mouse.tsv"}
    assert both_say("Waiting for hits/fast.mouse.tsv, hits/new.mouse.tsv to settle")

    growing.remove("fast.mouse.tsv")
    with Store(toy.out).locked():
        assert both_say("Another run")
    assert isinstance(ticks.sensor(), dg.RunRequest) and isinstance(ticks.schedule(), dg.RunRequest)
    toy.refresh(settle_seconds=60)
    assert toy.searches() == {("fast", "mouse"), ("fast", "yeast")}
    assert both_say("Waiting for hits/new.mouse.tsv to settle")


def test_an_idle_tick_records_nothing_and_ageing_results_get_a_real_run(toy, monkeypatch):
    toy.save(settle_seconds=0)
    toy.refresh()
    ticks = Ticks(toy)
    keys = [dg.AssetKey(["toy", name]) for name in ("results", "provenance")]
    for key in keys:
        ticks.instance.report_runless_asset_event(dg.AssetMaterialization(key))

    assert "Nothing has changed" in ticks.schedule().skip_message
    assert [len(ticks.instance.fetch_materializations(key, 9).records) for key in keys] == [1, 1]

    two_days_on = time.time() + 48 * 3600
    monkeypatch.setattr(time, "time", lambda: two_days_on)
    assert isinstance(ticks.schedule(), dg.RunRequest)
    assert "Nothing has changed" in ticks.sensor().skip_message


@pytest.mark.parametrize("tick", [Ticks.sensor, Ticks.schedule])
def test_a_broken_study_fails_the_tick(toy, tick):
    toy.save(settle_seconds=0)
    ticks = Ticks(toy)
    for file in toy.folder.glob("hits/*"):
        file.unlink()
    with pytest.raises(dg.Failure, match="there is no file at 'hits/"):
        tick(ticks)
    toy.save(queries="querys.fasta")
    with pytest.raises(dg.Failure, match=r"did you mean 'queries\.fasta'"):
        tick(ticks)


def test_a_tick_waits_only_for_its_own_studys_runs(toy):
    toy.save(settle_seconds=0)
    ticks = Ticks(toy)
    for tags, outcome in [
        ({}, dg.RunRequest),
        ({STUDY_TAG: "other"}, dg.RunRequest),
        ({STUDY_TAG: "toy"}, dg.SkipReason),
    ]:
        ticks.instance.add_run(dg.DagsterRun("refresh", status=dg.DagsterRunStatus.STARTED, tags=tags))
        assert isinstance(ticks.schedule(), outcome)


def test_the_sensor_does_not_repeat_a_failed_refresh(toy):
    toy.save(settle_seconds=0)
    ticks = Ticks(toy)
    assert isinstance(ticks.sensor(), dg.RunRequest)
    assert "The schedule will try again" in ticks.sensor().skip_message
    assert isinstance(ticks.schedule(), dg.RunRequest)


def test_no_tick_starts_a_first_download(toy):
    toy.save(settle_seconds=0, plddt={"url": "http://127.0.0.1:1/plddt.tsv"})
    assert "Start its first run yourself" in Ticks(toy).sensor().skip_message
