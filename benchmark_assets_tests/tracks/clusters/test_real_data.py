"""Real MIBiG releases and real tools' output, against the tables and results of sharp's evaluator."""

import csv
import json

import pytest

from benchmark_assets.errors import InputError
from benchmark_assets.formats.clusters.tables import read_aliases
from benchmark_assets.tracks.clusters.loading import load_predictions, load_truth
from benchmark_assets_tests.building import build
from benchmark_assets_tests.tracks.clusters.helpers import scored, write
from benchmark_assets_tests.tracks.clusters.test_steps import published

ALL_STATUSES = ["active", "pending", "retired"]
BLOCKS = ("detection", "reciprocal", "nucleotide", "boundary")


@pytest.fixture
def data(shared):
    return shared / "clusters"


def expected_rows(data, name):
    with (data / "expected/tables" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def blocks(result):
    return {block: result[block] for block in BLOCKS}


def expected_blocks(data, name):
    return blocks(json.loads((data / f"expected/{name}.benchmark.json").read_text()))


def predictions(data, pattern, format):
    table = load_predictions({str(file): file for file in sorted(data.glob(pattern))}, format).predictions
    return table.drop_columns(["file", "line"]).sort_by("region_id").to_pylist()


def test_every_case_gives_the_same_text(data, tmp_path):
    cases = json.loads((data / "expected/cases.json").read_text())
    assert len(cases) == 44
    for case in cases:
        flags = case["args"] + (["--contigs", data / case["contigs"]] if case["contigs"] else [])
        arguments = tmp_path / case["name"], data / case["predictions"], data / case["ground_truth"], *flags
        if case["exit_status"]:
            with pytest.raises(InputError, match="no known cluster is in scope"):
                scored(*arguments)
            assert not (tmp_path / case["name"]).exists()
        else:
            scored(*arguments)
            written = (tmp_path / case["name"] / "benchmark.json").read_text()
            assert written == (data / case["result"]).read_text(), case["name"]


@pytest.mark.parametrize(
    ("pattern", "format", "table"),
    [
        ("runs/deposits10/antismash5/*.json.gz", "antismash", "deposits10_antismash5"),
        ("runs/deposits10/antismash5/*.gbk.gz", "antismash", "deposits10_antismash5"),
        ("runs/deposits10/antismash5/*", "antismash", "deposits10_antismash5"),
        ("runs/deposits10/antismash6/*", "antismash", "deposits10_antismash6"),
        ("runs/deposits40/antismash7/*", "antismash", "deposits40_antismash7"),
        ("runs/deposits40/antismash8/*.json.gz", "antismash", "deposits40_antismash8"),
        ("runs/deposits40/antismash8/regions.tar.gz", "antismash", "deposits40_antismash8"),
        ("runs/deposits40/gecco/*", "gecco", "deposits40_gecco"),
        ("runs/mxanthus/deepbgc/*", "deepbgc", "mxanthus_deepbgc"),
        ("runs/sco_cp042324/gecco/*", "gecco", "sco_cp042324_gecco"),
        ("runs/sco_first_mb/antismash/*", "antismash", "fixed_sco_first_mb_antismash"),
        ("runs/sco_first_mb/deepbgc/*.tsv", "deepbgc", "fixed_sco_first_mb_deepbgc"),
        ("runs/sco_first_mb/gecco/*", "gecco", "fixed_sco_first_mb_gecco"),
        ("runs/scoelicolor/deepbgc/*", "deepbgc", "scoelicolor_deepbgc"),
        ("runs/scoelicolor/gecco/*", "gecco", "fixed_scoelicolor_gecco"),
        ("runs/scp1/antismash/*", "antismash", "scp1_antismash"),
        ("runs/scp1/deepbgc/*", "deepbgc", "scp1_deepbgc"),
        ("runs/scp1/gecco/*", "gecco", "scp1_gecco"),
        ("runs/vcholerae/antismash8/*", "antismash", "vcholerae_antismash8"),
        ("formats/antismash6_fuzzy/*.json.gz", "antismash", "fixed_formats_antismash6_fuzzy"),
        ("formats/antismash6_shortened_ids/*", "antismash", "formats_antismash6"),
        ("formats/antismash7/*.json.gz", "antismash", "formats_antismash7"),
        ("formats/assembly_10/antismash/*.json.gz", "antismash", "formats_assembly_10_antismash"),
        ("formats/assembly_10/antismash/*.gbk.gz", "antismash", "formats_assembly_10_antismash"),
    ],
)
def test_native_files_give_the_expected_rows(data, pattern, format, table):
    expected = sorted(expected_rows(data, f"{table}.predictions.tsv"), key=lambda row: row["region_id"])
    assert predictions(data, pattern, format) == [
        {
            **row,
            # These tables were written after aliases, and with 32-bit scores.
            "contig": "NC_003888.3" if "first_mb" in table else row["contig"],
            "p_bgc": pytest.approx(float(row["p_bgc"]), abs=1e-7),
            "start": int(row["start"]),
            "end": int(row["end"]),
            "predicted_class": row["predicted_class"] or None,
            "record_length": None,
        }
        for row in expected
    ]


def test_odd_files(data):
    assert len(predictions(data, "runs/scoelicolor/gecco/*", "gecco")) == 20
    for pattern in ("formats/gecco_0.9.5/*", "formats/gecco_0.11/*"):
        assert [(row["start"], row["end"]) for row in predictions(data, pattern, "gecco")] == [(346, 32979)]
    assert predictions(data, "formats/numeric_contig_names/*", "gecco")[0]["contig"] == "1"
    (fuzzy,) = predictions(data, "formats/antismash6_fuzzy/*", "antismash")
    assert (fuzzy["contig"], fuzzy["start"], fuzzy["end"]) == ("NZ_BMUJ01000023.1", 0, 70792)
    (old,) = predictions(data, "formats/antismash5/*", "antismash")
    assert (old["region_id"], old["start"], old["end"]) == ("NC_009380.1.region017", 4978726, 5046389)
    whole = predictions(data, "formats/antismash7/*.json.gz", "antismash")
    assert predictions(data, "formats/antismash7/*.gbk.gz", "antismash") == [whole[0], whole[2]]
    with pytest.raises(InputError, match="side-loading"):
        predictions(data, "runs/sco_first_mb/deepbgc/*.json", "antismash")
    with pytest.raises(InputError, match="assemblies reuse contig names"):
        predictions(data, "formats/assembly_*/gecco/*", "gecco")


@pytest.mark.parametrize("files", ["*.json.gz", "*.gbk.gz"])
def test_a_rotated_genome_scores_as_the_original(data, tmp_path, files):
    run = data / "runs/vcholerae_rotated"
    result = scored(tmp_path, run / "antismash8" / files, run / "ground_truth.tsv", "--format", "antismash")
    assert blocks(result) == expected_blocks(data, "vcholerae_antismash8")


@pytest.mark.parametrize(
    ("release", "table"), [("4.0", "mibig4_all"), ("3.1", "mibig3_all"), ("4.0", "fixed_mibig4_active_whole")]
)
def test_mibig_gives_the_expected_rows(data, tmp_path, release, table):
    statuses, lengths = ALL_STATUSES, []
    if "whole" in table:
        spans = [line.split("\t") for line in (data / "mibig/mibig_4.0_sequence_spans.tsv").read_text().splitlines()]
        rows = [f"{span[1]} {span[6]}" for span in spans if span[2:4] == ["0", "0"]]
        statuses, lengths = ["active"], [write(tmp_path / "lengths.tsv", "contig length", *rows)]
    truth = load_truth({"mibig": data / f"mibig/mibig_json_{release}.tar.gz"}, "mibig", statuses, lengths)
    found = [[str(value or "") for value in row.values()][:5] for row in truth.clusters.to_pylist()]
    expected = [[value.lstrip("0") for value in row.values()] for row in expected_rows(data, f"{table}.tsv")]
    if "whole" in table:  # It was written after aliases.
        aliases = read_aliases([data / "contig_aliases.tsv"])
        found = [[aliases.get(value, value) for value in row] for row in found]
    assert sorted(found) == sorted(expected)


def test_the_streptomyces_study(data, tmp_path):
    results = published(build(data / "study.yaml", tmp_path, "cluster_results"))
    assert {name: blocks(result) for name, result in results.items()} == {
        f"clusters/{scope}/{tool}.benchmark.json": expected_blocks(data, f"{prefix}{scope}_{tool}")
        for prefix, scope, tools in [("", "scp1", ["antismash"]), ("fixed_", "scoelicolor", [])]
        for tool in [*tools, "deepbgc", "gecco"]
    }
