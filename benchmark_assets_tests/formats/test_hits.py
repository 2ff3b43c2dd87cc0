import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits.direction import is_lower_better
from benchmark_assets.study.layout import Layout
from benchmark_assets_tests.damage import damaged
from benchmark_assets_tests.formats.hit_files import BLAST, HIT, reader, rows_of
from benchmark_assets_tests.reference_files import interproscan_row


def domain_table(target, query):
    """Every number of the row differs, so that no field can stand in for another."""
    return (
        "#      --- full sequence --- ---- this domain ----\n# target name  accession  tlen query name\n#----- ----\n"
        f"{target} 400 {query} 300 1e-30 99.5 0.1 1 2 1e-9 1e-8 -2.5 0.2 11 110 23 118 21 120 0.97 a  description\n"
        "#\n# Program: simulated\n# [ok]\n"
    )


CALL = {"query": "Q1", "family": "PF00001", "qstart": 21, "qend": 120, "score": -2.5}
FILES = {
    "phmmer": (domain_table("T1 -", "Q1 -"), HIT | {"line": 4}),
    "jackhmmer": (domain_table("T1 -", "Q1 -"), HIT | {"line": 4}),
    "hmmscan": (domain_table("Kinase PF00001", "Q1 -"), CALL | {"line": 4}),
    "hmmsearch": (domain_table("Q1 -", "PF00001 -"), CALL | {"line": 4}),
    "blast": (BLAST, HIT | {"line": 1}),
    "table": ("target,query,qstart,qend,tstart,tend,score\nT1,Q1,11,110,21,120,-2.5\n", HIT | {"line": 2}),
    "calls": ("protein,family,start,end,score\nQ1,PF00001,21,120,-2.5\n", CALL | {"line": 2}),
    "pairs": ("query,target,score\nQ1,T1,-2.5\n", {"query": "Q1", "target": "T1", "score": -2.5, "line": 2}),
    "pfam_scan": (
        "# pfam_scan.pl\n\nQ1  23 118  21 120 PF00001  Kinase Domain  1 50 55  -2.5  1e-8  1 No_clan\n",
        CALL | {"line": 3},
    ),
    "interproscan": (
        interproscan_row("Q1", "PTHR1", 1, 9, analysis="PANTHER")
        + "Q1\tabc\t300\tPfam \tPF00001\t\t21\t120\t1.5E-9\tT\t01-01-2024\n",
        CALL | {"score": 1.5e-9, "line": 2},
    ),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    return reader(tmp_path_factory.mktemp("hits") / "hits.txt")


@pytest.mark.parametrize("format", FILES)
def test_each_format_gives_its_fields(read, format):
    text, row = FILES[format]
    assert read(text, format) == read("\ufeff" + text.replace("\n", "\r\n") + "\r\n", format) == [row]
    assert read("", format) == []


@pytest.mark.parametrize(
    "text",
    [
        f"# BLASTP 2.16.0+\n# Query: Q1\n# 1 hits found\n{BLAST}# BLAST processed 1 queries\n",
        "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore\n".replace(" ", "\t")
        + BLAST,
        f"My search\n\n{BLAST}",
        BLAST.replace("\n", "\t\n"),
        BLAST.replace("\t", ","),
        BLAST.replace("\t", "  "),
        BLAST.replace("\t", ";").replace(".", ","),
    ],
    ids=["format 7", "header", "title", "last tab", "commas", "spaces", "decimal commas"],
)
def test_ways_to_save_a_blast_table(read, text):
    (row,) = read(text, "blast")
    assert row.items() >= HIT.items()


def test_columns_score_and_zero_based(read):
    columns = ["sseqid", "qseqid", "score", "bitscore", "qstart", "qend", "sstart", "send", "evalue"]
    text = "T1\tQ1\t77\t-2.5\t11\t110\t21\t120\tinf\n"
    assert read(text, "blast", columns=columns) == [HIT | {"line": 1}]
    assert read(text, "blast", columns=columns, score="score")[0]["score"] == 77
    assert read(text, "blast", columns=columns, score="evalue")[0]["score"] == math.inf
    text = "q,target,from,qend,tstart,tend,score,bits\nQ1,T1,10,110,20,120,77,-2.5\n"
    own = {"query": "q", "qstart": "from", "score": "bits"}
    assert read(text, "table", columns=own, zero_based=True) == [HIT | {"line": 2}]
    text = "id,family,start,end,z\nQ1,PF00001,20,120,-2.5\n"
    assert read(text, "calls", columns={"protein": "id"}, score="z", zero_based=True) == [CALL | {"line": 2}]


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ({"format": "blast"}, False),
        ({"format": "blast", "score": "evalue"}, True),
        ({"format": "table", "columns": {"score": "Region E-value"}}, True),
        ({"format": "calls", "score": "p_value"}, True),
        ({"format": "table", "score": "minus_log_evalue", "lower_is_better": False}, False),
        ({"format": "table", "score": "rmsd", "lower_is_better": True}, True),
        ({"format": "interproscan"}, True),
    ],
)
def test_which_scores_are_better_when_lower(layout, expected):
    assert is_lower_better(Layout(**layout)) is expected


