import duckdb
import pyarrow as pa
import pytest

from benchmark_assets.engine.sql import run_model
from benchmark_assets.errors import CheckError, UsageError
from benchmark_assets_tests.building import build
from benchmark_assets_tests.costs.studies import FIELDS, HOUR, SEARCH_RULE, report, trace, write_study

ONE_HOUR = ("aa/1", "search (mouse)", "COMPLETED", 1000, 2, HOUR)


@pytest.fixture
def costs(tmp_path):
    return lambda traces, **study: build(write_study(tmp_path, traces, **study), tmp_path / "out", "compute")


def has(row, **wanted):
    assert {name: row[name] for name in wanted} == pytest.approx(wanted)


def test_worked_example(costs):
    relatives = [f"r{letter}" for letter in "abcdefghijklmno"]
    times = [187_000] * 14 + [188_000]
    rows = [(f"aa/{n}", f"search ({n})", "COMPLETED", 1, 8, ms) for n, ms in zip(relatives, times, strict=True)]
    built = costs({"t.txt": trace(*rows)}, relatives=relatives, n_queries=998, hardware="a cluster")
    (row,) = built.rows("compute")
    assert round(row["core_hours"], 4) == 6.2356
    assert round(row["core_hours_per_1000_queries"], 4) == 0.4165
    assert round(row["cost_usd_est"], 5) == 0.01859
    has(row, setting="default", n_tasks=15, n_relatives=15, wall_s=2806, wasted_core_hours=0, gpu_hours=None)
    has(row, source="measured", hardware="a cluster")
    assert "CPU alone" in row["note"]
    stored = {name: built.table(name) for name in ("executions", "cost_bases")}
    assert run_model(duckdb.connect(), "compute", stored).to_pylist() == [row]


def test_builds_gpus_waste_and_memory(costs):
    rows = [
        ("aa/1", "search (mouse)", "FAILED", 1, 4, HOUR, "9 GB", "-"),
        ("aa/2", "search (mouse)", "ABORTED", 2, 4, "-", "-", "-"),
        ("aa/3", "search (mouse)", "COMPLETED", 3, 2, HOUR, "1 GB", "-"),
        ("aa/4", "search (mouse)", "COMPLETED", 4, 2, HOUR, "2 GB", 4),
        ("aa/5", "index", "CACHED", 5, 1, HOUR, 0, "-"),
        ("aa/6", "plot (1)", "COMPLETED", 6, 3, HOUR, 0, "-"),
    ]
    rules = [SEARCH_RULE | {"gpus": 1}, {"match": "index|search", "tool": "mine", "stage": "build"}]
    traces = {"t.txt": trace(*rows, fields=f"{FIELDS} peak_rss accelerator")}
    built = costs(traces, tasks=rules, prices={"cpu_hour": 1, "gpu_hour": 10})
    search, database = built.rows("compute")
    has(search, n_tasks=2, core_hours=4, gpu_hours=5, wasted_core_hours=4, peak_rss_bytes=2 << 30)
    has(search, core_hours_per_1000_queries=400, gpu_hours_per_1000_queries=500, cost_usd_est=5400)
    assert "recorded no time: 1" in search["note"]
    has(database, stage="build", setting=None, core_hours=1, peak_rss_bytes=None, cost_usd_est=None)
    (finding,) = built.shards("executions")[0].findings
    assert (finding.check, finding.count) == ("tasks_have_rules", 1)
    assert "plot (3 core-hours)" in finding.detail


@pytest.mark.parametrize(
    ("second", "wall_s", "hint"),
    [(("COMPLETED", 2, "-", HOUR), 7200, "lack cpus"), (("CACHED", 2, 1, "-"), None, "lack a time")],
)
def test_one_unknown_task_makes_the_total_unknown(costs, second, wall_s, hint):
    (row,) = costs({"t.txt": trace(ONE_HOUR, ("aa/2", "search (mouse)", *second))}).rows("compute")
    has(row, n_tasks=2, wall_s=wall_s, core_hours=None, core_hours_per_1000_queries=None, cost_usd_est=None)
    assert f"1 of 2 tasks {hint}" in row["note"]


def test_a_report_supplies_cpus_and_nothing_that_the_trace_has(costs):
    default = trace(
        ("aa/1", "search (mouse)", "COMPLETED", "2024-01-01 10:00:00.123", "1h"),
        fields="hash name status submit realtime",
    )
    page = report(("aa/1", "search (mouse)", "COMPLETED", 1704099600123, 8, HOUR + 400))
    built = costs({"t.txt": default, "a.html": page})
    has(built.rows("compute")[0], n_tasks=1, core_hours=8)
    has(built.rows("executions")[0], file="t.txt", line=2, other_records="a.html, line 4", rule=0)


