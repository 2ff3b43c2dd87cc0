"""What the reading commands say of searches that have no scores of annotation."""

import pytest

import benchmark_assets
from benchmark_assets.errors import UsageError
from benchmark_assets.inspection.diff import diff
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.toy import Toy, tsv


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Two tools with positions and one without. Yeast has no annotation."""
    toy = Toy(tmp_path_factory.mktemp("unscored"))
    toy.annotate([(f"{letter}{n}", f"PF{n:05}", 11, 110) for letter in "QM" for n in toy.numbers])
    toy.write("pairs.tsv", tsv([("Q0", "M0", 9)], ("query", "target", "score")))
    (mine,) = toy.study["searches"]
    pairs = {"tool": "whole", "format": "pairs", "path": "pairs.tsv", "relative": "mouse"}
    toy.save(searches=[mine, mine | {"tool": "other", "dedup": False}, pairs])
    toy.refresh()
    return benchmark_assets.open(toy.out)


@pytest.mark.parametrize(
    ("tool", "options", "reason"),
    [
        ("mine", {"relative": "yeast"}, "yeast has no annotation in pfam"),
        ("other", {"relative": "mouse", "calls": "dedup"}, "dedup: false"),
        ("whole", {}, "no positions"),
    ],
)
def test_diagnose_says_why(results, tool, options, reason):
    with pytest.raises(UsageError, match=reason):
        results.diagnose(tool, **options)


def test_a_tool_of_pairs_is_compared_on_pairs_from_either_side(results):
    assert results.versus("mine", "whole").mean.difference == -results.versus("whole", "mine").mean.difference != 0


@pytest.mark.parametrize("table", ["outcomes", "annotation_outcomes", "fmax_resamples"])
def test_one_tool_is_read_from_the_files_that_tools_share(results, table):
    every = results.table(table)
    assert set(every.tool) == {"mine", "other"}
    assert results.table(table, tool="other").equals(every[every.tool == "other"].reset_index(drop=True))


def test_results_without_a_score_can_be_compared(toy):
    for relative in ("mouse", "yeast"):
        toy.write(f"hits/fast.{relative}.tsv", "Q0\tM0\n")
    toy.refresh()
    assert diff(Snapshot.published(toy.out), Snapshot.published(toy.out)) == []
    with pytest.raises(UsageError, match="the row has 2 fields"):
        benchmark_assets.open(toy.out).diagnose("mine", relative="mouse")
