import json

import pytest

import benchmark_assets
from benchmark_assets.costs.stored import recomputed_costs
from benchmark_assets.errors import UsageError
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.compute import Prices
from benchmark_assets_tests.building import build
from benchmark_assets_tests.costs.studies import HOUR, SEARCH_RULE, trace, write_study

REGIONS = "contig,start,end,cluster_id\nc1,1,1000,a\n"
REPORTED = {"core_hours": 3, "gpu_hours": 1, "hardware": "a laptop"}


def with_finders(file, *tools, alone=False):
    study = json.loads(file.read_text())
    (file.parent / "regions.csv").write_text(REGIONS)
    predictions = [{"tool": tool, "path": "regions.csv"} for tool in tools]
    clusters = {"truth": {"path": "regions.csv", "format": "table"}, "predictions": predictions}
    kept = {key: study[key] for key in (("name", "compute") if alone else study)}
    file.write_text(json.dumps(kept | {"clusters": clusters}))
    return file


def test_finders_are_priced_by_their_whole_run(tmp_path):
    traces = {"t.txt": trace(("aa/1", "find (genome)", "COMPLETED", 1000, 2, HOUR))}
    rules = [{"match": "find", "tool": "traced", "stage": "search"}]
    compute = {"tasks": rules, "reported": [{"tool": "typed", **REPORTED}], "prices": {"cpu_hour": 2, "gpu_hour": 10}}
    file = with_finders(write_study(tmp_path, traces, **compute), "traced", "typed", "unknown", alone=True)
    rows = build(file, tmp_path / "out").rows("compute")
    assert [(row["track"], row["tool"], row["source"], row["core_hours"], row["cost_usd_est"]) for row in rows] == [
        ("clusters", "traced", "measured", 2, 4),
        ("clusters", "typed", "reported", 3, 16),
        ("clusters", "unknown", None, None, None),
    ]
    assert all(row["core_hours_per_1000_queries"] is None and "n_queries" not in row["note"] for row in rows)
    assert "whole run" in rows[0]["note"]
    explanation = benchmark_assets.open(tmp_path / "out").explain("typed", "cost_usd_est")
    assert "hours x price = 3 x $2 + 1 x $10 = 16" in str(explanation)


def test_a_tool_in_two_tracks_needs_its_track_named(tmp_path):
    def costs(**track):
        file = with_finders(write_study(tmp_path, {}, reported=[{"tool": "mine", **REPORTED, **track}]), "mine")
        return {row["track"]: row["core_hours"] for row in build(file, tmp_path / "out", "compute").rows("compute")}

    assert costs(track="clusters") == {"proteins": None, "clusters": 3}
    with pytest.raises(UsageError, match=r"reported\.0 .* several tracks. Add `track: proteins` or `track: clusters`"):
        costs()
    with pytest.raises(UsageError, match="The study has proteins, clusters"):
        costs(track="homology")


def test_a_search_of_a_decoy_is_no_part_of_the_cost(tmp_path):
    tasks = [(f"aa/{n}", f"search ({name})", "COMPLETED", n, n, HOUR) for n, name in ((2, "mouse"), (1, "shuffled"))]
    file = write_study(tmp_path, {"t.txt": trace(*tasks)})
    study = json.loads(file.read_text())
    study["relatives"]["shuffled"] = {"decoy_of": "mouse"}
    file.write_text(json.dumps(study))
    (row,) = build(file, tmp_path / "out", "compute").rows("compute")
    assert (row["n_relatives"], row["core_hours"], row["wasted_core_hours"]) == (1, 2, 0)


def test_searches_of_pairs_and_of_scop_are_costed_by_their_own_queries(tmp_path):
    reported = [{"tool": tool, "core_hours": 2} for tool in ("pairs", "scop")]
    file = write_study(tmp_path, {}, reported=reported)
    (tmp_path / "pairs.csv").write_text("query,target,score\nQ0,T1,1\n")
    (tmp_path / "scop.csv").write_text("query,target,score\nd0,d1,1\n")
    (tmp_path / "classes.tsv").write_text("".join(f"d{n}\ta.1.1.1\n" for n in range(4)))
    study = json.loads(file.read_text())
    study["searches"] = [{"tool": "pairs", "format": "pairs", "path": "pairs.csv"}]
    study["homology"] = {
        "classes": "classes.tsv",
        "searches": [{"tool": "scop", "format": "pairs", "path": "scop.csv"}],
    }
    file.write_text(json.dumps(study))
    rows = build(file, tmp_path / "out", "compute").rows("compute")
    assert [(row["track"], row["n_relatives"], row["core_hours_per_1000_queries"]) for row in rows] == [
        ("proteins", 1, pytest.approx(200)),
        ("homology", 0, pytest.approx(500)),
    ]


def test_other_prices_go_through_the_same_sums(tmp_path):
    build(write_study(tmp_path, {}, reported=[{"tool": "mine", **REPORTED}]), tmp_path / "out")
    (row,) = recomputed_costs(Snapshot.published(tmp_path / "out"), Prices(cpu_hour=2, gpu_hour=10)).to_pylist()
    assert row["cost_usd_est"] == pytest.approx(1600)


def test_notes_speak_of_their_own_row(tmp_path):
    tasks = [("aa/1", "search (mouse)", "COMPLETED", 1, 2, HOUR), ("aa/2", "index", "COMPLETED", 2, 2, HOUR)]
    rules = [SEARCH_RULE | {"gpus": 1}, {"match": "index", "tool": "mine", "stage": "build"}]
    file = write_study(tmp_path, {"t.txt": trace(*tasks)}, tasks=rules, reported=[{"tool": "typed", "core_hours": 1}])
    search, index, typed = build(file, tmp_path / "out", "compute").rows("compute")
    assert ["CPU alone" in row["note"] for row in (search, index, typed)] == [False, False, True]
    assert "No GPU time is recorded" in index["note"]
    assert "trace.fields" in search["memory_note"]
    assert "compute.reported has no peak_rss_bytes" in typed["memory_note"]
