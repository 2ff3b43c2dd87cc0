import pytest
import sqlglot

from benchmark_assets.engine import lineage
from benchmark_assets.engine.lineage import column_lineage
from benchmark_assets.engine.table import Table, column
from benchmark_assets.steps import STEPS

ASSETS = [asset for step in STEPS for asset in step.assets]
SCHEMAS = {asset.name: asset.table for asset in ASSETS}


class Given(Table):
    tool: str = column("A label.")
    a: int = column("One.")
    b: int = column("Another.")


class Made(Table):
    tool: str = column("A label.")
    x: int = column("One.")
    y: int = column("Another.")


@pytest.mark.parametrize(
    ("query", "x", "y"),
    [
        ("select a + b as x, 1 as y from given", "ab", ""),
        ("select a as x, a as y from given union all select a, b from given", "a", "ab"),
        ("select arg_max(a, b) as x, (select max(b) from given) as y from given", "a", "b"),
        (
            "with best as (select min(struct_pack(p := -a, q := b)) as hit from given), kept as (select hit from best) "
            "select struct_extract(hit, 'p') as x, struct_extract(hit, 'q') as y from kept",
            "a",
            "b",
        ),
    ],
)
def test_each_column_has_its_own_sources(monkeypatch, query, x, y):
    monkeypatch.setattr(lineage, "parsed", lambda model: sqlglot.parse_one(query, dialect="duckdb"))
    monkeypatch.setattr(lineage, "ancestors", lambda model, schemas: ["given"])
    assert column_lineage("made", {"given": Given, "made": Made}) == {
        "tool": [("given", "tool")],
        "x": [("given", name) for name in x],
        "y": [("given", name) for name in y],
    }


@pytest.mark.parametrize("name", [asset.name for asset in ASSETS if asset.name in asset.models])
def test_lineage_names_real_columns_and_leaves_out_no_label(name):
    found = column_lineage(name, SCHEMAS)
    assert list(found) == list(SCHEMAS[name].columns())
    assert [(t, c) for sources in found.values() for t, c in sources if c not in SCHEMAS[t].columns()] == []
    assert all(found[label] for label in found.keys() & {"tool", "setting", "relative", "truth_set", "scope"})
