"""From FASTA and truth files to proteins, annotations and reachability."""

from dataclasses import replace

import pyarrow as pa
import pytest

from benchmark_assets.errors import CheckError, InputError
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.building import build, materialize

QUERIES = {f"Q{number}": files.residues(100, number) for number in range(12)}
MOUSE = {f"M{number}": files.residues(100, 50 + number) for number in range(3)}
TRUTH = [("Q0", "A", 1, 50), ("M0", "A", 1, 50)]


def built(folder, asset, truth=TRUTH, more={}, **keys):  # noqa: B006
    contents = {"queries.fasta": files.fasta(QUERIES), "mouse.fasta": files.fasta(MOUSE)}
    study = files.write_study(folder, {**contents, "truth.tsv": files.annotation_table(truth), **more}, **keys)
    return build(study, folder / "out", asset)


def cells(built, asset, columns):
    return [tuple(row[name] for name in columns.split()) for row in built.rows(asset)]


def queries(built):
    return {row["protein"] for row in built.rows("proteins") if row["relative"] is None}


def just_past_the_end(work):
    return pa.table(
        {"protein": ["Q0"], "family": ["A"], "start": [1], "end": [101], "file": ["f"], "line": [1], "own_family": "A"}
    )


def test_files_are_pooled_and_rows_go_to_the_proteome_that_has_them(tmp_path):
    more = {"more.tsv": files.annotation_table([("sp|Q0|X", "A", 1, 50), ("Q0", "A", 1, 100), ("other", "A", 9, 1)])}
    truth_sets = {"pfam": {"files": [{"path": "*.tsv", "format": "table"}]}}
    result = built(tmp_path, "annotations", more=more, truth_sets=truth_sets)
    assert cells(result, "annotations", "relative protein end file line") == [
        (None, "Q0", 50, "more.tsv", 2),
        (None, "Q0", 100, "more.tsv", 3),
        ("mouse", "M0", 50, "truth.tsv", 3),
    ]
    assert not any(shard.findings for shard in result.shards("annotations"))


def test_annotations_that_do_not_fit_are_dropped_and_counted(tmp_path):
    regions = files.pfam_region("Q1", "B", 1, 9) + files.pfam_region("Q2", "B", 1, 9, files.md5(QUERIES["Q2"]))
    entries = [{"path": "truth.tsv", "format": "table"}, {"path": "regions", "format": "pfam_regions"}]
    result = built(
        tmp_path,
        "annotations",
        [*TRUTH, ("Q0", "A", 60, 101), ("Q0", "A", 60, 10**12), ("Q1", "A", 1, 50)],
        {"regions": files.REGIONS_HEADER + regions},
        truth_sets={"pfam": {"files": entries}},
    )
    assert cells(result, "annotations", "protein family") == [("Q0", "A"), ("Q2", "B"), ("M0", "A")]
    [finding] = result.shards("annotations")[0].findings
    assert (finding.check, finding.count) == ("truth_fits_sequences", 4)
    assert "Q1 has another sequence in the truth set (regions, line 2)" in finding.detail


def test_an_annotation_off_its_protein_is_never_stored(tmp_path):
    run = built(tmp_path, "annotations").run
    with run.store.locked(), pytest.raises(CheckError, match="truth_lies_on_proteins"):
        materialize(run, replace(run.graph.steps["annotations"], build=just_past_the_end), force=True)


@pytest.mark.parametrize("truth", [[], TRUTH[1:], [("Q0", "A", 1, 500)]])
def test_a_truth_set_needs_an_annotated_query(tmp_path, truth):
    with pytest.raises(InputError, match=r"truth\.tsv: truth set pfam has no annotation on any query"):
        built(tmp_path, "annotations", truth)


def test_a_repeated_record_must_be_the_same(tmp_path):
    assert len(queries(built(tmp_path, "proteins", more={"queries.fasta": files.fasta(QUERIES) * 2}))) == 12
    with pytest.raises(InputError, match="line 3: Q0 appears twice"):
        built(tmp_path, "proteins", more={"queries.fasta": ">Q0\nMK\n>sp|Q0|X\nMV\n"})


def test_queries_from_a_list(tmp_path):
    def chosen(text):
        keys = {"proteome": "queries.fasta", "accessions": "list"}
        return queries(built(tmp_path, "proteins", more={"list": text}, queries=keys))

    assert chosen("Entry\nQ1\nsp|Q3|X\nQ1\n") == {"Q1", "Q3"}
    with pytest.raises(InputError, match=r"line 2: .* has no Q99"):
        chosen("Q1\nQ99\n")
    with pytest.raises(InputError, match="lists no protein"):
        chosen("accession\n")


def test_a_sample_is_of_annotated_proteins_and_depends_only_on_the_seed(tmp_path):
    truth = [(f"Q{number}", "A", 1, 50) for number in range(8)] + [("Q9", "A", 1, 500)]

    def sample(size, seed=0, order=1):
        more = {"queries.fasta": files.fasta(dict(list(QUERIES.items())[::order]))}
        keys = {"proteome": "queries.fasta", "sample": size, "seed": seed}
        return queries(built(tmp_path, "proteins", truth[::order], more, queries=keys))

    assert sample(100) == {f"Q{number}" for number in range(8)}
    four = sample(4)
    assert len(four) == 4
    assert four == sample(4, order=-1) != sample(4, seed=1)


def test_reachability(tmp_path):
    domains = [("Q0", "A", 1, 50), ("Q1", "B", 1, 50), ("M0", "A", 1, 9), ("M1", "C", 1, 9)]
    features = [(name, key, 5, 5) for name in ("Q0", "Q1", "Q2") for key in ("SITE", "MOTIF")]
    result = built(
        tmp_path,
        "reachability",
        domains,
        {"features": files.annotation_table([*features, ("M0", "SITE", 70, 70), ("M1", "MOTIF", 5, 5)])},
        truth_sets={
            "pfam": {"files": [{"path": "truth.tsv", "format": "table"}]},
            "sp": {"kind": "features", "reachable_via": "pfam", "files": [{"path": "features", "format": "table"}]},
        },
        searches=[{"tool": "phmmer", "run": "phmmer"}, {"tool": "direct", "format": "calls", "path": "truth.tsv"}],
    )
    rows = cells(result, "reachability", "relative protein family is_reachable")
    assert len(rows) == 2 * 8
    assert [row[1:3] for row in rows if row[0] and row[3]] == [("Q0", "A"), ("Q0", "SITE")]
    assert all(row[3] for row in rows if row[0] is None)
