import contextlib
import gzip
import io
import re
from functools import partial

import pyarrow as pa
import pytest
from Bio import SwissProt
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text import lines
from benchmark_assets.formats.truth import swissprot
from benchmark_assets.formats.truth.reading import FORMATS, read_truth
from benchmark_assets.formats.truth.wanted import NameSet
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.damage import damaged

WANTED = ["P1", "A0A0000002", "P1-2", "NP_3.1"]
SEQUENCE = files.residues(130)
MD5 = files.md5(SEQUENCE)
ROWS = [("Q9", "PF00009", 1, 9), ("P1", "PF00001", 5, 60), ("A0A0000002", "PF00001", 7, 90), ("Q8", "PF00001", 2, 9)]
SOUND = {
    "table": files.annotation_table(ROWS),
    "pfam_proteome": files.pfam_proteome(ROWS),
    "pfam_regions": files.REGIONS_HEADER + "".join(files.pfam_region(*row, MD5.upper()) for row in ROWS),
    "interproscan": "".join(files.interproscan_row(*row, MD5) for row in ROWS)
    + files.interproscan_row("P1", "PTHR1", 1, 99, MD5, "PANTHER"),
    "stockholm": files.stockholm("PF00009.2", ["Q9.1/1-9"])
    + files.stockholm("PF00001.12", ["P1.2/5-60", "SIM_YEAST/7-90"], "#=GS SIM_YEAST/7-90  AC A0A0000002.1\n"),
    "swissprot": "".join(files.swissprot_entry(p, SEQUENCE, [f"DOMAIN          {s}..{e}"]) for p, _, s, e in ROWS),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("truth")

    def read(format, content, columns="protein family start end", name="truth.txt", wanted=WANTED):
        files.write_files(folder, {name: content})
        batches = read_truth(folder / name, format, pa.array(wanted))
        return [tuple(row.values()) for batch in batches for row in batch.select(columns.split()).to_pylist()]

    return read


@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
@pytest.mark.parametrize("format", FORMATS)
def test_each_format_gives_the_wanted_rows_and_their_lines(read, format, block_bytes, monkeypatch):
    monkeypatch.setattr(lines, "read_chunks", partial(lines.read_chunks, size=block_bytes))
    text = SOUND[format]
    family = "DOMAIN" if format == "swissprot" else "PF00001"
    md5 = MD5 if format in ("pfam_regions", "interproscan", "swissprot") else None
    for content in (text, text.rstrip("\n"), "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"):
        rows = sorted(read(format, content, "protein family start end md5 line"))
        assert [row[:5] for row in rows] == [("A0A0000002", family, 7, 90, md5), ("P1", family, 5, 60, md5)]
        assert all(re.search(rf"\b{row[2]}\D+{row[3]}\b", text.split("\n")[row[5] - 1]) for row in rows)


@pytest.mark.parametrize("format", FORMATS)
def test_a_truncated_file_is_refused(read, format):
    with pytest.raises(InputError, match="truncated"):
        read(format, files.packed(SOUND[format])[:-9], name="truth.gz")
    text = SOUND[format]
    cut = text.rindex("PF00001") + 5 if "PF00001" in text else len(text) - 3
    with pytest.raises(InputError, match=r"truncated|cut short"):
        read(format, text[:cut])


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_of_another_format_is_refused(read, format):
    for other in FORMATS.keys() - {format}:
        with pytest.raises(InputError):
            read(format, SOUND[other])


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=60)
@given(data=st.data())
def test_any_damage_gives_a_table_or_a_refusal(read, format, data):
    with contextlib.suppress(InputError):
        rows = read(format, data.draw(damaged(SOUND[format])))
        assert all(protein in WANTED and 1 <= start <= end for protein, _, start, end in rows)


def test_names_are_reduced_but_isoforms_are_not(read):
    rows = [("sp|P1|X_HUMAN", "PF00069.28", 1, 2), ("P1-2", "my.family.2", 1, 2), ("P1-3", "F", 1, 2)]
    assert read("table", files.annotation_table(rows), "protein family") == [("P1", "PF00069"), ("P1-2", "my.family.2")]