PHMMER = FILES["phmmer"][0]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (PHMMER.removesuffix("# [ok]\n"), {"format": "phmmer"}, r"line 2: .*truncated.*\[ok\]"),
        (PHMMER.removesuffix("# [ok]\n") + PHMMER, {"format": "phmmer"}, "line 2: .*truncated"),
        (PHMMER.partition(" 0.97")[0], {"format": "phmmer"}, "line 4: the row has 21 fields"),
        ("# --- full sequence ---- --- best 1 domain ----\n", {"format": "hmmscan"}, "no coordinates. Use --domtblout"),
        (BLAST, {"format": "phmmer"}, "line 1: the row has 12 fields, not at least 22"),
        (PHMMER.replace("T1 -", "T1 human -"), {"format": "phmmer"}, "line 4: .*If a name holds a space"),
        (PHMMER.replace("Q1 -", "Q1 2 -"), {"format": "phmmer"}, "line 4: .*If a name holds a space"),
        (FILES["pfam_scan"][0][:-14], {"format": "pfam_scan"}, "line 3: the row has 13 fields"),
        (BLAST.replace("1e-30", "-30"), {"format": "blast", "score": "evalue"}, "not an E-value.*lower_is_better"),
        (BLAST, {"format": "interproscan"}, "status T"),
        (PHMMER, {"format": "blast"}, "line 4: the row has 24 fields, not 12"),
        (BLAST + BLAST[:20], {"format": "blast"}, "line 2: the row has 7 fields, not 12. If the file was cut short"),
        ("Q1\tT1\t0.5\t1e-5\n", {"format": "blast"}, "no coordinates"),
        ("query,target,score\nQ1,T1,5\n", {"format": "table"}, "no coordinates"),
        (BLAST.replace("11\t110", "110\t11"), {"format": "blast"}, "reversed: qstart 110 is after qend 11"),
        (BLAST.replace("\t21", "\t0"), {"format": "blast"}, "tstart is 0.*zero_based: true"),
        (BLAST.replace("-2.5", "nan"), {"format": "blast"}, "score has no value"),
        (BLAST.replace("-2.5", "inf"), {"format": "blast"}, "the score is inf"),
        (BLAST.replace("1e-30", "-inf"), {"format": "blast", "score": "evalue"}, "the score is -inf"),
        (BLAST, {"format": "blast", "score": "evalu"}, "no column 'evalu' .did you mean 'evalue'"),
        ("target\tquery" + "\tx" * 10 + f"\n{BLAST}", {"format": "blast"}, "'target' where 'query' is expected"),
        (FILES["table"][0], {"format": "table", "columns": {"q": "query"}}, "has the key 'q'. Its keys are our names"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)
def test_refusals(read, text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, **layout)


def test_scores_that_look_like_e_values_need_a_direction(read):
    swapped = BLAST.replace("1e-30\t-2.5", "99\t1e-30")
    with pytest.raises(InputError, match=r"as E-values do.*lower_is_better"):
        read(swapped, "blast")
    for direction in (True, False):
        assert read(swapped, "blast", lower_is_better=direction)[0]["score"] == 1e-30


@pytest.mark.parametrize(
    ("names", "is_in_doubt"),
    [
        ("neg_log10_evalue -log10(pvalue) minusLogEvalue logEvalue ln_pvalue 1-pvalue inv_evalue", True),
        ("distance cosine_dist RMSD rank energy qvalue FDR p_adj eval pval logP E", True),
        ("evalue aln_evalue homolog_evalue i-Evalue P-value score bits alntmscore lddt prob neg_distance", False),
        ("similarity log_odds aq q_cov region_poisson_score neg_log_p", False),
    ],
)
def test_a_name_that_could_rank_either_way_needs_a_direction(read, names, is_in_doubt):
    for name in names.split():
        text = f"query,target,{name}\nQ1,T1,5\n"
        assert read(text, "pairs", score=name, lower_is_better=False)[0]["score"] == 5
        with pytest.raises(InputError, match="lower_is_better") if is_in_doubt else contextlib.nullcontext():
            read(text, "pairs", score=name)


@pytest.mark.parametrize("format", ["phmmer", "hmmscan", "hmmsearch", "pfam_scan"])
def test_hmmer_may_rank_by_a_domains_own_e_value(read, format):
    assert read(FILES[format][0], format, score="evalue")[0]["score"] == 1e-8
    assert is_lower_better(Layout(format=format, score="evalue"))


@pytest.mark.parametrize("format", ["blast", "pairs", "phmmer"])
def test_threads_give_the_same_rows_in_the_same_order(read, monkeypatch, format):
    monkeypatch.setattr("benchmark_assets.formats.text.lines.read_chunks.__defaults__", (100,))
    text = FILES[format][0] * 20
    assert read(text, format, threads=3) == read(text, format)
    with pytest.raises(InputError, match=f"line {text.count(chr(10)) + 1}: the row has 1 field"):
        read(f"{text}cut\n{text}", format, threads=3)


