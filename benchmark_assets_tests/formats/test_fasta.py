import contextlib

import pytest
from hypothesis import given

from benchmark_assets.errors import InputError
from benchmark_assets.formats.truth.fasta import read_fasta
from benchmark_assets_tests.damage import damaged
from benchmark_assets_tests.reference_files import write_files

SOUND = ">sp|P1|A_HUMAN A protein\nMKVLAU\n>P1-2\nMKX*W\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fasta")

    def read(content):
        write_files(folder, {"a.fasta": content})
        return {record.protein: record.sequence for record in read_fasta(folder / "a.fasta")}

    return read


@pytest.mark.parametrize(
    "text",
    [
        SOUND,
        "\ufeff" + SOUND.replace("\n", "\r\n"),
        "; a comment\n\n > P1\nmkv\n\nl au*\t\n# another\n>P1-2\tisoform\nMKX*W",
        ">P1\nMKVLAU.\n>stop_only\n*\n>P1-2\nMKX.W.\n",
    ],
)
def test_ways_to_write_the_same_records(read, text):
    assert read(text) == {"P1": "MKVLAU", "P1-2": "MKX*W"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "does not start"),
        ("MKV\n>P1\nMKV\n", "does not start"),
        (">P1\nMK\n>P2\n>P3\nMK\n", "line 3: the record has no name or no sequence"),
        (">\nMK\n", "no name"),
        (">P1\nMK\n\n>P2\nMK--V\n", "line 4: the sequence of P2 holds '-'"),
        (">P1\nMK...V\n", r"holds '\.'"),
        (">P1\n*\n", "no sequence"),
        (">P1\nMK>P2\nMK\n", "holds '>'"),
        (">gene\n" + "ACGTN" * 300, "DNA or RNA"),
    ],
    ids=range(9),
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(damaged(SOUND))
def test_any_damage_gives_records_or_a_refusal(read, data):
    with contextlib.suppress(InputError):
        assert all(name and sequence.replace("*", "X").isalpha() for name, sequence in read(data).items())
