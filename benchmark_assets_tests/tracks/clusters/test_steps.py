import json
import subprocess
from dataclasses import replace

import pyarrow as pa
import pytest

from benchmark_assets.demo.clusters import write_cluster_track
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import CheckError, InputError, UsageError
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.tracks.clusters.result import HEADLINES, figures
from benchmark_assets.tracks.clusters.scoring import evaluate
from benchmark_assets_tests.building import Built, build
from benchmark_assets_tests.tracks.clusters.helpers import PREDICTIONS, TRUTH, mibig_entry, scored, write

OUTPUTS = ("cluster_results", "cluster_class_recall", "cluster_sweep")


def published(built):
    return {
        name.removeprefix("public/"): json.loads((built.run.store.shards / shard.folder / name).read_text())
        for shard in built.shards("cluster_results")
        for name in shard.checksums
        if name.startswith("public/")
    }


def rows(built, asset, **labels):
    return [row for row in built.rows(asset) if labels.items() <= row.items()]


def findings(built, asset):
    return " ".join(f"{found.check}: {found.detail}" for shard in built.shards(asset) for found in shard.findings)


def outcomes(built, asset):
    return {tuple(shard.labels.values()): shard.reason or shard.status for shard in built.shards(asset)}


@pytest.fixture
def study(tmp_path):
    """Builds a study of two scopes and two tools, with some keys replaced."""
    write(tmp_path / "truth.tsv", TRUTH, "k1 A.1 0 1000 PKS/NRPS/PKS", "k2 A.1 2000 3000 PKS", "k3 B.1 0 1000 ")
    write(tmp_path / "one.tsv", PREDICTIONS, "p1 A.1 0 1000 0.9", "p2 A.1 1900 9000 0.4")
    write(tmp_path / "two.tsv", PREDICTIONS, "p1 B.1 0 1000 0.9")
    write(tmp_path / "a.txt", "A.1")
    write(tmp_path / "b.txt", "B.1")

    def built(**keys):
        clusters = {
            "truth": {"path": "truth.tsv", "format": "table"},
            "scopes": {"a": "a.txt", "b": "b.txt"},
            "predictions": [{"tool": "one", "path": "one.tsv"}, {"tool": "two", "path": "two.tsv"}],
        }
        (tmp_path / "study.yaml").write_text(json.dumps({"name": "test", "clusters": clusters | keys}))
        return build(tmp_path / "study.yaml", tmp_path / "out", *OUTPUTS)

    return built


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "study.yaml").write_text(f"name: demo\n{write_cluster_track(folder, 0)}  min_p_bgc: 0.7\n")
    return build(folder / "study.yaml", folder / "out", *OUTPUTS)


def test_the_study_the_command_and_the_table_agree(demo, tmp_path):
    folder = demo.run.graph.study.file.parent
    assert len(published(demo)) == 6
    for entry in demo.run.graph.study.clusters.predictions:
        result = published(demo)[f"clusters/first_two/{entry.tool}.benchmark.json"]
        provenance = result.pop("provenance")
        assert (provenance["tool"], provenance["scope"], provenance["pool_n_genomes"]) == (entry.tool, "first_two", 6)
        assert (demo.run.store.out / provenance["predictions"]).is_file()
        flags = ["--contigs", folder / "clusters/first_two.txt", "--aliases", folder / "clusters/aliases.tsv"]
        flags += ["--format", entry.format, *provenance["evaluate_args"].split()]
        assert result == scored(tmp_path, folder / provenance["pool"], folder / "clusters/known", *flags)
        table = rows(demo, "cluster_results", scope="first_two", tool=entry.tool)
        assert {row["metric"]: row["value"] for row in table} == figures(result)
        assert {metric for headline in HEADLINES for metric in headline.metrics} <= figures(result).keys()


def test_the_demo_is_seeded_and_raises_no_warning(demo, tmp_path):
    write_cluster_track(tmp_path, 0)
    folder = demo.run.graph.study.file.parent
    files = list(tmp_path.rglob("*.*"))
    assert files
    assert all(file.read_bytes() == (folder / file.relative_to(tmp_path)).read_bytes() for file in files)
    assert not any(findings(demo, asset) for asset in ("known_clusters", "cluster_predictions", "cluster_results"))