def test_pyhmmers_tables_need_the_studys_word(read):
    text = PHMMER.removesuffix("# [ok]\n") * 2
    with pytest.raises(InputError, match=r"pyhmmer.*`complete: true`"):
        read(text, "phmmer")
    assert len(read(text, "phmmer", complete=True)) == 2


def test_interproscan_6_counts_only_pfams_own_matches(read):
    def version_6(analysis, source):
        return interproscan_row("Q1", "PF00001", 21, 120, analysis=analysis).replace("\tT\t", f"\t{source}\t")

    text = (
        version_6("Pfam", "InterPro-N") + version_6("Pfam", "Pfam") + version_6("Pfam.", "T") + version_6("Pfam-N", "T")
    )
    assert [row["line"] for row in read(text, "interproscan")] == [2, 3]
    assert read(version_6("Coils", "Coils"), "interproscan") == []


def test_hmmer_tables_may_be_joined_or_stripped_of_comments(read):
    assert [row["line"] for row in read(PHMMER * 2, "phmmer")] == [4, 11]
    assert read(PHMMER.splitlines()[3], "phmmer") == [HIT | {"line": 1}]


@pytest.mark.parametrize("format", sorted(FILES.keys() - {"jackhmmer", "hmmsearch"}))
@settings(max_examples=50)
@given(st.data())
def test_any_damage_gives_sound_hits_or_a_refusal(read, format, data):
    try:
        rows = read(data.draw(damaged(FILES[format][0] * 2)), format)
    except InputError as refusal:
        assert refusal.cause and refusal.remedy
    else:
        assert all(
            row["query"] and 1 <= row.get("qstart", 1) <= row.get("qend", 1) and row["score"] is not None
            for row in rows
        )


RESEEK = ["query", "target", "qlo", "qhi", "ql", "tlo", "thi", "tl", "pctid"]


@pytest.mark.parametrize(
    ("name", "layout", "fields"),
    [
        ("foldseek/pdb_chain_vs_afdb.m8", {}, (0, 1, 6, 7, 8, 9, 11)),
        ("foldseek/uniprot_pdb_vs_afdb.m8", {}, (0, 1, 6, 7, 8, 9, 11)),
        ("hhsuite/P04439_vs_mouse.blasttab.tsv", {}, (0, 1, 6, 7, 8, 9, 11)),
        ("reseek/default_columns.tsv", {"columns": [*RESEEK, "pvalue"], "score": "pvalue"}, (0, 1, 2, 3, 5, 6, 9)),
        ("reseek/evalue_aq_columns.tsv", {"columns": [*RESEEK, "evalue", "aq"], "score": "aq"}, (0, 1, 2, 3, 5, 6, 10)),
    ],
)
def test_real_blast_style_files(shared, name, layout, fields):
    file = shared / "proteins/formats" / name
    cells = [[line.split("\t")[at] for at in fields] for line in file.read_text().splitlines()]
    rows = [[row[key] for key in HIT] for row in rows_of(file, "blast", **layout)]
    assert rows == [[*row[:2], *map(float, row[2:])] for row in cells]


@pytest.mark.parametrize("program", ["hmmscan", "hmmsearch"])
def test_real_hmmer_tables_agree_with_biopython(shared, program):
    from Bio import SearchIO

    file = shared / f"proteins/formats/hmmer/{program}_3.1b1.domtblout"
    with file.open() as text:
        domains = [hsp for result in SearchIO.parse(text, f"{program}3-domtab") for hsp in result.hsps]
    expected = [
        (d.query_id if program == "hmmscan" else d.hit_id, d.env_start + 1, d.env_end, d.bitscore) for d in domains
    ]
    assert [(r["query"], r["qstart"], r["qend"], r["score"]) for r in rows_of(file, program)] == expected
    assert expected


def test_real_tables_of_kmerseek_and_interproscan(shared):
    formats = shared / "proteins/formats"
    own = {"query": "query_name", "qstart": "query_start", "qend": "query_end", "score": "length"}
    own |= {"target": "match_name", "tstart": "match_start", "tend": "match_end"}
    regions = rows_of(formats / "kmerseek/regions_2025.csv", "table", columns=own, zero_based=True)
    assert len(regions) == 5
    assert all(row["qend"] - row["qstart"] + 1 == row["score"] and "CED9" in row["query"] for row in regions)
    file = formats / "interproscan/ecoli_head.tsv"
    assert len(rows_of(file, "interproscan")) == file.read_text().count("\tPfam\t") > 0
    for name, format in (
        ("kmerseek/protein_level_2025.csv", "table"),
        ("foldseek/custom_columns_no_coordinates.tsv", "blast"),
    ):
        with pytest.raises(InputError, match="no coordinates"):
            rows_of(formats / name, format)
