"""Each check of the protein track fails on a table that breaks it, and then nothing is stored."""

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from benchmark_assets.engine.work import Work
from benchmark_assets.errors import CheckError
from benchmark_assets.steps import STEPS
from benchmark_assets_tests.toy import Toy


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy")).refresh("results", "coverage", "flawless_scores")


def setting(column, value, metric=None):
    def damage(table):
        values = pa.array([value] * len(table), pa.string() if isinstance(value, str) else table[column].type)
        changed = pc.if_else(pc.equal(table["metric"], metric), values, table[column]) if metric else values
        return table.set_column(table.column_names.index(column), column, changed)

    return damage


def doubled(table):
    return pa.concat_tables([table, table])


@pytest.mark.parametrize(
    ("asset", "damage", "check"),
    [
        ("hits", setting("qend", 401), "hits_fit_sequences"),
        ("hits", setting("target", 99), "hits_fit_sequences"),
        ("dedup_calls", setting("score", 1234.5), "dedup_is_subset_of_raw"),
        ("projected_calls", setting("end", 401), "projected_calls_fit_queries"),
        ("projected_calls", doubled, "schema"),
        ("judged_calls", doubled, "no_annotation_matched_twice"),
        ("scores", setting("value", 1.01, "recall_reachable"), "recall_is_at_most_one"),
        ("scores", setting("value", 99, "n_correct"), "recall_is_at_most_one"),
        ("scores", setting("value", 0.123, "fmax"), "fmax_is_peak_of_curve"),
        ("hits", setting("qstart", 0), "schema"),
        ("hits", setting("score", None), "schema"),
        ("hits", setting("score", float("nan")), "schema"),
        ("raw_calls", doubled, "schema"),
        ("raw_calls", lambda table: table.drop_columns("family"), "schema"),
        ("judged_calls", setting("verdict", "maybe"), "schema"),
        ("coverage", setting("share_without_call", 1.5), "schema"),
        ("proteome_coverage", doubled, "schema"),
        ("flawless_scores", setting("fmax", 1.5), "schema"),
        ("results", setting("ci_high", 1.5), "schema"),
    ],
)
def test_a_broken_table_fails_its_check(built, asset, damage, check, monkeypatch):
    before, write = built.shards(asset), Work.write
    folders = set(built.run.store.shards.glob("*/*"))

    def write_damaged(work, schema, rows, part=0, /, **checked_on):
        if schema.table_name() == asset and check == "schema":
            rows = damage(rows)
        elif schema.table_name() == asset:
            checked_on[asset] = damage(checked_on.get(asset, rows))
        write(work, schema, rows, part, **checked_on)

    monkeypatch.setattr(Work, "write", write_damaged)
    with pytest.raises(CheckError) as failure:
        built.materialize(asset, force=True)

    assert (failure.value.table, failure.value.check) == (asset, check)
    assert built.shards(asset) == before
    assert set(built.run.store.shards.glob("*/*")) == folders


@pytest.mark.parametrize("step", [asset for step in STEPS for asset in step.assets], ids=lambda step: step.name)
def test_every_schema_refuses_nulls(step):
    nulls = step.table.from_rows([{}])
    with pytest.raises(CheckError):
        step.table.conform(nulls)
