"""Each check of the protein track fails on a table that breaks it, and then nothing is stored."""

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from benchmark_assets.errors import CheckError
from benchmark_assets.steps import STEPS
from benchmark_assets_tests.toy import Toy


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy")).refresh("results")


def setting(column, value, metric=None):
    def damage(table):
        values = pa.array([value] * len(table), table[column].type)
        changed = pc.if_else(pc.equal(table["metric"], metric), values, table[column]) if metric else values
        return table.set_column(table.column_names.index(column), column, changed)

    return damage


def doubled(table):
    return pa.concat_tables([table, table])


@pytest.mark.parametrize(
    ("asset", "damage", "check"),
    [
        ("hits", setting("qend", 401), "hits_fit_sequences"),
        ("hits", setting("target", "M99"), "hits_fit_sequences"),
        ("dedup_calls", setting("score", 1234.5), "dedup_is_subset_of_raw"),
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
        ("results", setting("ci_high", 1.5), "schema"),
    ],
)
def test_a_broken_table_fails_its_check(built, asset, damage, check):
    before = built.shards(asset)

    def broken(work):
        (shard,) = (shard for shard in before if shard.labels == work.labels)
        return damage(built.run.store.read([shard], built.run.graph.schemas[asset].arrow_schema()))

    with pytest.raises(CheckError) as failure:
        built.rebuild_with(asset, broken)

    assert (failure.value.table, failure.value.check) == (asset, check)
    assert built.shards(asset) == before
    assert len(list((built.run.store.shards / asset).iterdir())) == len(before)


@pytest.mark.parametrize("step", [asset for step in STEPS for asset in step.assets], ids=lambda step: step.name)
def test_every_schema_refuses_nulls(step):
    nulls = step.table.from_rows([{}])
    with pytest.raises(CheckError):
        step.table.conform(nulls)
