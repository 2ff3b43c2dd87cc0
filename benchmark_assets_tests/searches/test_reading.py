"""One search, from its files to the hits that fit the study or to a refusal."""

import gzip
import random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.searches import direction, protein_index, reading
from benchmark_assets.searches.completeness import require_whole_set
from benchmark_assets.searches.protein_index import ProteinIndex
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.store.records import InputFile
from benchmark_assets.study.layout import Layout
from benchmark_assets_tests.toy import HIT_COLUMNS, tsv


def index(names, has_stop=False, **options):
    """Proteins of 400 residues, in the FASTA file in this order. The n-th is of family n modulo 10."""
    known = {"protein": names, "length": [400] * len(names), "position": range(len(names))}
    families = pa.table({"protein": names, "family": [f"F{n % 10}" for n in range(len(names))]})
    proteins = pa.table(known | {"has_stop": [has_stop] * len(names)}).sort_by("protein")
    return ProteinIndex(proteins, families, **options)


QUERIES, TARGETS = index([f"Q{n}" for n in range(200)]), index([f"T{n}" for n in range(200)])


def hit(query=0, target=0, score=50, qend=110, tend=120):
    query, target = (f"{side}{name}" if isinstance(name, int) else name for side, name in zip("QT", (query, target)))  # noqa: B905
    return query, target, 11, qend, 21, tend, score


def searched(queries):
    return [hit(query, query) for query in queries]


class Search:
    def __init__(self, folder, files, queries=QUERIES, targets=TARGETS, with_evalue=False, **layout):
        inputs = []
        for name, content in (files if isinstance(files, dict) else {"hits.tsv": files}).items():
            content = tsv(content) if isinstance(content, list) else content
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            inputs.append(InputFile(name, folder / name, "", 0, ""))
        layout = layout if "format" in layout else {"format": "blast", "columns": HIT_COLUMNS, **layout}
        self.reader = SearchReader(inputs, Layout(**layout), queries, targets, with_evalue)
        self.rows = [row for batch in self.reader for row in batch.to_pylist()]
        for row in self.rows:
            row["query"] = queries.accessions[row["query"]].as_py()
            if targets is not None:
                row["target"] = targets.accessions[row["target"]].as_py()

    def cells(self, *columns):
        return [tuple(row[name] for name in columns) for row in self.rows]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    return lambda files, **options: Search(folder, files, **options)


@pytest.mark.parametrize(
    ("ours", "written"),
    [
        ("P12345", "sp|P12345|A_HUMAN"),
        ("P12345", "AF-P12345-F1-model_v4.cif.gz_A"),
        ("P12345", "P12345_A"),
        ("P12345", "P12345_MODEL_1_A"),
        ("P12345", "P12345_unrelaxed_rank_001_alphafold2_ptm_model_3_seed_000.pdb"),
        ("P12345", "sp_P12345_A_HUMAN_relaxed_rank_1_model_2_A"),
        ("P12345", "P12345_model_0.cif"),
        ("P12345", "P12345-i3"),
        ("gene_A", "gene_A_A"),
        ("XP_900001.1", "ref|XP_900001.1|"),
        ("XP_900001.1", "gi|5|ref|XP_900001.1|"),
        ("XP_900001.1", "XP_900001"),
        ("AAB12345.2", "gb|AAB12345.2|"),
        ("1ABC_A", "pdb|1ABC|A"),
        ("orf6", "lcl|orf6"),
        ("lcl|orf6", "orf6"),
        ("gnl|lab|orf6", "orf6"),
        ("gnl|lab|orf6", "lab:orf6"),
        ("gnl|lab|orf6", "gnl_lab_orf6_unrelaxed_rank_001_x"),
        ("gi|5|ref|XP_900001.1|", "XP_900001.1"),
        ("gi|5|ref|XP_900001.1|", "ref|XP_900001.1|"),
        ("gi|5|ref|XP_900001.1|", "XP_900001"),
        ("pir||S12345", "S12345"),
        ("consensus_orf6", "orf6"),
    ],
)
def test_a_name_that_a_tool_rewrote_is_resolved_on_either_side(read, ours, written):
    proteins = index([ours, "other"])
    assert read([hit(written, 0)], queries=proteins).cells("query") == [(ours,)]
    assert read([hit(0, written)], targets=proteins).cells("target") == [(ours,)]


