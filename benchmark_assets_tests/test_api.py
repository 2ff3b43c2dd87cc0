"""Asking for rows in Python, and options that must not be ignored."""

import shutil
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

import benchmark_assets
from benchmark_assets.cli import app
from benchmark_assets.errors import UsageError


@pytest.fixture(scope="module")
def results(demo):
    return benchmark_assets.open(demo.out)


@pytest.mark.parametrize("table", ["results", "judged_calls"])
def test_a_list_gives_the_rows_of_each_value(results, table):
    every = results[table]
    chosen = results.table(table, tool=["phmmer", "hmmscan"], relative=("near", None), dedup_or_raw="raw")

    is_chosen = every.tool.isin(["phmmer", "hmmscan"]) & (every.relative.fillna("near") == "near")
    assert chosen.equals(every[is_chosen & (every.dedup_or_raw == "raw")].reset_index(drop=True))
    assert set(chosen.tool) == {"phmmer", "hmmscan"}


@pytest.mark.parametrize(
    ("table", "equals", "message"),
    [
        ("results", {"tool": "phmer"}, "did you mean 'phmmer'"),
        ("hits", {"tool": ["kmers", "phmer"]}, "did you mean 'phmmer'"),
        ("judged_calls", {"tool": "phmmer", "verdict": "right"}, "The choices are: correct, unjudged, wrong"),
        ("raw_calls", {"protein": "nobody"}, "has no protein 'nobody'"),
        ("results", {"tools": "phmmer"}, "did you mean 'tool'"),
        ("hits", {"qstart": "first"}, "holds values of type int32"),
        ("result", {}, "did you mean 'results'"),
    ],
)
def test_an_unknown_value_gets_the_choices(results, table, equals, message):
    with pytest.raises(UsageError, match=message):
        results.table(table, **equals)


def test_known_values_that_never_meet_give_no_rows(results):
    assert results.table("results", tool="kmers", setting="k6", relative="far").empty
    assert results.table("raw_calls", tool="phmmer", protein=results.table("proteins", relative="far").protein[0]).empty


def test_sql_reads_any_table_also_after_a_move(demo, results, tmp_path):
    moved = benchmark_assets.open(shutil.copytree(demo.out, tmp_path / "it's [moved]", symlinks=True))
    counts = moved.sql("select tool, count(*) as n from Hits join proteins on query = protein group by tool")

    assert counts.set_index("tool").n.to_dict() == results.hits.tool.value_counts().to_dict()
    with pytest.raises(UsageError, match=r"The tables are: .*judged_calls"):
        moved.sql("from judged, results")


def test_answers_are_shown_in_a_notebook_as_text(results):
    comparison = results.versus("mine", "phmmer", truth_set="domains", where="length < 99")

    assert "length &lt; 99" in comparison._repr_html_() and repr(comparison) == str(comparison)
    assert "<td>outcomes" in results._repr_html_().replace(" ", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explain out --tool a --stratum length=1 --stratum=plddt=0-50", "--stratum is given 2 times.*versus --where"),
        ("explain out --tool a --tool b", "--tool is given 2 times"),
        ("run study.yaml --out a --out b", "--out is given 2 times"),
    ],
)
def test_a_repeated_single_option_is_refused(arguments, message):
    with pytest.raises(UsageError, match=message):
        CliRunner().invoke(app, arguments.split(), catch_exceptions=False)


def test_an_option_that_a_metric_would_ignore_is_refused(results):
    with pytest.raises(UsageError, match="--stage does not go with fmax"):
        results.explain("hmmscan", "fmax", truth_set="domains", stage="build")


def test_the_version_is_printed():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"benchmark-assets {version('benchmark-assets')}\n"
