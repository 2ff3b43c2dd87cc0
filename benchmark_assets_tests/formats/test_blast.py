"""BLAST-style tables that say what their columns are, or that hold more than hits."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.damage import damaged
from benchmark_assets_tests.formats.hit_files import BLAST, HIT, reader, rows_of
from benchmark_assets_tests.toy import tsv

STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore".split()  # noqa: SIM905
# Twelve columns that are not the standard ones, ending with a length.
OTHER = "T1\tQ1\t21\t120\t11\t110\t-2.5\t1e-30\t45.5\t77\t300\t400\n"
FIELDS = (
    "# Fields: subject acc., query id, s. start, s. end, q. start, q. end, bit score, evalue, % identity, score, "
    "query length, subject length\n"
)
DIAMOND_FIELDS = (
    "# Fields: Subject ID, Query ID, Start of alignment in subject, End of alignment in subject, "
    "Start of alignment in query, End of alignment in query, Bit score, Expected value, "
    "Percentage of identical matches, Raw score, Query length, Subject length\n"
)
NAMES = "sacc qacc sstart send qstart qend bitscore evalue pident score qlen slen"
CLOSING = "# BLAST processed 1 queries\n"
FORMAT_7 = f"# BLASTP 2.16.0+\n# Query: Q1\n{FIELDS}# 1 hits found\n{OTHER}"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    return reader(tmp_path_factory.mktemp("hits") / "hits.txt")


def without_lines(rows):
    return [{key: value for key, value in row.items() if key != "line"} for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        FORMAT_7 + CLOSING,
        f"# DIAMOND v2.1.3.\n{DIAMOND_FIELDS}{OTHER}",
        tsv([NAMES.split()]) + OTHER,
        "# " + tsv([NAMES.split()]) + OTHER,
        tsv(["target query tstart tend qstart qend bits evalue fident raw_score qlen tlen".split()]) + OTHER,  # noqa: SIM905
        (tsv([NAMES.split()]) + OTHER).replace("\t", ","),
    ],
    ids=["BLAST 7", "DIAMOND verbose", "DIAMOND simple", "comment", "MMseqs2", "commas"],
)
def test_a_table_that_names_its_columns_is_read_by_them(read, text):
    assert without_lines(read(text * 2, "blast")) == [HIT, HIT]
    scores = [read(text, "blast", score=name)[0]["score"] for name in ("evalue", "identity", "score", "bits", "slen")]
    assert scores == [1e-30, 45.5, 77, -2.5, 400]
    assert without_lines(read(text, "blast", columns=NAMES.split())) == [HIT]


def test_a_study_may_swap_the_sides_that_a_file_names(read):
    swapped = "query target qstart qend tstart tend bits evalue a b c d".split()  # noqa: SIM905
    (row,) = read(FORMAT_7 + CLOSING, "blast", columns=swapped)
    assert (row["query"], row["qstart"]) == ("T1", 21)


def numbered(prefix, first, separator):
    return separator.join(f'"{prefix}{first + at}"' if prefix else str(first + at) for at in range(12)) + "\n"


QUOTED = BLAST.replace("Q1\tT1", '"Q1"\t"T1"')


@pytest.mark.parametrize(
    "text",
    [
        numbered("V", 1, "\t") + QUOTED,
        numbered("V", 1, " ") + '"1" ' + QUOTED.replace("\t", " "),
        '"",' + numbered("X", 1, ",") + '"1",' + QUOTED.replace("\t", ","),
        numbered("", 0, "\t") + BLAST,
        "," + numbered("", 0, ",") + "0," + BLAST.replace("\t", ","),
        tsv(["qid sid pid len mm go qs qe ss se e score".split()]) + BLAST,  # noqa: SIM905
        BLAST + "Q2\t*" + "\t-1" * 10 + "\n",
    ],
    ids=["R", "write.table", "write.csv", "pandas", "to_csv", "own names", "DIAMOND --unal"],
)
def test_headers_and_rows_that_say_nothing_are_passed_over(read, text):
    assert without_lines(read(text, "blast")) == [HIT]


@pytest.mark.parametrize("separator", [",", " ", ";"])
@pytest.mark.parametrize("n_bars", [3, 11, 16])
def test_names_may_hold_bars(read, separator, n_bars):
    name = "Q1" + "|7" * n_bars
    assert without_lines(read(BLAST.replace("\t", separator).replace("Q1", name), "blast")) == [HIT | {"query": name}]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (tsv([[*STANDARD[:-1], "slen"]]) + BLAST, {}, "line 1: there is no column 'bits'.*with `score`"),
        (FORMAT_7 + CLOSING, {"columns": STANDARD}, "line 3: the header has 'subject acc.' where 'qseqid' is expected"),
        (FORMAT_7 + FORMAT_7.replace("evalue", "gaps"), {}, "line 8: its `# Fields:` change"),
        ("# Fields: query id, subject id, bit score\nQ1\tT1\t5\n", {}, "no coordinates is scored on its pairs"),
        ("query\ttarget\tevalue\tbits\nQ1\tT1\t1\t5\n", {}, "no coordinates is scored on its pairs"),
        ("Search has CONVERGED!\n" + BLAST, {}, "line 1: .*rounds, which cannot be told apart"),
        (BLAST + "Search has CONVERGED!\n" + BLAST, {}, "line 2: .*rounds, which cannot be told apart"),
    ],
    ids=["no bits", "other columns", "joined", "pairs", "MMseqs2 pairs", "sorted rounds", "shuffled rounds"],
)
def test_refusals(read, text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, "blast", **layout)


@pytest.mark.parametrize(
    ("text", "n_rows"),
    [(FORMAT_7, 1), ("# BLASTP 2.16.0+\n", 0), (FORMAT_7 + CLOSING + FORMAT_7, 2), (FORMAT_7 * 2 + CLOSING, 2)],
    ids=["cut", "cut at once", "second of two", "first of two"],
)
def test_format_7_needs_its_closing_line_or_the_studys_word(read, text, n_rows):
    with pytest.raises(InputError, match=r"cut short.*closing line.*`complete: true`"):
        read(text, "blast")
    assert len(read(text, "blast", complete=True)) == n_rows


def row(query, target, evalue, start=11):
    return query, target, 50, 100, 3, 0, start, start + 99, start, start + 99, evalue, 40


# Each query's rounds. A target may have a second alignment, and a new target may lead.
ROUNDS = [
    [
        [row("Q1", "A", 1e-30), row("Q1", "A", 2, 200), row("Q1", "B", 1e-9), row("Q1", "C", 5)],
        [row("Q1", "D", 1e-40), row("Q1", "A", 1e-35), row("Q1", "B", 1e-20)],
        [row("Q1", "B", 1e-50), row("Q1", "A", 1e-45), row("Q1", "A", 3, 200), row("Q1", "D", 1e-41)],
    ],
    [[row("Q2", "A", 1e-30)], [row("Q2", "A", 1e-25)]],
    [[row("Q3", "A", 0.5), row("Q3", "B", 1)]],
]
LAST_ROUNDS = [(one[0], one[1], one[-2]) for rounds in ROUNDS for one in rounds[-1]]
MARKED = "".join(
    f"# PSIBLAST 2.16.0+\n# Iteration: {number}\n# Query: Q\n{tsv(rows)}"
    for rounds in [*ROUNDS, [[row("Q4", "A", 1)], []]]
    for number, rows in enumerate(rounds, 1)
)
PSI_BLAST = {
    "format 7": f"{MARKED}\nSearch has CONVERGED!\n# BLAST processed 8 queries\n",
    "format 6": "".join("".join(map(tsv, rounds)) + "\nSearch has CONVERGED!\n" for rounds in ROUNDS),
    "never converged": "".join(tsv(rows) for rounds in ROUNDS for rows in rounds),
}


@pytest.mark.parametrize(
    ("name", "block_bytes"),
    [*((name, 9999) for name in PSI_BLAST), ("format 7", 70), ("format 6", 450), ("format 6", 330)],
)
def test_only_each_querys_last_round_counts(read, monkeypatch, name, block_bytes):
    monkeypatch.setattr("benchmark_assets.formats.text.lines.read_chunks.__defaults__", (block_bytes,))
    rows = read(PSI_BLAST[name], "blast", score="evalue")
    assert rows == read(PSI_BLAST[name], "blast", score="evalue", threads=2)
    assert [(one["query"], one["target"], one["score"]) for one in rows] == LAST_ROUNDS


@pytest.mark.parametrize(
    "again",
    [
        [row("Q1", target, 1e-5, 150) for target in "ABC"],
        [row("Q1", target, evalue) for target, evalue in zip("ABC", (1e-30, 1e-9, 5), strict=True)],
        [row("Q1", target, 6) for target in "ABC"][:1],
    ],
    ids=["other alignments", "the same rows", "one pair"],
)
def test_a_pair_that_recurs_is_no_round(read, again):
    rows = [row("Q1", "A", 1e-30), row("Q1", "B", 1e-9), row("Q1", "C", 5), *again]
    assert len(read(tsv(rows), "blast")) == len(rows)


@pytest.mark.skipif(not shutil.which("psiblast"), reason="PSI-BLAST is not installed")
def test_psi_blasts_own_formats_6_and_7_agree(tmp_path):
    family, other = files.residues(120, 1), files.residues(120, 2)
    targets = {f"T{n}": family[: 120 - 15 * n] + files.residues(15 * n + 9, 10 + n) for n in range(6)}
    files.write_files(tmp_path, {"q": files.fasta({"Q1": family, "Q2": other}), "t": files.fasta(targets)})
    for format in "67":
        words = ["psiblast", "-query", "q", "-subject", "t", "-num_iterations", "3", "-outfmt", format, "-out", format]
        subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    unmarked, marked = (without_lines(rows_of(tmp_path / format, "blast")) for format in "67")
    assert unmarked == marked
    assert len(targets) <= len(marked) < (tmp_path / "6").read_text().count("\tsp|T")


@pytest.mark.parametrize(
    "text", [FORMAT_7 + CLOSING, numbered("V", 1, "\t") + QUOTED, *PSI_BLAST.values()], ids=range(5)
)
@settings(max_examples=40)
@given(st.data())
def test_any_damage_gives_sound_hits_or_a_refusal(read, text, data):
    try:
        rows = read(data.draw(damaged(text)), "blast")
    except InputError as refusal:
        assert refusal.cause and refusal.remedy
    else:
        assert all(one["query"] and one["target"] != "*" and 1 <= one["qstart"] <= one["qend"] for one in rows)