@pytest.mark.parametrize(("start", "end", "message"), [(0, 5, "counted from 1"), (9, 5, "reversed")])
def test_an_impossible_interval_is_refused_with_its_line(read, start, end, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read("table", files.annotation_table([ROWS[1], ("P1", "F", start, end)]))


def test_regions_in_other_layouts(read):
    old = "uniprot_acc\tseq_version\tcrc64\tmd5\tpfamA_acc\tseq_start\tseq_end\nP1\t1\tA\t\tPF00001\t5\t60\n"
    for text in (old + "Q1\t1\tA\tb\tPF00001\t5\t60\n", old.replace("\t", ","), old.replace("P1", '"P1"') * 2):
        assert set(read("pfam_regions", text)) == {ROWS[1]}


def test_stockholm_names(read):
    names = ["P1/1-5", "P1-2.4/2-6", "NP_3.1/3-7", "NP_3.2/3-8", "sp|P1|X_HUMAN/4-8", "P1/9-20", "P10/1-5", "P1/1-5"]
    text = files.stockholm("PF00001", names, "#=GS P1/9-20 AC Q9.1\n#=GS P1/1-5 DE\n#=GR P1/30-40 SS HHH\n")
    assert sorted(read("stockholm", text, "start protein")) == [(1, "P1"), (2, "P1-2"), (3, "NP_3.1"), (4, "P1")]


def test_stockholm_markup_may_follow_the_rows_and_ends_with_its_alignment(read):
    first = "# STOCKHOLM 1.0\nX/1-5 AAA\n#=GS X/1-5\tAC\tP1\n#=GF AC PF00002.1\n//\n"
    assert read("stockholm", first + files.stockholm("PF00003", ["X/1-5"])) == [("P1", "PF00002", 1, 5)]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("stockholm", "# STOCKHOLM 1.0\nP1/1-5 AAAAA\n//\n", "line 3: .* names no family"),
        ("stockholm", files.stockholm("PF1", ["P1"]), "line 4: .* has no region"),
        ("stockholm", files.stockholm("PF1", ["P1/1-5"])[:-3] * 2 + "//\n", "second #=GF AC"),
        ("stockholm", "", "truncated"),
        ("swissprot", "", "truncated"),
        ("swissprot", files.swissprot_entry("Q9", "MK", [])[:-3] + files.swissprot_entry("P1", "MK", []), "closed by"),
        ("swissprot", files.swissprot_entry("P1", "MKV", []).replace("MKV", "MK"), "SQ line says 3"),
        ("swissprot", files.swissprot_entry("P1", "MKV", ["SITE            1-2"]), "line 3: '1-2' is not a location"),
    ],
)
def test_broken_entries_are_refused(read, format, text, message):
    with pytest.raises(InputError, match=message):
        read(format, text)


def test_an_endless_entry_is_refused(read, monkeypatch):
    monkeypatch.setattr(swissprot, "MAX_ENTRY_BYTES", 100)
    with pytest.raises(InputError, match="no // closes"):
        read("swissprot", "CC   text\n" * 20)


def test_swissprot_features(read):
    kept = {
        "ACT_SITE        7": ("ACT_SITE", 7, 7),
        'TRANSMEM        20..40\nFT                   /note="DOMAIN 1..2"': ("TRANSMEM", 20, 40),
        "DOMAIN        5    121       2Fe-2S: is it <1?": ("DOMAIN", 5, 121),
        "METAL        12     12       Zinc.": ("BINDING", 12, 12),
        "NP_BIND      13     19": ("BINDING", 13, 19),
        "CA_BIND         14..25": ("BINDING", 14, 25),
    }
    dropped = ["<1..9", "3..>9", "?..9", "?3..9", "3..?", "P1-2:3..9", "P1-2:3", "<1      9   A.", "3     ?9", "3   >9"]
    features = [*kept, *(f"REGION          {location}" for location in dropped), "HELIX           1..9"]
    text = files.swissprot_entry("P1; Q7", SEQUENCE, features) + files.swissprot_entry("Q6; P1", SEQUENCE, features)
    assert read("swissprot", text, "family start end") == list(kept.values())


@pytest.mark.parametrize("name", ["swissprot/human_9606.*.dat.gz", "formats/swissprot/*.dat"])
def test_swissprot_agrees_with_biopython(shared, read, name):
    old, new = (path.read_bytes() for path in sorted((shared / "proteins").glob(name)))
    text = (gzip.decompress(old + new) if name.endswith(".gz") else old + new).decode()
    records = list(SwissProt.parse(io.StringIO(text)))
    expected = [
        (record.accessions[0], family, int(place.start) + 1, int(place.end), files.md5(record.sequence))
        for record in records
        for feature in record.features
        if (family := {"METAL": "BINDING", "NP_BIND": "BINDING", "CA_BIND": "BINDING"}.get(feature.type, feature.type))
        in swissprot.FEATURE_TYPES
        and not (place := feature.location).ref
        and type(place.start).__name__ == type(place.end).__name__ == "ExactPosition"
    ]
    assert len(expected) > 30
    wanted = [record.accessions[0] for record in records]
    assert read("swissprot", text, "protein family start end md5", wanted=wanted) == expected


def test_a_real_pfam_seed(shared, read):
    text = (shared / "proteins/formats/stockholm/pfam_seed.sto").read_text()
    assert read("stockholm", text, wanted=["P61991"]) == [("P61991", "PF02294", 3, 61)]


@given(st.lists(st.text("aé.", max_size=12)), st.lists(st.text("aé.", max_size=12) | st.none()))
def test_a_name_set_is_a_set(members, names):
    found = NameSet(pa.array(members, pa.string())).includes(pa.array(["x", *names], pa.string())[1:])
    assert found.tolist() == [name in members for name in names]
