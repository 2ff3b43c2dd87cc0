"""What each search and proteome covers, and which of them stand out."""

import pytest

import benchmark_assets
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.leaderboard import leaderboards
from benchmark_assets_tests.toy import Toy

N = 60


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """Yeast has 5% of its annotations. Against mouse, `cut` lacks most queries, and `strict` only chance hits."""
    toy = Toy(tmp_path_factory.mktemp("toy"), n_proteins=N)
    toy.annotate([(f"{side}{n}", f"PF{n:05}", 11, 110) for side in "QMY" for n in range(3 if side == "Y" else N)])
    found = [(f"Q{n}", f"M{n}", 11, 110, 11, 110, 90) for n in range(0, N, 5)]
    chance = [(f"Q{n}", f"M{(n + 1) % N}", 200, 300, 200 * (n % 2) + 11, 300, 5) for n in range(N)]
    for tool, hits in {
        "a": found + chance,
        "b": found + chance,
        "c": found + chance,
        "strict": found,
        "cut": found[-2:],
    }.items():
        toy.hits(hits, tool)
    (toy.folder / "hits/fast.mouse.tsv").unlink()
    search = toy.study["searches"][0] | {"complete": True}
    tools = ("a", "b", "c", "strict", "cut", "fast")
    toy.save(searches=[search | {"tool": tool, "path": f"hits/{tool}.{{relative}}.tsv"} for tool in tools])
    toy.refresh()
    return toy


def test_a_search_reports_its_reach_and_only_a_costly_shortfall_is_flagged(toy):
    rows = benchmark_assets.open(toy.out).table("coverage", relative="mouse", dedup_or_raw="raw").set_index("tool")
    assert rows.loc["a", ["n_queries_hit", "n_targets_hit"]].tolist() == [N, N]
    assert rows.loc["a", "share_without_call"] == pytest.approx(30 / 72)
    assert rows.outlier.dropna().to_dict() == {
        "cut": "it hits 2 queries, and the others about 60; it hits 2 targets, and the others about 60"
    }


def test_a_relative_with_few_of_its_annotations_is_flagged(toy):
    results = benchmark_assets.open(toy.out)
    assert results.table("proteome_coverage").annotated_share.tolist() == [1, 1, 0.05]
    checks = {warning["check"] for warning in results.provenance["warnings"]}
    assert {"searches_cover_alike", "proteomes_are_annotated_alike"} <= checks
    mouse, yeast = map(str, leaderboards(Snapshot.published(toy.out)))
    assert "cut !" in mouse and "strict !" not in mouse
    assert "fast !" in yeast and "! yeast: 5% of its proteins are annotated" in yeast


@pytest.mark.parametrize(
    ("metric", "options", "value"),
    [
        ("n_queries_hit", {"relative": "mouse"}, N),
        ("n_targets_hit", {"relative": "mouse"}, N),
        ("share_without_call", {"relative": "mouse"}, 30 / 72),
        ("annotated_share", {"relative": "yeast"}, 0.05),
        ("flawless_fmax", {"calls": "projected"}, 1),
        ("fmax_ceiling", {"relative": "mouse"}, 1),
    ],
)
def test_each_figure_is_explained(toy, metric, options, value):
    explanation = benchmark_assets.open(toy.out).explain("a", metric, **options)
    assert explanation.matches and explanation.value == pytest.approx(value)
    assert explanation.inputs
