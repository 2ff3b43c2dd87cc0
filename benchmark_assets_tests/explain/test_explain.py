import json
import random
import shutil
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import benchmark_assets
from benchmark_assets.errors import UsageError
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets_tests.commands import command

COST_COLUMNS = [
    *("n_tasks", "n_relatives", "wall_s", "core_hours", "gpu_hours", "wasted_core_hours", "peak_rss_bytes"),
    *("core_hours_per_1000_queries", "gpu_hours_per_1000_queries", "cost_usd_est"),
]


def published(out, table):
    return pq.read_table(out / f"{table}.parquet").to_pylist()


def place(row):
    stratum = f"{row['stratum_axis']}={row['stratum_bin']}"
    return {
        "relative": row["relative"],
        "truth_set": row["truth_set"],
        "calls": row["dedup_or_raw"],
        "stratum": stratum,
    }


@cache
def lines_of(path):
    return pa.input_stream(path).read().decode().splitlines()


def require_scores_recompute(out, n_numbers):
    results, n_cited = benchmark_assets.open(out), 0
    for row in random.Random(0).sample(published(out, "results"), n_numbers):
        question = {"tool": row["tool"], "metric": row["metric"], "setting": row["setting"], **place(row)}
        answer = results.explain(**question).to_dict()
        assert answer["value"] == row["value"]
        assert answer["recomputed"] == (row["value"] and pytest.approx(row["value"], rel=1e-12)), question
        paths = {file["name"]: file["path"] for file in answer["inputs"]}
        for protein in [entry for entry in answer.get("most", ()) if entry["best_hit_line"]][:1]:
            assert protein["protein"] in lines_of(paths[protein["best_hit_file"]])[protein["best_hit_line"] - 1]
            for call in results.explain(**question, protein=protein["protein"]).to_dict()["calls"]:
                line = lines_of(paths[call["file"]])[call["line"] - 1]
                numbers = {word for word in line.split() if word.isdigit()}
                assert protein["protein"] in line and (call["target"] or "") in line
                start, end = call.get("qstart", call["start"]), call.get("qend", call["end"])
                assert str(end) in numbers and {str(start), str(start - 1)} & numbers
                n_cited += 1
    assert n_cited > n_numbers / 2


@pytest.mark.parametrize("study", ["study.yaml", "study_swissprot.yaml"])
def test_real_scores_recompute_and_cite_their_hits(real_study, study):
    require_scores_recompute(real_study(f"proteins/{study}"), 30)


def test_demo_scores_recompute_and_cite_their_hits(demo):
    require_scores_recompute(demo.out, 15)


def test_rankings_recompute(demo):
    results = benchmark_assets.open(demo.out)
    for row in random.Random(0).sample(published(demo.out, "rankings"), 10):
        for metric in ("gap_to_leader", "cross_fitted_fmax"):
            explanation = results.explain(row["tool"], metric, **place(row))
            assert explanation.matches and explanation.value == row[metric]


def test_costs_recompute_and_cite_their_trace_rows(demo):
    results = benchmark_assets.open(demo.out)
    for row in published(demo.out, "compute")[::2]:
        for metric in COST_COLUMNS:
            explanation = results.explain(row["tool"], metric, setting=row["setting"], stage=row["stage"])
            assert explanation.matches and explanation.value == row[metric]
    answer = results.explain("kmers", "core_hours", setting="k4").to_dict()
    trace = lines_of(demo.study.parent / "simulated_trace.txt")
    assert all(task["name"] in trace[task["line"] - 1] for task in answer["executions"])
    assert sum(task["cpus"] * task["realtime_s"] for task in answer["executions"]) / 3600 == pytest.approx(
        answer["value"]
    )


def test_a_reported_cost_says_that_it_was_not_measured(toy):
    toy.save(compute={"reported": [{"tool": "mine", "setting": "fast", "core_hours": 3, "n_relatives": 2}]})
    toy.refresh()
    text = str(benchmark_assets.open(toy.out).explain("mine", "core_hours_per_1000_queries"))
    assert "It was not measured" in text
    assert "= 3 / 2 / 6 x 1000 = 250" in text


def test_cluster_figures_recompute(demo, real_study):
    for out in (demo.out, real_study("clusters/study.yaml")):
        results, draw = benchmark_assets.open(out), random.Random(0)
        for row in draw.sample(published(out, "cluster_results"), 20):
            explanation = results.explain(row["tool"], row["metric"], scope=row["scope"])
            assert explanation.matches and explanation.value == row["value"]
            assert explanation.formula and "{" not in "".join(explanation.formula)
        for table, axis, column in (
            ("cluster_class_recall", "class", "cluster_class"),
            ("cluster_sweep", "min_p_bgc", "min_p_bgc"),
        ):
            for row in results.table(table).sample(5, random_state=0).to_dict("records"):
                stratum = f"{axis}={row[column]}"
                explanation = results.explain(row["tool"], "reciprocal.recall", scope=row["scope"], stratum=stratum)
                assert explanation.matches and explanation.value == row["reciprocal_recall"]


def test_a_protein_is_drawn_with_the_reason_for_each_verdict(toy):
    toy.hits(
        [("Q0", "M0", start, end, 11, 110, bits) for start, end, bits in ((11, 110, 90), (21, 120, 80), (201, 300, 70))]
    )
    toy.refresh()

    explanation = benchmark_assets.open(toy.out).explain("mine", "fmax", relative="mouse", protein="Q0")

    calls = explanation.to_dict()["calls"]
    assert [(call["verdict"], call["line"]) for call in calls] == [("correct", 1), ("wrong", 2), ("unjudged", 3)]
    assert "11-110 is taken by the call on 11-110" in calls[1]["why"]
    assert "dedup keeps PF00000 11-110, score 90, in its place" in str(explanation)
    assert ".#############...." in str(explanation)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"tool": "phmer"}, "did you mean 'phmmer'"),
        ({"metric": "fmx"}, "did you mean 'fmax'"),
        ({"relative": None}, "Say which --relative: far, middle, near"),
        ({"stratum": "length=1"}, "Those with annotations are"),
        ({"tool": "kmers", "setting": "k6", "relative": "far"}, "not run: no file for this relative"),
        ({"protein": "query0001"}, "There is no query"),
    ],
)
def test_an_unclear_question_gets_the_choices(demo, question, message):
    with pytest.raises(UsageError, match=message):
        benchmark_assets.open(demo.out).explain(
            **{"tool": "phmmer", "metric": "fmax", "relative": "near", "truth_set": "domains"} | question
        )


def test_the_command_prints_json_and_notices_an_edited_number(demo, tmp_path):
    question = ["--tool", "hmmscan", "--truth-set", "domains", "--metric", "fmax"]
    answer = json.loads(command("explain", demo.out, *question, "--json").stdout)
    assert answer["value"] == answer["recomputed"] > 0
    assert all(sha256_of(file["path"]) == file["sha256"] for file in answer["inputs"])
    assert all(asset["run_id"] for asset in answer["assets"])

    out = Path(shutil.copytree(demo.out, tmp_path / "results", symlinks=True))
    table = pq.read_table(out / "results.parquet")
    pq.write_table(
        table.drop_columns("value").append_column("value", pa.repeat(0.5, len(table))), out / "results.parquet"
    )
    assert "DOES NOT MATCH" in command("explain", out, *question, status=1).stdout