def test_the_exact_name_comes_first_and_a_look_alike_is_foreign(read):
    proteins = index(["g1", "g1_A", "XP_900001.1", "g2.1"], others=["g1", "g1_B"])
    written = ["g1_A", "g1_A.pdb", "g1_A_A", "g1_C", "g1_B", "g1_2", "XP_900001.2", "g2"]
    search = read([hit(name) for name in written], queries=proteins)
    assert search.cells("query") == [("g1_A",), ("g1_A",), ("g1_A",), ("g1",)]
    assert search.reader.n_foreign_queries == 4


def test_a_name_that_fits_two_proteins_is_refused(read):
    proteins = index(["gnl|a|orf6", "lcl|orf6"])
    with pytest.raises(InputError, match=r"line 2: the target 'orf6' could be any of gnl\|a\|orf6, lcl\|orf6"):
        read([hit(0, "lcl|orf6"), hit(0, "orf6")], targets=proteins)


def test_fragments_are_shifted_however_few_names_are_remembered(read, monkeypatch):
    monkeypatch.setattr(protein_index, "MAX_REMEMBERED_NAMES", 0)
    proteins = index(["Q1"])
    for _ in range(2):
        search = read([hit("AF-Q1-F2-model_v4", "AF-T1-F2-model_v4_A"), hit("Q1")], queries=proteins)
        assert search.cells("qstart", "qend", "tstart", "tend") == [(211, 310, 221, 320), (11, 110, 21, 120)]


def test_a_track_may_bring_its_own_rewritings_and_have_no_lengths(read):
    domains = ProteinIndex(pa.table({"protein": ["d1", "d1.1", "d2"]}), rewritings=lambda name: [name, name[:2]])
    text = "query,target,score\nd1.1,d2/a.1,5\nd1.pdb,d1.1,4\nd2,d2.pdb,9\n"
    search = read(text, queries=domains, targets=domains, format="pairs")
    assert search.rows == [
        {"query": "d1.1", "target": "d2", "score": 5, "line": 2, "file": 0},
        {"query": "d1", "target": "d1.1", "score": 4, "line": 3, "file": 0},
    ]


def test_pairs_from_a_blast_table_and_its_e_values(read):
    search = read("Q1\tT1\t1e-5\t40\n", columns=["query", "target", "evalue", "bits"], with_evalue=True)
    assert search.rows == [{"query": "Q1", "target": "T1", "score": 40, "evalue": 1e-5, "line": 1, "file": 0}]
    assert read([hit(199)], with_evalue=True).cells("evalue") == [(None,)]


def test_what_does_not_fit_is_dropped_and_counted(read):
    rows = [hit(199), hit(199), hit(199, "Y0"), hit(199, tend=401), hit(199, "Q199"), *[hit("X0")] * 20]
    search = read(rows)
    assert search.cells("line") == [(1,), (2,)]
    found = {(dropped.pair, dropped.line, dropped.count) for dropped in search.reader.dropped}
    assert found == {("X0 on T0", 6, 20), ("Q199 on Y0", 3, 1), ("Q199 on T0", 4, 1)}


