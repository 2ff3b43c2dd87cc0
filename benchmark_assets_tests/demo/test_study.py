import hashlib
import json
import shutil

import pytest

from benchmark_assets.demo.my_tool import search
from benchmark_assets.demo.study import WRITTEN, write_demo
from benchmark_assets.errors import UsageError
from benchmark_assets_tests.building import build


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("written") / "new folder").parent


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "demo")


def state(folder):
    return {path: (path.read_bytes(), path.stat().st_ctime_ns) for path in folder.rglob("*") if path.is_file()}


def test_writing_again_changes_nothing(folder):
    (folder / "notes.txt").write_text("mine")
    before = state(folder)
    assert "SIMULATED" in write_demo(folder).read_text()
    assert state(folder) == before


@pytest.mark.parametrize("has_record", [True, False])
def test_a_user_s_file_is_never_overwritten(folder, has_record):
    (folder / "study.yaml").write_text("name: mine\n")
    (folder / "plddt.tsv").unlink()
    if not has_record:
        (folder / WRITTEN).unlink()
    before = state(folder)
    with pytest.raises(UsageError, match=r"study\.yaml, which the demo did not write"):
        write_demo(folder)
    assert state(folder) == before


def test_an_older_demo_is_brought_up_to_date(folder, original):
    older = dict.fromkeys(["plddt.tsv", "retired.tsv", "edited.tsv"], hashlib.sha256(b"old").hexdigest())
    (folder / WRITTEN).write_text(json.dumps(older))
    for name in older:
        (folder / name).write_text("mine" if name == "edited.tsv" else "old")
    write_demo(folder)
    assert (folder / "plddt.tsv").read_text() == (original / "plddt.tsv").read_text()
    assert [(folder / name).exists() for name in older] == [True, False, True]


def test_a_file_in_the_folder_s_place(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(UsageError, match="cannot be written"):
        write_demo(tmp_path / "file")


def test_the_data_fills_the_subsets(original, tmp_path):
    built = build(original / "study.yaml", tmp_path, "strata")
    strata = built.rows("strata")
    assert len({row["protein_group"] for row in strata if row["truth_set"] == "domains"}) > 40
    bins = {(row["stratum_axis"], row["stratum_bin"]) for row in strata}
    assert [sum(axis == wanted for axis, _ in bins) for wanted in ("length", "plddt", "identity")] == [7, 4, 6]
    assert not any(shard.findings for shard in built.shards("annotations"))


def test_a_word_is_extended_over_similar_residues():
    hits = search({"q": "PPIACDGWPP"}, {"t": "GLACDPWG"}, 3, extend=True)
    assert list(hits) == [("q", "t", 2, 8, 1, 7, 1 + 3 * 4 - 1 + 4)]


def test_the_kmer_matcher_finds_a_shared_stretch():
    assert list(search({"q": "WWACDEFWW"}, {"t": "YACDEFY", "u": "ACDYY"}, 3)) == [
        ("q", "t", 2, 7, 1, 6, 3),
        ("q", "u", 2, 5, 0, 3, 1),
    ]
