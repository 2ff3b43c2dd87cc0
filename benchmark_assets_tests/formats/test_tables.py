import bz2
import csv
import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text import lines
from benchmark_assets.formats.text.cells import INTEGER, NUMBER, Column
from benchmark_assets.formats.text.tables import read_table
from benchmark_assets_tests.damage import damaged

COLUMNS = [Column("name"), Column("start", INTEGER), Column("p_bgc", NUMBER)]
CLEAN = "name,start,p_bgc\nNA,3,0.5\n1,1200,12.25\n7.50,40,7\n"
ROWS = [("NA", 3, 0.5), ("1", 1200, 12.25), ("7.50", 40, 7.0)]
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "zst": lambda data: pa.compress(data, "zstd", asbytes=True)}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables") / "it's [é] *"
    folder.mkdir()

    def read(content, name="table.txt", keys=("name", "start", "p_bgc")):
        if isinstance(content, pa.Table):
            pq.write_table(content, folder / name)
        else:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [tuple(row[key] for key in keys) for row in read_table(folder / name, COLUMNS).to_pylist()]

    return read


def each_line(template):
    return "".join(template.format(*line.split(",")) + "\n" for line in CLEAN.splitlines())


VARIATIONS = {
    "clean": CLEAN,
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in ("\t", ";", "|", " ", ", ", "   ")},
    "decimal commas": "name;start;p_bgc\nNA;3;0,5\n1;1200;12,250\n7.50;40;7\n",
    "header case": CLEAN.replace("name,start,p_bgc", "NAME, Start ,P BGC"),
    "commented header": f"#{CLEAN}",
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "title": f"Start of each name, 2024\n\n{CLEAN}",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": CLEAN + "#checked\n# P9,1,2\n",
    "joined files": CLEAN.replace("\n1,", "\nname,start,p_bgc\n1,"),
    "other order": each_line("{2},{0},{1}"),
    "quoted": each_line('"{}","{}","{}"'),
    "padded": each_line("{},{},{},,"),
    "index of pandas": each_line(",{},{},{}"),
    "notes over two lines": each_line('{},{},{},"a, ""b""\n# c"').replace('"a, ""b""\n# c"', "note", 1),
    "latin-1 in another column": each_line("{},{},{},café").encode("latin-1"),
    "whole numbers with a point": CLEAN.replace(",3,", ",3.0,").replace(",40,", ", +40.00 ,"),
    "exponents": CLEAN.replace("1200", "1.200000e+03").replace("0.5", "5E-01"),
}


@pytest.mark.parametrize("content", VARIATIONS.values(), ids=VARIATIONS)
def test_ways_to_save_the_same_table(read, content):
    assert read(content) == ROWS


def test_round_numbers_as_r_writes_them(read):
    assert read("name,start,p_bgc\na,1e+05,1\nb,1.5e+07,1\n", keys=["start"]) == [(100_000,), (15_000_000,)]


def test_lines_are_those_of_the_file_across_blocks(read, monkeypatch):
    monkeypatch.setattr(lines.read_chunks, "__defaults__", (19,))
    text = CLEAN.replace("\n", "\r\n\r\n")
    assert read(text, keys=["name", "line"]) == [("NA", 3), ("1", 5), ("7.50", 7)]


@pytest.mark.parametrize("content", ["", "\n\n", "name,start,p_bgc"])
def test_no_rows(read, content):
    assert read(content) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start", "strat", r"line 1: there is no column 'start' \(did you mean 'strat'"),
        ("p_bgc", "p_bgc,name", "two columns are called 'name'"),
        (",12.25", "", "line 3: the row has 2 fields, not 3"),
        ("12.25", "12,25", "line 3: the row has 4 fields, not 3"),
        ("1200", '"1,200"', "line 3: start '1,200' could have a decimal mark or a thousands separator"),
        ("1200", "1.200", "line 3: start '1.200' could have a decimal mark"),
        ("12.25", '"1,225"', "line 3: p_bgc '1,225' could have a decimal mark"),
        ("12.25", '"1,225.5"', "line 3: p_bgc '1,225.5' is not a number"),
        ("1200", "1.23E+06", r"line 3: start '1.23E\+06' may have been rounded"),
        ("1200", "1.23457e+06", "may have been rounded"),
        ("1200", "12.5", "line 3: start 12.5 is not a whole number"),
        ("1200", "9" * 30, "is not a whole number"),
        ("1200", "NA", "line 3: start has no value"),
        ("12.25", "NaN", "line 3: p_bgc has no value"),
        ("12.25", "#DIV/0!", "is not a number"),
        ("\n1,", "\n,", "line 3: name has no value"),
        ("\n1,", "\n#1,", "line 3: the line could be a comment, or a row"),
        ("\n1,", '\n"1,', "line 3"),
        ("\n1,", "\né,", "line 3: this is not UTF-8 text"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_line(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN.replace(old, new).encode("latin-1"))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CLEAN.encode("utf-16"), "t.csv", "UTF-16 text. Save it as UTF-8"),
        (gzip.compress(CLEAN.encode()), "t.csv", "it is compressed"),
        (b"\xfd7zXZ\0", "t.csv.xz", "compressed with xz"),
        (b"PK\x03\x04", "t.xlsx", "workbook"),
        (CLEAN, "t.csv.gz", "truncated or damaged"),
        (CLEAN, "t.parquet", "not a whole Parquet file"),
        (pa.table({"name": [["a"]], "start": [1], "p_bgc": [1]}), "t.parquet", "name has type list"),
        (pa.table({"name": ["a"], "start": [1.5], "p_bgc": [1]}), "t.parquet", "1.5 is not a whole number"),
        (pa.table({"name": ["a"], "start": [1], "p_bgc": [1]}), "t.csv", "End its name in .parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_named_for_what_it_is(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_parquet_of_any_plain_types(read):
    names = pa.array(["NA", "1", "7.50"]).dictionary_encode()
    table = pa.table({"P_BGC": ["0.5", "12.25", "7"], "start": pa.array([3, 1200, 40], pa.float32()), "name": names})
    assert read(table, "t.PARQUET") == ROWS


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_may_be_joined_but_not_cut(read, suffix):
    first, second = (COMPRESSORS[suffix](part.encode()) for part in (CLEAN[:20], CLEAN[20:]))
    assert read(first + second, f"t.{suffix}") == ROWS
    whole = COMPRESSORS[suffix](CLEAN.encode())
    for length in range(len(whole)):
        with pytest.raises(InputError, match="truncated"):
            read(whole[:length], f"t.{suffix}")


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="a line is longer than 16 MB"):
        read(CLEAN + "x" * (lines.MAX_LINE_BYTES + 1))
    monkeypatch.setattr(lines, "EXPANSION_ALLOWANCE_BYTES", 1000)
    with pytest.raises(InputError, match="expands over 500 times"):
        read(bz2.compress(b"\n" * 1_000_000), "t.bz2")


NAMES = st.text("aé1. ,;\t'\"\\\n", min_size=1, max_size=5).map(lambda name: f"x{name}x")


@given(
    st.lists(st.tuples(NAMES, st.integers(-(10**14), 10**14), st.floats(allow_nan=False)), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(read, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("name", "start", "p_bgc"), *rows])
    assert read(text.getvalue()) == rows


@settings(max_examples=200)
@given(st.sampled_from(list(VARIATIONS.values())).flatmap(damaged))
def test_any_damage_gives_a_table_or_a_refusal(read, content):
    try:
        assert all(None not in row for row in read(content))
    except InputError as refusal:
        assert refusal.cause and refusal.remedy
