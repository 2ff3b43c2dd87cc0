"""Families, clans and a study's own subsets, as they are read and checked."""

import gzip

import pytest

from benchmark_assets.errors import InputError, UsageError
from benchmark_assets.formats.truth.families import read_families
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.toy import tsv

PFAM = tsv(
    [
        ("PF00001", "CL0001", "First", "one", 'The "first", of two'),
        ("PF00002", "", "", "two", "The second"),
        ("PF00003", r"\N", r"\N", "three", "The third"),
    ]
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Pfam-A.clans.tsv.gz", gzip.compress(PFAM.encode(), mtime=0)),
        ("windows.tsv", b"\xef\xbb\xbf" + PFAM.replace("\n", "\r\n").encode()),
        (
            "own.csv",
            b"Name;Family;Clan\none;PF00001.21;CL0001\ntwo;PF00002;NA\nthree;PF00003;No_clan\none;PF00001;CL0001",
        ),
    ],
)
def test_families_are_read_with_their_clans_and_names(toy, name, content):
    families = read_families([toy.write(name, content)])
    assert [(each.family, each.clan, each.name) for each in families] == [
        ("PF00001", "CL0001", "one"),
        ("PF00002", None, "two"),
        ("PF00003", None, "three"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("family\tclan\nA\tX\nA\tY\n", "line 3: A is in Y here, but in X in families.tsv, line 2"),
        ("family\tgroup\nA\tX\n", "gives no family a clan or a name"),
        ("", "gives no family a clan or a name"),
        ("A\tX\n", "there is no column 'family'"),
        (PFAM + "PF00004\tCL0001\n", "line 4: the row has 2 fields"),
    ],
)
def test_a_bad_families_file_is_refused(toy, content, message):
    with pytest.raises(InputError, match=message):
        read_families([toy.write("families.tsv", content)])


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("length(family) > 3", "the function `LENGTH"),
        ("length < 60 or sleep(9) is null", "the function `SLEEP"),
        ("family in (select family from annotations)", "the subquery"),
        ("exists (from annotations)", "the subquery"),
        ("lenght < 60", "no column 'lenght' \\(did you mean 'length'"),
        ('family = "PF00001"', "text goes in single quotes"),
        ("annotations.length < 60", "is not allowed"),
        ("length + 1 < 60", "is not allowed"),
        ("length < 60; select 1", "not a condition"),
        ("length <", "not a condition"),
        ("length", "is a number, where true or false is needed"),
        ("10 < length < 60", "where true or false is needed"),
        ("family in ('A', 7)", "is a number, where text is needed"),
        (" or ".join(["length = 1"] * 200), "levels deep"),
    ],
    ids=lambda text: text[:30],
)
def test_a_condition_outside_the_language_is_refused_with_its_line(toy, condition, message):
    file = toy.save(subsets={"fine": "length < 9", "odd": condition})
    line = 1 + next(at for at, text in enumerate(file.read_text().splitlines()) if text.startswith("  odd:"))
    with pytest.raises(UsageError, match=rf"line {line} \(subsets\.odd.*{message}"):
        load_study(file)


def test_scoring_by_clan_needs_families(toy):
    with pytest.raises(UsageError, match="`by: clan` needs `families`"):
        load_study(toy.save(truth_sets={"pfam": toy.study["truth_sets"]["pfam"] | {"by": "clan"}}))


def test_variants_read_their_file_once_and_odd_subsets_get_warnings(toy):
    toy.write("other.tsv", tsv([("PF00000", "CL1"), ("PF99999", "CL1")], ("family", "clan")))
    toy.save(relatives={"mouse": "mouse.fasta"})
    (first,) = toy.refresh("truth_rows").shards("truth_rows")
    pfam = toy.study["truth_sets"]["pfam"]
    toy.save(
        truth_sets={"pfam": pfam, "clans": pfam | {"families": "other.tsv", "by": "clan"}},
        subsets={"none": "length > 100", "every": "length = 100", "some": "clan is null and protein <> 'Q1'"},
    )

    built = toy.refresh("strata")

    assert [shard.run_id for shard in built.shards("truth_rows")] == [first.run_id]
    assert [(row["family"], row["own_family"]) for row in built.rows("annotations") if row["protein"] == "Q0"] == [
        ("PF00000", "PF00000"),
        ("CL1", "PF00000"),
    ]
    assert [finding.detail for finding in built.shards("strata")[0].findings] == [
        "subset, none, holds none of the 6 annotations of pfam / mouse",
        "subset, every, holds all of the 6 annotations of pfam / mouse",
    ]
    (finding,) = built.shards("families")[0].findings
    assert (finding.check, finding.count) == ("families_fit_truth", 5)
