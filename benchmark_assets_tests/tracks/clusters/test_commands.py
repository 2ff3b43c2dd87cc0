import json
import subprocess
import sys

import pyarrow.csv
import pyarrow.parquet
import pytest

from benchmark_assets.errors import BenchmarkError, InputError, UsageError
from benchmark_assets_tests.tracks.clusters.helpers import (
    PREDICTIONS,
    TRUTH,
    command,
    mibig_entry,
    scored,
    write,
    write_tar,
)


@pytest.fixture
def truth(tmp_path):
    return write(tmp_path / "truth.tsv", TRUTH, "k1 A.1 0 1000 PKS", "k2 B.1 0 1000 NRPS")


@pytest.fixture
def calls(tmp_path):
    return write(tmp_path / "calls.tsv", PREDICTIONS, "p1 A.1 0 800 0.7", "p2 A.1 5000 6000 0.9")


@pytest.fixture
def scope(tmp_path):
    return write(tmp_path / "contigs.fai", "#a-comment", "A.1 9000 6", "B.1 9000 9012")


def test_a_process_writes_the_result_without_dagster_or_pandera(tmp_path, truth, calls, scope):
    output = tmp_path / "new folder" / "résultat.json"
    flags = ["--predictions", calls, "--ground-truth", truth, "--contigs", scope, "--output", output]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "benchmark_assets", "clusters", *flags],
        capture_output=True,
        text=True,
        check=True,
    )
    assert " dagster\n" not in done.stderr
    assert " pandera\n" not in done.stderr
    assert "Matched prediction fraction (lower bound)" in done.stdout
    assert output.read_text().startswith('{\n  "scope": {\n    "source": "explicit",\n    "n_contigs": 2,')
    assert output.read_text().endswith('"ids_truncated": false\n}\n')
    assert json.loads(output.read_text())["detection"]["recall"] == 0.5


def test_a_score_written_as_the_threshold_passes(tmp_path, truth, calls):
    assert scored(tmp_path, calls, truth, "--min-p-bgc", "0.7")["matched_prediction_ids"] == ["p1"]


def test_several_files_globs_and_parquet_give_one_result(tmp_path, truth, calls):
    expected = scored(tmp_path, calls, truth)
    first = write(tmp_path / "parts/1.tsv", PREDICTIONS, "p2 A.1 5000 6000 0.9")
    second = write(tmp_path / "parts/2.tsv", PREDICTIONS, "p1 A.1 0 800 0.7")
    table = pyarrow.csv.read_csv(calls, parse_options=pyarrow.csv.ParseOptions(delimiter="\t"))
    pyarrow.parquet.write_table(table, tmp_path / "calls.parquet")
    assert scored(tmp_path, tmp_path / "parts/*.tsv", truth) == expected
    assert scored(tmp_path, first, truth, second) == expected
    assert scored(tmp_path, first, truth, "--predictions", second) == expected
    assert scored(tmp_path, tmp_path / "calls.parquet", truth) == expected


def test_a_spreadsheets_csv_gives_the_clean_result(tmp_path, truth, calls):
    saved = tmp_path / "saved.csv"
    saved.write_bytes(
        b"\xef\xbb\xbfMy calls;;;;\r\nContig;Region ID;Start;End;P_BGC\r\n;;;;\r\nA.1;p1;0.0;800;0,7\r\n"
        b"A.1;p2;5000;6000;0,9\r\n"
    )
    assert scored(tmp_path, saved, truth) == scored(tmp_path, calls, truth)


def test_no_predictions_need_an_explicit_scope(tmp_path, truth, scope):
    empty = write(tmp_path / "none.tsv", PREDICTIONS)
    assert scored(tmp_path, empty, truth, "--contigs", scope)["missed_cluster_ids"] == ["k1", "k2"]
    with pytest.raises(InputError, match="no prediction to infer a scope from"):
        scored(tmp_path, empty, truth)


