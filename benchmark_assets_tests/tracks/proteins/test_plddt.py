import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.truth.alphafold import read_models
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.building import build
from benchmark_assets_tests.damage import damaged

PDB = files.model([40, 60, 80])
NAME = "AF-Q1-F1-model_v6"


def plddt(folder, contents, path="in/*"):
    proteomes = {"queries.fasta": files.fasta({"Q1": "MKV", "Q2": "MKV", "Q3": "MKV"}), "mouse.fasta": ">M1\nMK\n"}
    contents = {f"in/{name}": content for name, content in contents.items()}
    study = files.write_study(folder, {**proteomes, **contents, "truth.tsv": ""}, plddt=path)
    return {row["protein"]: row["plddt"] for row in build(study, folder / "out", "plddt").rows("plddt")}


def table(*rows):
    return files.table("protein plddt", rows)


def test_a_table(tmp_path):
    rows = [("sp|Q1|X", 70), ("Q1", 70.0), ("Q2", "NA"), ("Q3", 0.5), ("M1", 10), ("M1", 20)]
    assert plddt(tmp_path, {"p.tsv": table(*rows)}) == {"Q1": 70, "Q3": 0.5}


@pytest.mark.parametrize("packing", ["folder", ".tar", ".tar.gz"])
def test_fragments_are_placed_and_overlaps_averaged(tmp_path, packing):
    models = {
        "AF-Q1-F2-model_v6.cif.gz": files.model([90] * 300, ".cif.gz"),
        "AF-Q1-F1-model_v6.cif.gz": files.model([30] * 250, ".cif.gz"),
        "AF-Q1-F1-model_v6.pdb.gz": files.model([30] * 250, ".pdb.gz"),
        "deeper/Q2.pdb": files.model([69.9, 70.1, 70.3, 69.7]),
        "AF-M1-F1-model_v6.pdb.gz": "not a query, so never read",
        "AF-Q3-F1-confidence_v6.json": "{}",
    }
    contents = models if packing == "folder" else {f"all{packing}": files.tar(models, packing[5:])}
    found = plddt(tmp_path, contents, "in" if packing == "folder" else "in/*")
    assert found == {"Q1": (200 * 30 + 50 * 60 + 250 * 90) / 500, "Q2": 70}


def test_models_fill_in_what_a_table_lacks(tmp_path):
    assert plddt(tmp_path, {"p.tsv": table(("Q1", 5)), "Q1.pdb": PDB, "Q2.pdb": PDB}) == {"Q1": 5, "Q2": 60}


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"p.tsv": table(("Q1", 0.7), ("Q2", 0.9))}, "scale seems to be 0 to 1"),
        ({"p.tsv": table(("Q1", -1))}, "line 2: plddt -1.0 is not from 0 to 100"),
        ({"a.tsv": table(("Q1", 70)), "b.tsv": table(("Q1", 71))}, "Keep one of the rows"),
        ({"p.tsv": table(("M1", 70))}, "no pLDDT for any query"),
        ({"Q1.pdb": files.model([0.5, 0.9])}, "scale seems to be 0 to 1"),
        ({"Q1.pdb": files.model([50, 140])}, "not pLDDT"),
        ({"Q1.pdb": files.model([0, 0])}, "not pLDDT"),
        ({"Q1.pdb": files.model([50], chains="AB")}, "exactly one protein chain"),
        ({"Q1.pdb": PDB[: PDB.index(b"ATOM      7")]}, "2 of its 3 residues"),
        ({"Q1.pdb": PDB.replace(b"ALA", b"\x80LA", 1)}, "not a readable model"),
        ({"Q1.cif": "<html>"}, "not a readable model"),
        ({f"{NAME}.pdb": PDB, "AF-Q1-F1-model_v4.pdb": files.model([1, 2, 3])}, "another model of the same residues"),
        ({"a.tar": files.tar({f"{NAME}.pdb": PDB, "b": "b"})[:1536]}, "not a whole tar"),
        ({"a.tar": files.tar({f"{NAME}.pdb.gz": files.model([50], ".pdb.gz")[:-5]})}, "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, contents, message):
    with pytest.raises(InputError, match=message):
        plddt(tmp_path, contents)


@pytest.mark.parametrize("name", ["Q1.pdb", "Q1.cif", "a.tar", "a.tar.gz"])
@given(data=st.data())
def test_any_damage_gives_models_or_a_refusal(tmp_path, name, data):
    sound = files.tar({"Q1.pdb": PDB}, name[6:])[:2560] if "tar" in name else files.model([40, 60, 80], name[2:])
    (tmp_path / name).write_bytes(data.draw(damaged(sound)))
    with contextlib.suppress(InputError):
        assert all(0 <= value <= 100 for model in read_models([tmp_path / name], {"Q1"}) for value in model.plddt)


def test_real_models(shared):
    whole, fragment = read_models(sorted((shared / "proteins/alphafold").glob("*.gz")), {"P36508", "Q15772"})
    assert (len(whole.plddt), whole.plddt[0]) == (570, 44.84)
    assert (fragment.positions[0], fragment.positions[-1]) == (401, 1800)
    # The mean of the file's own table of residues, _ma_qa_metric_local.
    assert fragment.plddt.mean() == pytest.approx(69.0139, abs=1e-4)
