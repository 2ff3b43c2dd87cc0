"""The examples of docs/extending.md, run as they are written."""

import re
import sys
from pathlib import Path

import pytest

import benchmark_assets
from benchmark_assets.engine.sql import Model, models
from benchmark_assets.errors import CheckError
from benchmark_assets.steps import STEPS
from benchmark_assets_tests.orchestration.deployed import QUIET

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
DOWNSTREAM, TABLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
MODEL, CHECK = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)


def test_the_asset_downstream(toy, monkeypatch):
    toy.save(name="chr6_pfam")
    toy.refresh("results")
    monkeypatch.setenv("BENCHMARK_STUDY", str(toy.file))
    monkeypatch.delitem(sys.modules, "benchmark_assets.definitions", raising=False)
    monkeypatch.chdir(toy.folder)
    exec(DOWNSTREAM, mine := {})

    job = mine["everything"].resolve_job_def("refresh")
    job.execute_in_process(QUIET, asset_selection=[mine["my_summary"].key])

    assert re.fullmatch(r"truth_set,tool,value\npfam,mine,0\.\d+\n", (toy.folder / "best_fmax.csv").read_text())


def test_the_new_table(toy, monkeypatch):
    monkeypatch.setitem(models(), "query_hits", Model("query_hits", "marts", MODEL))
    monkeypatch.setitem(models(), "targets_have_hits", Model("targets_have_hits", "checks", CHECK))
    exec(TABLE, module := {"__name__": __name__})
    monkeypatch.setattr("benchmark_assets_tests.building.STEPS", [*STEPS, module["STEP"]])

    built = toy.refresh()

    assert benchmark_assets.open(toy.out).query_hits["n_hits"].tolist() == [4] * 12
    assert (toy.out / "query_hits.parquet").exists()
    impossible = [built.rows("query_hits")[0] | {"n_targets": 5}]
    with pytest.raises(CheckError, match="targets_have_hits"):
        built.rebuild_with("query_hits", lambda work: module["QueryHits"].from_rows(impossible))