def test_a_search_without_tasks_has_an_unknown_cost(costs):
    built = costs({})
    (row,) = built.rows("compute")
    has(row, tool="mine", core_hours=None, wasted_core_hours=None, n_relatives=None, source=None)
    assert "No task" in row["note"]
    assert "executions" not in built.run.graph.steps


def test_only_wasted_tasks(costs):
    (row,) = costs({"t.txt": trace(("aa/1", "search (mouse)", "FAILED", 1, 2, HOUR))}).rows("compute")
    has(row, n_tasks=0, core_hours=None, wasted_core_hours=2)


def test_a_refused_trace_costs_only_itself(costs):
    built = costs({"good.txt": trace(ONE_HOUR), "bad.txt": trace(ONE_HOUR, ONE_HOUR[:3])})
    assert "bad.txt, line 3" in {shard.status: shard.reason for shard in built.shards("tasks")}["refused"]
    (row,) = built.rows("compute")
    assert row["core_hours"] == 2
    assert "refused: bad.txt" in row["note"]


@pytest.mark.parametrize(("n_queries", "per_1000"), [(None, None), (4000, 0.5)])
def test_foreign_queries_need_n_queries(costs, n_queries, per_1000):
    rules = [SEARCH_RULE | {"n_queries": n_queries}]
    (row,) = costs({"t.txt": trace(ONE_HOUR)}, hit_queries=["Q0", "other"], tasks=rules).rows("compute")
    has(row, core_hours=2, core_hours_per_1000_queries=per_1000)
    assert ("n_queries" in row["note"]) == (n_queries is None)


@pytest.mark.parametrize(
    ("relatives", "match", "per_1000", "hint"),
    [
        (["mouse"], "search", 200, ""),
        (["mouse", "yeast"], "search", None, "relatives are unknown"),
        (["mouse", "yeast"], SEARCH_RULE["match"], 200, "1 of its 2 relatives"),
    ],
)
def test_relatives_are_never_guessed(costs, relatives, match, per_1000, hint):
    built = costs({"t.txt": trace(ONE_HOUR)}, relatives=relatives, tasks=[SEARCH_RULE | {"match": match}])
    (row,) = built.rows("compute")
    has(row, core_hours=2, core_hours_per_1000_queries=per_1000)
    assert hint in row["note"]


def test_reported_figures_stand_in_for_measured_ones(costs):
    reported = [
        {"tool": "mine", "core_hours": 99},
        {"tool": "theirs", "core_hours": 3, "gpu_hours": 1, "n_relatives": 2, "n_queries": 500, "hardware": "laptop"},
    ]
    mine, theirs = costs({"t.txt": trace(ONE_HOUR)}, reported=reported).rows("compute")
    has(mine, source="measured", core_hours=2)
    assert "reported is not used" in mine["note"]
    has(theirs, source="reported", hardware="laptop", core_hours_per_1000_queries=3, cost_usd_est=3 * 0.044625 + 1.006)
    has(costs({}, reported=reported).rows("compute")[0], source="reported", core_hours_per_1000_queries=9900)


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        ({"reported": [{"tool": "a"}, {"tool": "a", "setting": "default"}]}, "compute.reported.1"),
        ({"tasks": [{"match": r"\((?P<stage>\w+)", "tool": "a"}]}, "the stage 'mouse'"),
    ],
)
def test_contradictory_studies(costs, compute, message):
    with pytest.raises(UsageError, match=message):
        costs({"t.txt": trace(ONE_HOUR)}, **compute)


def test_doubtful_repeats_are_reported(costs):
    bare = trace(("search (mouse)", "COMPLETED", 2, HOUR), fields="name status cpus realtime")
    built = costs({"a.txt": bare, "b.txt": bare})
    assert built.rows("compute")[0]["core_hours"] == 2
    assert [finding.check for finding in built.shards("executions")[0].findings] == ["repeats_are_certain"]


@pytest.mark.parametrize(
    ("asset", "check", "change"),
    [
        ("executions", "executions_hold_all_tasks", {"n_records": 2}),
        ("compute", "costs_match_executions", {"core_hours": 1.0}),
        ("compute", "costs_match_executions", {"core_hours": None}),
        ("compute", "costs_match_executions", {"tool": "another"}),
    ],
)
def test_blocking_checks_can_fail(costs, asset, check, change):
    built = costs({"t.txt": trace(ONE_HOUR)})
    wrong = pa.Table.from_pylist([row | change for row in built.rows(asset)], built.table(asset).schema)
    with pytest.raises(CheckError, match=check):
        built.rebuild_with(asset, lambda work: work.write(built.run.graph.schemas[asset], wrong))
