import random

import pytest
from Bio.Align import PairwiseAligner
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.tracks.proteins.reference.alignment import closest_identities
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.building import Built, build
from benchmark_assets_tests.toy import Toy

DOMAIN = files.residues(40)
HEADER = "protein family start end identity"
PROTEOMES = {
    "queries.fasta": files.fasta({"Q1": "PPPPP" + DOMAIN + DOMAIN, "Q2": DOMAIN}),
    "mouse.fasta": files.fasta({"M1": "GG" + DOMAIN[:30], "M2": DOMAIN}),
    "truth.tsv": files.annotation_table(
        [("Q1", "A", 6, 45), ("Q1", "A", 46, 85), ("Q2", "B", 1, 40), ("M1", "A", 3, 32), ("M2", "C", 1, 40)]
    ),
}


def by_biopython(query, targets):
    """The best of every co-optimal alignment, with Biopython's own idea of BLASTP's scores."""
    aligner = PairwiseAligner("blastp", mode="local")
    scores = {target: aligner.score(query, target) for target in targets}
    closest = [target for target, score in scores.items() if score == max(scores.values())]
    counts = [found.counts().identities for target in closest for found in aligner.align(query, target)]
    return 100 * max(counts, default=0) / len(query)


def identity(query, *targets):
    return closest_identities([query], targets)[query]


def identities(folder, tables={}, **keys):  # noqa: B006
    contents = PROTEOMES | {name: files.table(HEADER, rows) for name, rows in tables.items()}
    built = build(files.write_study(folder, contents, **keys), folder / "out", "identity")
    warnings = [finding.detail for shard in built.shards("identity") for finding in shard.findings]
    return {
        (row["relative"], row["protein"], row["start"]): row["identity"] for row in built.rows("identity")
    }, warnings


def test_a_gap_of_one_costs_twelve():
    # Beyond the gap, AIK adds 13, and AIS only 12.
    assert identity("WCHYFAIK", "WCHYFPAIK") == 100
    assert identity("WCHYFAIS", "WCHYFPAIS") == 62.5


def test_the_closest_is_the_best_scoring_and_ties_go_to_the_most_identical():
    assert identity("WWAAAA", "WW", "AAAA") == 100 * 2 / 6
    assert identity("HPPPAA", "H", "AA") == identity("HPPPAA", "AA", "H") == 100 * 2 / 6
    assert identity("HPPPPPPPPPPPPAA", "AAGGGGGGH") == identity("AAPPPPPPPPPPPPH", "HGGGGGGAA") == 100 * 2 / 15


def test_unusual_residues():
    assert identity("WUOJBZW", "WUOJBZW") == 100
    assert identity("WWUWW", "WWCWW") == identity("WWXWW", "WWXWW") == identity("WW*WW", "WW*WW") == 80
    assert identity("W", "P") == identity("XXX", "XXX") == 0


def test_scores_beyond_sixteen_bits():
    assert identity("W" * 3100, "W" * 3100, "W" * 3050, "W") == 100


@given(st.lists(st.text("ASWHK", min_size=1, max_size=25), min_size=2, max_size=6))
def test_order_and_direction_do_not_matter(sequences):
    query, *targets = sequences
    found = identity(query, *targets)
    assert found == identity(query[::-1], *(target[::-1] for target in reversed(targets)))
    assert found == by_biopython(query, targets)


def test_real_domains_agree_with_biopython(shared, tmp_path):
    built = build(shared / "proteins/study.yaml", tmp_path, "identity", "reachability")
    sequences = {row["protein"]: row["sequence"] for row in built.rows("proteins")}
    annotations, rows = built.rows("annotations"), built.rows("identity")
    assert len(rows) == sum(row["is_reachable"] for row in built.rows("reachability") if row["relative"])

    def residues(row):
        return sequences[row["protein"]][row["start"] - 1 : row["end"]]

    for row in random.Random(0).sample(rows, 80):
        targets = {residues(a) for a in annotations if (a["relative"], a["family"]) == (row["relative"], row["family"])}
        assert row["identity"] == by_biopython(residues(row), targets)


def test_identity_is_of_the_query_domain_and_only_within_its_family(tmp_path):
    assert identities(tmp_path) == ({("mouse", "Q1", 6): 75, ("mouse", "Q1", 46): 75}, [])


def test_identity_is_aligned_once_per_relative_whatever_the_tools(tmp_path):
    toy = Toy(tmp_path)
    shards = build(toy.save(identity=None), toy.out, "identity").shards("identity")
    assert [shard.labels["relative"] for shard in shards] == ["mouse", "yeast"]
    searches = [toy.study["searches"][0] | {"tool": tool} for tool in ("one", "two")]
    assert build(toy.save(searches=searches), toy.out, "identity").shards("identity") == shards


def test_direct_tools_need_no_identity(tmp_path):
    study = files.write_study(tmp_path, {}, searches=[{"tool": "t", "format": "calls", "path": "calls.tsv"}])
    assert "identity" not in Built(study, tmp_path / "out").run.graph.steps


def test_a_table_stands_for_alignment(tmp_path):
    rows = [("sp|Q1|X", "A", 6, 45, 0.5), ("Q1", "A", 6, 45, 0.5), ("Q1", "A", 46, 85, 33), ("Q2", "B", 1, 40, "NA")]
    found = identities(tmp_path, {"i.tsv": [*rows, ("not_a_query", "A", 1, 2, 3)]}, identity="i.tsv")
    assert found == ({("mouse", "Q1", 6): 0.5, ("mouse", "Q1", 46): 33}, [])


def test_what_does_not_fit_is_warned_of(tmp_path):
    found, warnings = identities(
        tmp_path,
        {"mouse.tsv": [("Q1", "A", 6, 45, 20), ("Q1", "A", 45, 85, 30)]},
        identity="{relative}.tsv",
        relatives={"mouse": "mouse.fasta", "rat": "mouse.fasta"},
    )
    assert found == {("mouse", "Q1", 6): 20, ("rat", "Q1", 6): 75, ("rat", "Q1", 46): 75}
    stray, unlisted, absent = warnings
    assert "no annotation: Q1 A 45-85" in stray
    assert "has the family: Q1 A 46-85" in unlisted
    assert "that of pfam / rat was computed" in absent


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("Q1", "A", 6, 45, 20), ("Q1", "A", 6, 45, 21)], r"line 3: Q1 has identity 21.0 here, but 20.0 in .* line 2"),
        ([("Q1", "A", 6, 45, 0.2), ("Q1", "A", 46, 85, 1)], "scale seems to be 0 to 1"),
        ([("Q1", "A", 6, 45, 100.5)], "line 2: identity 100.5 is not from 0 to 100"),
        ([("Q1", "A", 5, 45, 20)], "no row is an annotation of a query, such as Q1 A 6-45"),
        ([], "no row is an annotation"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        identities(tmp_path, {"i.tsv": rows}, identity="i.tsv")