def test_a_hit_may_end_on_the_stop_codon(read):
    rows = [hit(qend=401), hit(qend=402), hit()]
    assert read(rows, queries=index(["Q0"], has_stop=True)).cells("qend") == [(400,), (110,)]
    assert read(rows[::2], queries=index(["Q0"])).cells("qend") == [(110,)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [hit("T0", "Q0")],
            "none of the search's 1 rows names a query.* such as T0, and the study such as Q0.*swapped",
        ),
        ([hit(), hit(0, "Y0"), hit(0, "Y1")], "line 2: 2 of 3 hits do not fit.* such as Y0, and the study such as T0"),
        (
            [hit()] * 94 + [hit(tend=401)] * 6,
            r"line 95: 6 of 100 hits \(6%\) end past a sequence.*positions are swapped",
        ),
    ],
    ids=["swapped names", "other relative", "swapped positions"],
)
def test_a_search_of_other_proteins_is_refused(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(rows, complete=True)


def test_one_hit_in_twenty_may_end_past_its_sequence(read):
    assert len(read([hit(199)] * 95 + [hit(199, tend=401)] * 5).rows) == 95


def chunks(*ranges):
    return {f"hits.{number}.tsv": searched(queries) for number, queries in enumerate(ranges, 1)}


UNFINISHED = {
    "no bytes": ("", "empty: it has no bytes"),
    "none in any chunk": ({"1.tsv": "", "2.tsv.gz": gzip.compress(b"")}, "empty: it has no bytes"),
    "cut": (searched(range(170)), "as far as Q169, and the next 30 queries have no hit"),
    "cut, with gaps": (searched(range(0, 160, 13)), "the next 43 queries have no hit, against at most 12"),
    "cut chunk": (chunks(range(50), range(100, 200)), r"hits\.1\.tsv: .* the next 50 queries"),
    "empty chunk": (chunks(range(70), [], range(140, 200)), r"hits\.1\.tsv: .* the next 70 queries"),
    "no last chunk": (chunks(range(70), range(70, 140)), r"hits\.2\.tsv: .* the next 60 queries"),
    "no first chunk": (chunks(range(70, 140), range(140, 200)), "first chunk seems to be missing"),
    "gap": ({"1.tsv": [hit(199)], "3.tsv": ""}, "a chunk of the search is missing.* no 2"),
    "backup": ({"a.tsv": [hit(199)], "a.tsv.bak": [hit(199)]}, r"a\.tsv\.bak: it looks like a copy of a\.tsv"),
}


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_search_is_refused_unless_the_study_vouches_for_it(read, name):
    files, message = UNFINISHED[name]
    with pytest.raises(InputError, match=f"{message}.*`complete: true`"):
        read(files)
    assert not read(files, complete=True).reader.dropped


FINISHED = {
    "found nothing": "# nothing\n",
    "29 left": searched(range(171)),
    "gaps as long": searched(range(0, 160, 15)[:-1]) + searched([154]),
    "late start": searched(range(20, 150)),
    "in another order": searched([1, 0, *range(2, 100)]),
    "closing line": tsv(searched(range(100))) + "# BLAST processed 200 queries\n",
    "unaligned rows": searched(range(100)) + [(f"Q{n}", "*", -1, -1, -1, -1, -1) for n in range(100, 200)],
    "chunks": chunks(range(100), [], range(100, 200)),
    "chunks of the targets": chunks(range(100), range(200)),
    "a file for each query": chunks(*([n] for n in [*range(10), *range(50, 60), 199])),
}


@pytest.mark.parametrize("name", FINISHED)
def test_a_search_that_may_well_have_finished_is_read(read, name):
    files = FINISHED[name]
    texts = [
        tsv(rows) if isinstance(rows, list) else rows
        for rows in (files.values() if isinstance(files, dict) else [files])
    ]
    assert len(read(files).rows) == "".join(texts).count("\tT")


def test_the_order_is_followed_from_batch_to_batch(read, monkeypatch):
    monkeypatch.setattr(reading, "MIN_BATCH_ROWS", 1)
    monkeypatch.setattr("benchmark_assets.formats.text.lines.read_chunks.__defaults__", (500,))
    with pytest.raises(InputError, match="as far as Q99"):
        read(searched(range(100)))
    assert read(chunks(range(100), range(100, 200))).cells("file") == [(0,)] * 100 + [(1,)] * 100


def verdict(names, tmp_path, **layout):
    try:
        require_whole_set(
            [InputFile(name, tmp_path / name, "", 0, "") for name in names], Layout(format="blast", **layout)
        )
    except InputError as refusal:
        return refusal.cause
    return None


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("h.tsv h.tsv.old", "copy of h.tsv"),
        ("h.tsv.gz h.tsv.2024-01-01.gz", "copy of h.tsv.gz"),
        ("h.tsv h.tsv.1", "copy"),
        ("h.tsv h_backup.tsv", "copy"),
        ("h.tsv h.old2.tsv", "copy"),
        ("h.tsv h(1).tsv", "copy"),
        ("a/h.tsv a/old/h.tsv", "copy"),
        ("h.tsv h.tsv.gz", "both compressed and not"),
        ("h_000.tsv h_001.tsv.gz h_004.tsv", "no 2, 3"),
        ("s7/2/h.2.tsv s7/3/h.3.tsv", "no 1"),
        ("job881_11.m8 job881_12.m8 job881_13.m8 job881_15.m8", "no 14"),
        ("from0 from1000 from3000", "no 2000"),
        ("h.1of3.tsv h.2of3.tsv", "count 3 chunks, and there are 2"),
        ("h.0.tsv h.1.tsv h.2.tsv", None),
        ("h.tsv h.2.tsv h.3.tsv", None),
        ("h.tsv.1 h.tsv.2", None),
        ("q1.t1 q1.t2 q2.t1 q2.t2", None),
        ("1-500.tsv 501-1000.tsv 1001-1234.tsv", None),
        ("P04439.tsv P04440.tsv P13747.tsv", None),
        ("run_20240101.tsv run_20240103.tsv", None),
        ("old/a.tsv old/b.tsv gold.tsv g.tsv", None),
    ],
)
def test_what_the_names_of_a_searchs_files_show(tmp_path, names, cause):
    found = verdict(names.split(), tmp_path)
    assert cause in found if cause else found is None