def test_each_point_of_the_sweep_is_the_result_at_that_threshold(demo):
    labels = {"scope": "first_two", "tool": "simulated_eager"}
    tables = [
        demo.table("known_clusters"),
        pa.Table.from_pylist(
            rows(demo, "cluster_predictions", tool=labels["tool"]), demo.table("cluster_predictions").schema
        ),
        pa.Table.from_pylist(rows(demo, "cluster_contigs", **labels)),
    ]
    sweep = rows(demo, "cluster_sweep", **labels)
    assert [point["min_p_bgc"] for point in sweep] == sorted(
        {row["p_bgc"] for row in rows(demo, "judged_predictions", **labels)}
    )
    assert sweep[0]["min_p_bgc"] < 0.7
    for point in sweep:
        result = evaluate(*tables, Criteria(min_p_bgc=point["min_p_bgc"]))
        assert result["detection"].items() <= point.items()
        assert result["reciprocal"]["recall"] == point["reciprocal_recall"]
    assert outcomes(demo, "cluster_sweep")["first_two", "simulated_wide"] == "antiSMASH gives no score"


def test_classes_outcomes_and_notes(study):
    built = study()
    by_class = [
        (row["scope"], row["cluster_class"], row["n_clusters"], row["recall"], row["reciprocal_recall"])
        for row in rows(built, "cluster_class_recall", tool="one")
    ]
    assert by_class == [("a", "NRPS", 1, 1, 1), ("a", "PKS", 2, 1, 0.5), ("b", None, 1, 0, 0)]
    (wide,) = rows(built, "judged_predictions", region_id="p2")
    assert {"file": "one.tsv", "line": 3, "best_overlap_bp": 1000, "n_matches": 1}.items() <= wide.items()
    notes = {row["metric"]: row["note"] or "" for row in rows(built, "cluster_results", scope="a", tool="one")}
    assert {metric for metric, note in notes.items() if note.startswith("lower bound")} == {
        f"{block}.{name}" for block in ("detection", "reciprocal") for name in ("matched_prediction_frac", "f1")
    }
    assert notes["detection.recall"].startswith("Wilson") and not notes["detection.n_recovered"]


def test_dropped_loci_are_counted_beside_every_recall(study, tmp_path):
    (tmp_path / "mibig.json").write_text(mibig_entry("BGC1", ("A.1", 1, 1000), ("B.1", 0, 0)))
    built = study(truth={"path": "mibig.json"}, scopes={"a": "a.txt"})
    assert "loci_have_bounds" in findings(built, "known_clusters")
    for asset in OUTPUTS:
        recalls = [row for row in built.rows(asset) if row.get("metric", ".recall").endswith(".recall")]
        assert recalls
        assert all("1 in all of MIBiG have none" in row["note"] for row in recalls)
    write(tmp_path / "lengths.tsv", "contig length", "B.1 5000")
    built = study(truth={"path": "mibig.json", "record_lengths": "lengths.tsv"})
    assert not findings(built, "known_clusters")
    assert [row["end"] for row in built.rows("known_clusters")] == [1000, 5000]


@pytest.mark.parametrize(
    ("row", "reason"),
    [("p1 B.1 9 0 1", "two.tsv, line 2: end 0"), ("p1 X 0 9 1", "two.tsv: no prediction lies in any")],
)
def test_a_refused_file_costs_only_its_tool(study, tmp_path, row, reason):
    write(tmp_path / "two.tsv", PREDICTIONS, row)
    built = study()
    for asset in OUTPUTS:
        assert [outcome[: len(reason)] for outcome in outcomes(built, asset).values()] == ["done", reason] * 2
    assert list(published(built)) == ["clusters/a/one.benchmark.json", "clusters/b/one.benchmark.json"]


def test_a_bad_reference_file_stops_the_run(study, tmp_path):
    write(tmp_path / "truth.tsv", TRUTH, "k1 A.1 0 9 x", "k1 A.1 0 9 x")
    with pytest.raises(InputError, match="the id k1 is used twice"):
        study()


def test_entries_of_one_tool_count_only_in_their_scopes(study):
    entries = [{"tool": "t", "path": "one.tsv", "scopes": "a"}, {"tool": "t", "path": "two.tsv", "scopes": "b"}]
    built = study(predictions=[*entries, {"tool": "u", "path": "one.tsv", "scopes": "a"}])
    assert [result["scope"]["n_predictions_total"] for result in published(built).values()] == [2, 2, 1]
    assert "does not list this scope" in outcomes(built, "cluster_results")["b", "u"]
    built = study(predictions=[entry | {"scopes": None} for entry in entries])
    assert "the id p1 is used twice" in outcomes(built, "cluster_results")["a", "t"]


def test_each_deepbgc_detector_can_be_a_tool(study, tmp_path):
    header = "sequence_id detector bgc_candidate_id nucl_start nucl_end x_score y_score"
    write(tmp_path / "both.tsv", header, "A.1 x p1 0 1000 0.9 0", "A.1 y p2 2000 3000 0 0.8")
    entries = [{"tool": name, "detector": name, "format": "deepbgc", "path": "both.tsv"} for name in "xy"]
    results = published(study(scopes={"a": "a.txt"}, predictions=entries))
    assert [result["recovered_cluster_ids"] for result in results.values()] == [["k1"], ["k2"]]
    with pytest.raises(UsageError, match="goes with format deepbgc"):
        study(predictions=[entries[0] | {"format": "gecco"}])