@pytest.mark.parametrize(
    ("predicted", "aliases", "listed", "is_found"),
    [
        ("NZ_A.1", [], "A.1", True),
        ("A", [], "NZ_A.1", True),
        ("A.1", [], "A", True),
        ("NC_1.3", ["NC_1.3 A.1"], "NC_1.3", True),
        ("NC_1", ["NC_1.3 NZ_A"], "A.1", True),
        ("1", ["1 A.1"], "A.1", True),
        ("A.2", [], "A.1", False),
        ("a.1", [], "A.1", False),
        ("NC_1.2", ["NC_1.3 A.1"], "A.1", False),
    ],
)
def test_names_of_one_contig(tmp_path, truth, predicted, aliases, listed, is_found):
    calls = write(tmp_path / "p.tsv", PREDICTIONS, f"p1 {predicted} 0 1000 1", "p2 B.1 0 1 1")
    flags = ["--aliases", write(tmp_path / "a.tsv", "alias canonical", *aliases)]
    result = scored(tmp_path, calls, truth, *flags, "--contigs", write(tmp_path / "c.txt", listed, "B.1"))
    assert (result["scope"]["n_contigs"], result["detection"]["n_clusters"]) == (2, 2)
    assert result["recovered_cluster_ids"] == ["k1"] * is_found


def test_a_name_without_version_is_neither_of_two_versions(tmp_path, truth, caplog):
    calls = write(tmp_path / "p.tsv", PREDICTIONS, "p1 A 0 1000 1", "p2 A.2 0 1000 1", "p3 B.1 0 1000 1")
    assert scored(tmp_path, calls, truth)["matched_prediction_ids"] == ["p3"]
    assert "A, A.1, A.2 differ only in version" in caplog.text


def test_refseq_names_need_an_alias_with_mibig(tmp_path, caplog):
    entries = {
        "1.json": mibig_entry("BGC1", ("NC_1.1", 1, 1000)),
        "2.json": mibig_entry("BGC2", ("A.1", 2001, 3000)),
        "3.json": mibig_entry("BGC3", ("Z.1", 0, 0)),
    }
    mibig = write_tar(tmp_path / "mibig.tar.gz", entries)
    calls = write(tmp_path / "p.tsv", PREDICTIONS, "p1 NC_1.1 0 3000 1")
    with pytest.raises(InputError, match=r"RefSeq contigs with no alias \(NC_1.1\)"):
        scored(tmp_path, calls, mibig)
    for canonical, recovered in (("NC_1.1", ["BGC1"]), ("A.1", ["BGC1", "BGC2"])):
        aliases = write(tmp_path / "a.tsv", "alias canonical", f"NC_1.1 {canonical}")
        assert scored(tmp_path, calls, mibig, "--aliases", aliases)["recovered_cluster_ids"] == recovered
    assert "1 in all of MIBiG have none" in caplog.text
    calls = write(tmp_path / "p.tsv", PREDICTIONS, "p1 chr1 0 3000 1")
    with pytest.raises(InputError, match=r"RefSeq contigs with no alias \(NC_1.1\)"):
        scored(tmp_path, calls, mibig, "--aliases", write(tmp_path / "a.tsv", "alias canonical", "chr1 NC_1.1"))
    calls = write(tmp_path / "p.tsv", PREDICTIONS, "p1 NC_2.1 0 3000 1", "p2 A.1 0 9 1")
    scored(tmp_path, calls, mibig, "--contigs", write(tmp_path / "c.txt", "A.1"))
    assert "predictions on NC_2.1 have no alias" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["p1 A.1 0 9 1", "p1 B.1 0 9 1"], "line 3: the id p1 is used twice, also in .*line 2"),
        (["p1 A.1 0 9"], "line 2: the row has 4 fields"),
        (["p1 A.1 0 9 NaN"], "line 2: p_bgc has no value"),
        (["p1 A.1 0 9 inf"], "line 2: the score is inf"),
        (["p1 A.1 9 9 1"], "line 2: end 9 is not after start 9"),
        (["p1 A.1 -1 9 1"], "line 2: start is -1"),
        (["p1 A.1 0 99999999999 1"], "line 2: end 99999999999 is past"),
        (["p1 X 0 9 1"], "no prediction lies in any scope: they are on X, and .* has A.1, B.1.*aliases"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, truth, scope, rows, message):
    output = write(tmp_path / "benchmark.json", "earlier")
    with pytest.raises(InputError, match=message):
        scored(tmp_path, write(tmp_path / "p.tsv", PREDICTIONS, *rows), truth, "--contigs", scope)
    assert output.read_text() == "earlier\n"


