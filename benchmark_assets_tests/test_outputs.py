"""The published files and the Python API, on the demo."""

import json

import duckdb
import pandas as pd
import pytest

import benchmark_assets
from benchmark_assets.errors import UsageError
from benchmark_assets.steps import STEPS


def test_the_demo_shows_every_asset_and_says_that_it_is_simulated(demo):
    # Its identities are computed, which leaves no files to list.
    assert {step.name for step in STEPS} - {*benchmark_assets.open(demo.out).tables} == {"identity_files"}
    assert "simulated" in demo.printed.splitlines()[0]
    assert "Fmax" in demo.printed and "Detection recall" in demo.printed
    (warning,) = (line for line in demo.printed.splitlines() if "Warning" in line)
    assert "kmers / k6 / middle" in warning  # It is there to show what an outlier looks like.


def test_results_have_the_public_columns(demo):
    assert " ".join(pd.read_parquet(demo.out / "results.parquet").columns) == (
        "experiment tool setting relative mya truth_set dedup_or_raw stratum_axis stratum_bin metric value ci_low "
        "ci_high note"
    )


def test_the_catalog_has_every_table_with_comments(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assets = json.loads((demo.out / "provenance.json").read_text())["assets"]
    with duckdb.connect(demo.out / "benchmark.duckdb", read_only=True) as db:
        for asset in assets:
            if asset["name"] not in ("catalog", "report"):
                assert db.sql(f"select count(*) from {asset['name']}").fetchall() == [(asset["rows"],)]
        assert db.sql("from duckdb_columns() where not internal and comment is null").fetchall() == []


def test_the_api_gives_frames(demo):
    results = benchmark_assets.open(str(demo.out))
    pd.testing.assert_frame_equal(results.results, pd.read_parquet(demo.out / "results.parquet"))
    hits = results["hits"]
    chosen = results.table("hits", tool="kmers", relative="near", query="query003")
    assert len(chosen) == len(hits.query("tool == 'kmers' and relative == 'near' and query == 'query003'")) > 0
    assert set(results.table("hits", relative=None).tool) == {"hmmscan"}
    with pytest.raises(UsageError, match="did you mean 'hits'"):
        results.table("hit")
    with pytest.raises(UsageError, match="did you mean 'tool'"):
        results.table("hits", tools="kmers")