def test_the_study_may_count_the_chunks(tmp_path):
    assert verdict(["1", "3"], tmp_path, chunks=2) is None
    assert "the study says `chunks: 3`" in verdict(["1", "3"], tmp_path, chunks=3, complete=True)


@given(st.lists(st.text("0129./_ofbak(", min_size=1, max_size=20).map("x{}x".format), min_size=1, unique=True))
def test_any_names_are_judged(tmp_path, names):
    assert verdict(names, tmp_path, chunks=len(names) + 1)
    assert verdict(names, tmp_path, complete=True) is None
    assert verdict(names, tmp_path) != ""


def scored(score_of, n_hits=300):
    """Half of the hits share a family, and `score_of` is told which."""
    draw = random.Random(0)
    return [hit(n % 200, (n + n % 2) % 200, score_of(n % 2 == 0, draw.random())) for n in range(n_hits)]


def test_a_score_by_which_relatives_rank_last_needs_a_direction(read, monkeypatch):
    monkeypatch.setattr(direction, "MAX_SAMPLED_HITS", 101)
    monkeypatch.setattr(reading, "MIN_BATCH_ROWS", 1)
    distances = scored(lambda is_related, noise: noise + 0.5 * (not is_related), 298)
    distances = random.Random(0).sample(distances, len(distances))
    with pytest.raises(InputError, match=r"a higher score .* shares a family then ranks below.*lower_is_better"):
        read({"1.tsv": distances[:99], "2.tsv": distances[99:]})
    assert [read(distances, lower_is_better=way).reader.lower_is_better for way in (True, False)] == [True, False]
    assert not read(scored(lambda is_related, noise: noise)).reader.lower_is_better
    assert read(distances, columns=[*HIT_COLUMNS[:-1], "evalue"], score="evalue").reader.lower_is_better


def test_a_direct_tools_direction_is_judged_by_its_families(read):
    def calls(sign):
        rows = [(f"Q{n}", f"F{(n + n % 2) % 10}", 1, 9, sign * (n % 2)) for n in range(200)]
        return read(tsv(rows, ("protein", "family", "start", "end", "score")), targets=None, format="calls")

    assert calls(-1).reader.families == {"F0", "F2", "F4", "F6", "F8"}
    with pytest.raises(InputError, match="shares a family"):
        calls(1)


def test_a_ranking_that_reverses_the_one_by_bits_needs_a_direction(read):
    layout = {"columns": [*HIT_COLUMNS, "evalue"], "score": "evalue", "complete": True}
    tm_scores = [(*hit(n, n, 20 + n), 0.2 + n / 100) for n in range(10)]
    with pytest.raises(InputError, match=r"a lower evalue .* reverse of the order by bits.*lower_is_better"):
        read(tm_scores, **layout)
    assert len(read(tm_scores, **layout, lower_is_better=False).rows) == 10
    assert len(read([(*row[:-1], 1 - row[-1]) for row in tm_scores], **layout).rows) == 10
