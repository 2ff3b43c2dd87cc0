from dataclasses import replace

import pytest
import sqlglot

from benchmark_assets.engine import lineage
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.lineage import column_lineage, model_lineage
from benchmark_assets.engine.table import Table, column
from benchmark_assets.steps import STEPS
from benchmark_assets.study.file import load_study


class Given(Table):
    a: int = column("One.")
    b: int = column("Another.")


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
    assert model_lineage("made", {"given": Given}) == {
        "x": {("given", name) for name in x},
        "y": {("given", name) for name in y},
    }


def test_lineage_names_real_columns_and_leaves_out_no_label(toy):
    graph = Graph(load_study(toy.file), [replace(step, is_needed=lambda study: True) for step in STEPS])
    lineages = {name: column_lineage(graph, asset) for name, asset in graph.assets.items()}
    for name, found in lineages.items():
        declared = [source.split(".") for sources in graph.assets[name].lineage.values() for source in sources]
        for table, source in [*declared, *(pair for sources in found.values() for pair in sources)]:
            assert table in graph.dependencies(name) and source in graph.schemas[table].columns()
        assert graph.assets[name].lineage.keys() <= found.keys()
    for name in ("raw_calls", "dedup_calls", "judged_calls", "results"):
        assert all(lineages[name][label] for label in ("tool", "setting", "relative", "truth_set"))
    assert lineages["raw_calls"]["line"] == [("hits", "line")]
