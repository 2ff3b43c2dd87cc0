import gzip
import re

import pyarrow.parquet as pq
import pytest

from benchmark_assets.errors import UsageError
from benchmark_assets.tracks.proteins.calls import parts
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy, fasta, tsv

SOUND = ("Q0", "M0", 11, 110, 21, 120, 50)
SEARCH = {"tool": "mine", "format": "blast", "path": "hits/fast.{relative}.*", "columns": HIT_COLUMNS}


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def searched(toy, relative="mouse"):
    """The search's shard, and its hits without their labels."""
    built = build(toy.file, toy.out, "hits")
    (shard,) = [shard for shard in built.shards("hits") if shard.labels["relative"] == relative]
    return shard, [row for row in built.rows("hits") if row["relative"] == relative]


def places(rows):
    return sorted(tuple(row[key] for key in HIT_COLUMNS[:-1]) for row in rows)


def test_what_does_not_fit_is_dropped_and_counted(toy):
    foreign, itself = [(f"X{n}", *SOUND[1:]) for n in range(20)], ("Q0", "Q0", 1, 9, 1, 9, 5)
    toy.hits([SOUND, SOUND, ("Q0", "Y0", 1, 9, 1, 9, 5), ("Q0", "M0", 1, 9, 1, 401, 5), itself, *foreign])
    shard, rows = searched(toy)
    assert [row["line"] for row in rows] == [1, 2]
    examples = {re.search(r"such as (.*) \(.*line (\d+)", f.detail).groups(): f.count for f in shard.findings}
    assert examples == {("X0 on M0", "6"): 20, ("Q0 on Y0", "3"): 1, ("Q0 on M0", "4"): 1}


def test_a_hit_of_a_protein_on_itself_is_dropped_when_the_relative_has_it(toy):
    toy.write("mouse.fasta", fasta(["M0", "Q0"]))
    toy.hits([SOUND, ("sp|Q0|X", "Q0", 1, 9, 1, 9, 5), ("Q1", "Q0", 1, 9, 1, 9, 5)])
    shard, rows = searched(toy)
    assert ([row["line"] for row in rows], shard.findings) == ([1, 3], ())


@pytest.mark.parametrize(
    ("files", "keys", "reason"),
    [
        ({"tsv": tsv([SOUND, *[("Q0", "Y0", *SOUND[2:])] * 2])}, {}, "line 2: 2 of 3 hits do not fit.*wrong file"),
        ({"tsv.gz": gzip.compress(tsv([SOUND] * 50).encode())[:-9]}, {}, "compressed stream is truncated"),
        ({"1.tsv": "", "2.tsv": ""}, {"chunks": 1}, "has 2 files, and the study says `chunks: 1`"),
    ],
    ids=["other relative", "cut gzip", "chunks"],
)
def test_a_refusal_names_the_file_and_spares_other_searches(toy, files, keys, reason):
    toy.hits([]).unlink()
    for suffix, content in files.items():
        toy.write(f"hits/fast.mouse.{suffix}", content)
    toy.save(searches=[SEARCH | keys])
    refused, sound = build(toy.file, toy.out, "hits").shards("hits")
    assert refused.status == "refused"
    assert re.search(rf"fast\.mouse.*{reason}", refused.reason)
    assert (refused.rows, sound.rows) == (0, 24)


def test_chunks_are_judged_together_and_each_query_stays_in_one_part(toy, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 200)
    written = toy.random_hits()
    toy.hits(written[::2])
    toy.write("hits/fast.mouse.2.tsv.gz", gzip.compress(tsv(written[1::2]).encode()))
    toy.write("hits/fast.mouse.3.tsv", tsv([("X0", *SOUND[1:])]))
    toy.write("hits/fast.mouse.4.tsv", "")
    toy.save(searches=[SEARCH | {"relative": "mouse", "path": "hits/fast.mouse.*", "chunks": 4}])
    shard, rows = searched(toy)
    assert places(rows) == sorted(hit[:-1] for hit in written)
    assert {row["file"] for row in rows} == {"hits/fast.mouse.tsv", "hits/fast.mouse.2.tsv.gz"}
    stored = [pq.read_table(next(toy.out.rglob(f"{shard.folder}/{name}")))["query"] for name in shard.checksums]
    assert len(stored) > 1
    assert sum(len(set(part.to_pylist())) for part in stored) == 6


def test_an_empty_file_is_a_search_that_found_nothing_only_if_the_study_says_so(toy):
    toy.hits([])
    assert "empty: it has no bytes" in searched(toy)[0].reason
    toy.save(searches=[SEARCH | {"complete": True}])
    shard, rows = searched(toy)
    assert (shard.reason, shard.findings, rows) == (None, (), [])


def test_a_search_is_judged_by_the_fasta_files_order_and_the_truths_families(tmp_path):
    toy = Toy(tmp_path, n_proteins=60)
    toy.write("queries.fasta", fasta(f"Q{n}" for n in reversed(toy.numbers)))
    toy.hits([(f"Q{n}", *SOUND[1:]) for n in range(59, 39, -1)])
    toy.hits([(f"Q{n}", f"Y{n - n % 2}", *SOUND[2:-1], n % 2) for n in toy.numbers], relative="yeast")
    cut, backwards = build(toy.file, toy.out, "hits").shards("hits")
    assert "as far as Q40, and the next 40 queries have no hit" in cut.reason
    assert "shares a family then ranks below" in backwards.reason


def test_a_direct_tool_must_name_a_family_of_the_truth(toy):
    toy.save(searches=[{"tool": "mine", "format": "calls", "path": "calls.csv"}])
    toy.write("calls.csv", "protein,family,start,end,score\nQ1,PF00001.28,11,110,5\nQ1,other,1,9,5\n")
    assert [row["family"] for row in searched(toy, None)[1]] == ["PF00001", "other"]
    toy.write("calls.csv", "protein,family,start,end,score\nQ1,Pkinase,11,110,5\n")
    assert "none of its families (Pkinase) is in any truth set" in searched(toy, None)[0].reason


def test_two_entries_cannot_read_one_search_in_two_ways(toy):
    with pytest.raises(UsageError, match="two entries give mine / default / mouse"):
        build(toy.save(searches=[SEARCH, SEARCH | {"zero_based": True}]), toy.out, "hits")
