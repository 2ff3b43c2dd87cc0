"""The coverage page lists what is missing, and nothing else."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.tracks.proteins.pages.tools import blocks
from benchmark_assets_tests.toy import HIT_COLUMNS


def test_two_gaps_that_share_no_setting_or_relative_stay_apart():
    missing = [(*search, calls) for search in (("k3", "near"), ("k6", "far")) for calls in ("raw", "dedup")]
    assert blocks(missing) == [(("k3",), ("near",), ("dedup", "raw")), (("k6",), ("far",), ("dedup", "raw"))]


def test_a_whole_grid_is_one_row():
    grid = (tuple("abcdefghij"), (None, "near"), ("raw",))
    assert blocks(product(*grid)) == [grid]


@given(st.sets(st.tuples(*[st.sampled_from("abc")] * 4), min_size=1))
def test_the_rows_stand_for_each_gap_once(missing):
    assert sorted(place for block in blocks(missing) for place in product(*block)) == sorted(missing)


def test_a_tool_that_is_run_against_one_relative_is_not_said_to_lack_a_file(toy):
    command = {"run": ["cat", "hits/fast.mouse.tsv"], "format": "blast", "columns": HIT_COLUMNS}
    toy.save(searches=[command | {"tool": "mine", "relative": "mouse"}])
    gaps = {(row["relative"], row["reason"]) for row in toy.refresh("coverage").rows("coverage") if row["reason"]}
    assert gaps == {("yeast", "the study runs it against mouse only")}
