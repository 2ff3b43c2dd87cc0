import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sqlglot import exp

from benchmark_assets.engine.lineage import parsed
from benchmark_assets.engine.sql import ancestors, models, run_sql
from benchmark_assets.steps import STEPS

ASSETS = [asset for step in STEPS for asset in step.assets]
SCHEMAS = {asset.name: asset.table for asset in ASSETS}


@pytest.mark.parametrize("model", models())
def test_a_model_avoids_what_lineage_cannot_follow(model):
    tree = parsed(model)
    assert not tree.find(exp.Columns)
    assert not any(union.args.get("by_name") for union in tree.find_all(exp.Union))
    assert not any(select.args.get("windows") for select in tree.find_all(exp.Select))


@pytest.mark.parametrize("model", models())
def test_duckdb_and_sqlglot_find_the_same_dependencies(model):
    named = {table.name for table in parsed(model).find_all(exp.Table) if table.name}
    assert set(ancestors(model, models())) == named - {cte.alias for cte in parsed(model).find_all(exp.CTE)}


def test_every_model_is_used():
    named = [name for asset in ASSETS for name in (*asset.models, *(c.name for c in asset.checks if c.is_blocking))]
    assert models().keys() <= {*named, *(ancestor for name in named for ancestor in ancestors(name, SCHEMAS))}


def test_paths_and_parameters_stay_text(tmp_path):
    for name, value in (("it's [a]*", 1), ("it's a", 2)):
        (tmp_path / name / "n=3").mkdir(parents=True)
        pq.write_table(pa.table({"n": [value]}), tmp_path / name / "n=3" / "t.parquet")
    tables = {"t": [tmp_path / "it's [a]*" / "n=3" / "t.parquet"]}

    rows = run_sql(duckdb.connect(), "select n, $name as name from t", tables, {"name": "'; drop table t; --"})

    assert rows.to_pylist() == [{"n": 1, "name": "'; drop table t; --"}]