def test_a_changed_file_rescores_only_its_tool(study, tmp_path):
    before = study().shards("cluster_results")
    assert study().shards("cluster_results") == before
    write(tmp_path / "two.tsv", PREDICTIONS, "p1 B.1 0 100 0.9")
    after = study().shards("cluster_results")
    assert [old.folder == new.folder for old, new in zip(before, after, strict=True)][::2] == [True, True]
    assert before[3].folder != after[3].folder


def test_provenance_has_the_commit_and_tells_of_reuse(study, tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start"], check=True)
    provenance = published(study())["clusters/a/one.benchmark.json"]["provenance"]
    assert " ".join(provenance) == (
        "user host written_at scope label tool pool pool_n_genomes predictions predictions_reused git_commit "
        "evaluate_args"
    )
    assert provenance["git_commit"] == subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    assert (provenance["pool_n_genomes"], provenance["predictions_reused"]) == (None, False)
    later = Built(tmp_path / "study.yaml", tmp_path / "out")
    later.run = replace(later.run, run_id="later")
    later.materialize("cluster_predictions")
    later.materialize("cluster_results", force=True)
    assert published(later)["clusters/a/one.benchmark.json"]["provenance"]["predictions_reused"]


def test_odd_names_stay_inside_the_folder_and_apart(study):
    tools = ["../x", ".._x", "a/b", "a_b", "A_B", "o'brien", "é" * 200]
    built = study(scopes={"..": "a.txt"}, predictions=[{"tool": tool, "path": "one.tsv"} for tool in tools])
    results = published(built)
    assert [result["provenance"]["tool"] for result in results.values()] == tools
    assert len({name.casefold() for name in results}) == len(tools)
    assert all(name.count("/") == 2 and ".." not in name.split("/") for name in results)


def test_inferred_scopes_are_not_comparable(study):
    built = study(scopes={})
    assert list(published(built)) == ["clusters/inferred/one.benchmark.json", "clusters/inferred/two.benchmark.json"]
    assert "cluster_results_are_comparable: result, inferred / one," in findings(built, "cluster_results")
    assert all("not comparable" in row["note"] for row in built.rows("cluster_results"))


def test_a_second_version_is_reported_and_can_make_results_incomparable(study, tmp_path):
    write(tmp_path / "a.txt", "A", "B.1")
    write(tmp_path / "two.tsv", PREDICTIONS, "p1 B.1 0 1000 0.9", "p2 A.2 0 1000 0.9")
    built = study(scopes={"a": "a.txt"})
    assert "contig_names_agree: doubt(s) about names in a / two: A, A.1, A.2 differ" in findings(
        built, "cluster_contigs"
    )
    assert "scope.n_clusters_in_scope differs (3 in one, 1 in two)" in findings(built, "cluster_results")


def test_a_tool_with_no_predictions_scores_zero_with_a_warning(study, tmp_path):
    write(tmp_path / "two.tsv", PREDICTIONS)
    built = study()
    assert "predictions_form_one_pool: doubt(s) about the files of two: there is no prediction" in findings(
        built, "cluster_predictions"
    )
    assert published(built)["clusters/b/two.benchmark.json"]["missed_cluster_ids"] == ["k3"]


@pytest.mark.parametrize(
    ("asset", "change", "check"),
    [
        ("cluster_matches", {"overlap_bp": 1001}, "overlaps_fit_both_sides"),
        ("cluster_matches", {"region_id": "unknown"}, "overlaps_fit_both_sides"),
        ("cluster_matches", {"overlap_bp": 0}, "schema"),
        ("cluster_scores", {"metric": "detection.recall", "value": 1.5}, "cluster_scores_are_consistent"),
        ("cluster_scores", {"ci_low": 0.1, "ci_high": 0.2}, "cluster_scores_are_consistent"),
        ("cluster_scores", {"metric": "detection.n_recovered", "value": 3.0}, "cluster_scores_are_consistent"),
    ],
)
def test_blocking_checks_can_fail(study, monkeypatch, asset, change, check):
    def write_changed(work, table, rows, write=Work.write):
        if table.table_name() == asset:
            first, *others = rows.to_pylist()
            others = [row for row in others if row.get("metric", "") != change.get("metric")]
            rows = table.from_rows([first | change, *others])
        write(work, table, rows)

    monkeypatch.setattr(Work, "write", write_changed)
    with pytest.raises(CheckError, match=f"failed its check {check}"):
        study(scopes={"a": "a.txt"}, predictions=[{"tool": "one", "path": "one.tsv"}])