@pytest.mark.parametrize("line", ["Contig", "My contigs", "B.1,9000", "B.1 a plasmid", ">B.1"])
def test_a_line_of_the_scope_that_is_no_name_is_refused(tmp_path, truth, calls, line):
    (tmp_path / "c.txt").write_text(f"{line}\nA.1\n")
    with pytest.raises(InputError, match=f"'{line}' looks like a title"):
        scored(tmp_path, calls, truth, "--contigs", tmp_path / "c.txt")


def test_an_empty_file_among_others_is_reported(tmp_path, truth, calls, caplog):
    assert scored(tmp_path, calls, truth, write(tmp_path / "crashed.tsv"))["scope"]["n_predictions_total"] == 2
    assert "crashed.tsv, so check that the tool finished" in caplog.text


def test_a_scope_needs_contigs_and_clusters(tmp_path, truth):
    calls = write(tmp_path / "p.tsv", PREDICTIONS, "p1 A.2 0 9 1")
    with pytest.raises(InputError, match=r"no known cluster is in scope.*A\.1, A\.2 differ only in version"):
        scored(tmp_path, calls, truth)
    with pytest.raises(InputError, match="names no contig"):
        scored(tmp_path, calls, truth, "--contigs", write(tmp_path / "c.txt", "#"))


@pytest.mark.parametrize(
    "flags",
    [
        ["--min-cluster-frac", "0"],
        ["--min-prediction-frac", "1.5"],
        ["--reciprocal-frac", "0"],
        ["--min-p-bgc", "nan"],
        ["--max-listed-ids", "-1"],
        ["--status", "retired"],
        ["--detector", "x"],
        ["--predictions", "absent.tsv"],
        ["--predictions", "."],
    ],
)
def test_wrong_usage_names_the_flag(tmp_path, truth, calls, flags):
    with pytest.raises(UsageError, match=flags[0]):
        scored(tmp_path, calls, truth, *flags)


def test_an_input_is_never_the_output(tmp_path, truth, calls):
    with pytest.raises(UsageError, match="is one of the inputs"):
        command("clusters", "--predictions", calls, "--ground-truth", truth, "--output", truth)


@pytest.fixture
def result(tmp_path, truth, calls, scope):
    return scored(tmp_path, calls, truth, "--contigs", scope)


def saved(file, result):
    file.write_text(json.dumps(result))
    return file


def test_compare_shows_the_six_fields(tmp_path, result):
    other = result | {"detection": result["detection"] | {"recall": 1.0}, "provenance": {"scope": "pool"}}
    shown = command("compare", saved(tmp_path / "a.benchmark.json", result), saved(tmp_path / "b.json", other))
    assert [" ".join(line.split()) for line in shown.splitlines() if "--" not in line][:7] == [
        "a b",
        "Detection recall 0.500 1.000",
        "Reciprocal recall 0.500 0.500",
        "Matched prediction fraction (lower bound) 0.500 0.500",
        "Nucleotide precision 0.444 0.444",
        "Median prediction coverage 1.000 1.000",
        "Splits / merges 0 / 0 0 / 0",
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("scope.source", "inferred"),
        ("scope.n_clusters_in_scope", 3),
        ("scope.min_p_bgc", 0.5),
        ("criterion.min_cluster_frac", 0.6),
        ("criterion.min_prediction_frac", 0.6),
        ("reciprocal_frac", 0.6),
        ("provenance.scope", "other"),
    ],
)
def test_compare_names_the_field_that_differs(tmp_path, result, field, value):
    result["provenance"] = {"scope": "pool"}
    first = saved(tmp_path / "a.json", result)
    block, _, key = field.rpartition(".")
    (result[block] if block else result)[key] = value
    with pytest.raises(BenchmarkError, match=f"not comparable: {field} ") as refusal:
        command("compare", first, saved(tmp_path / "b.json", result))
    assert refusal.value.exit_status == 1


@pytest.mark.parametrize("text", ["", "[]", '{"scope": {"source": "explicit"}}', "[" * 100_000])
def test_compare_refuses_other_files(tmp_path, text):
    with pytest.raises(InputError, match="Give a file that"):
        command("compare", write(tmp_path / "a.json", text))
