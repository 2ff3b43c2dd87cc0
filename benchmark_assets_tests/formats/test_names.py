import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.formats.names import accession, family, locate, renamed
from benchmark_assets.formats.text.name_lists import read_names

PIECES = ["sp|", "P1", "|", "AF-", "-F3", "-2", ".pdb", "_A", " ", "PF00001", ".2", "é", "\n"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sp|P12345|NAME_HUMAN A protein", ("P12345", 0)),
        ("tr|A0A024R161|X", ("A0A024R161", 0)),
        ("sp|P06778-2|RAD52_YEAST", ("P06778-2", 0)),
        ("AF-P12345-F1-model_v4.cif.gz_A", ("P12345", 0)),
        ("AF-P12345-2-F3-model_v6", ("P12345-2", 400)),
        ("P12345.pdb", ("P12345", 0)),
        ("NP_000001.2", ("NP_000001.2", 0)),
        ("gi|123|ref", ("gi|123|ref", 0)),
    ],
)
def test_locate(name, expected):
    assert locate(name) == expected


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join)), st.sampled_from([accession, family]))
def test_a_column_is_renamed_as_its_names_are(names, rename):
    column = pa.chunked_array([names[:1], names[1:]], pa.string())
    assert renamed(column, rename).to_pylist() == [rename(name) for name in names]


def test_a_list_of_names(tmp_path):
    (tmp_path / "names").write_text('sep=,\nP1\n\n "P2",\nNA\t120\t5\nP1\n7.50 # a number\n# P3\n```\n')
    assert read_names(tmp_path / "names") == {"P1": 2, "P2": 4, "NA": 5, "7.50": 7}
