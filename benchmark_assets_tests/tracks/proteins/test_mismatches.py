"""Reference files that do not belong together, and those that only seem not to."""

import pytest

from benchmark_assets.errors import InputError
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.tracks.proteins.test_annotations import MOUSE, QUERIES, TRUTH, built, cells

POOLED = {"pfam": {"files": [{"path": "*.tsv", "format": "table"}]}}


def test_two_proteomes_may_share_a_name_unless_it_is_annotated_and_their_sequences_differ(tmp_path):
    def annotated(shared):
        result = built(tmp_path, "annotations", more={"mouse.fasta": files.fasta(MOUSE | shared)})
        return cells(result, "annotations", "relative protein")

    assert annotated({"Q0": QUERIES["Q0"], "Q1": "MKV"}) == [(None, "Q0"), ("mouse", "M0"), ("mouse", "Q0")]
    with pytest.raises(
        InputError, match="line 2: it annotates Q0, a name that the queries and mouse use for different"
    ):
        annotated({"Q0": QUERIES["Q1"]})


def test_many_near_copies_across_files_are_two_releases(tmp_path):
    truth = [*TRUTH, *((name, "B", start, start + 19) for name in QUERIES for start in (51, 71))]
    moved = [(name, family, start + 1, end) for name, family, start, end in truth]

    def annotations(first, second):
        more = {"update.tsv": files.annotation_table(second)}
        return built(tmp_path, "annotations", first, more, truth_sets=POOLED).rows("annotations")

    assert len(annotations(truth, truth + moved[2:6])) == len(truth) + 4
    assert len(annotations(truth + moved, [("Q1", "A", 1, 9)])) == 2 * len(truth) + 1
    with pytest.raises(InputError, match=r"truth\.tsv, line 2: 25 of the 50 .*two releases.* 2-50 in update\.tsv"):
        annotations(truth, moved)


def test_a_checksum_may_spell_stop_codons_in_another_way(tmp_path):
    written = {"Q0": "MKV*LAW", "Q1": "MKV.LAW.", "Q2": "MKVLAW*", "Q3": "MKV*LAW"}
    scanned = {"Q0": "MKVXLAW", "Q1": "MKVXLAWX", "Q2": "MKVLAW*", "Q3": "MKVLAW"}
    rows = "".join(files.interproscan_row(name, "PF00001", 2, 6, files.md5(text)) for name, text in scanned.items())
    more = {"queries.fasta": files.fasta(written), "scan": rows}
    truth_sets = {"pfam": {"files": [{"path": "scan", "format": "interproscan"}]}}
    result = built(tmp_path, "annotations", more=more, truth_sets=truth_sets)
    assert cells(result, "annotations", "protein") == [("Q0",), ("Q1",), ("Q2",)]
