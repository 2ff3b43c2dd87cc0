"""A resample's Fmax and AUPRC are those of the proteins that it draws, written out as often as they are drawn."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.tracks.proteins.scores import pooled_curve
from benchmark_assets.tracks.proteins.scores.judged import Scoring, judged_searches
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.truth import Truth

N_PROTEINS, N_GROUPS = 30, 12


def stratum_of(draw):
    truth = [
        {
            "protein": f"Q{n:02}",
            "family": "F",
            "start": at,
            "end": at + 1,
            "is_reachable": draw.random() < 0.9,
            "protein_group": n % N_GROUPS,
        }
        for n in range(N_PROTEINS)
        for at in range(1, draw.integers(2, 5))
    ]
    call = {"dedup_or_raw": "raw", "family": "F", "start": 1, "end": 2}
    calls = [
        call | {"protein": true["protein"], "verdict": "correct", "true_start": true["start"], "true_end": true["end"]}
        for true in truth
        if draw.random() < 0.6
    ]
    verdicts = draw.choice(["wrong", "unjudged"], draw.choice([5, 200]))
    calls += [call | {"protein": f"Q{draw.integers(N_PROTEINS):02}", "verdict": str(verdict)} for verdict in verdicts]
    judged = pa.Table.from_pylist(
        [row | {"score": float(draw.integers(60) + 20 * (row["verdict"] == "correct"))} for row in calls]
    )
    strata = pa.Table.from_pylist(
        [row | {"truth_set": "t", "stratum_axis": "all", "stratum_bin": "all"} for row in truth]
    )
    return Stratum(judged_searches(Truth(strata), [judged], Scoring(), dedup_or_raw=["raw"])[("raw",)], "all", "all")


def plain_fmax(stratum, times):
    best = 0
    for at in range(len(stratum.curve.cutoffs)):
        kept, correct = stratum.curve.by_protein(at)
        if (times * correct).sum():
            precision = np.average(correct[kept > 0] / kept[kept > 0], weights=times[kept > 0])
            recall = np.average(correct / stratum.n_true, weights=times)
            best = max(best, 2 * precision * recall / (precision + recall))
    return best


def plain_area(stratum, times):
    calls, counts = stratum.calls, times[stratum.call_position]
    is_found = stratum.is_correct & stratum.search.truth.is_reachable[calls.annotation] & (counts > 0)
    precisions = [
        counts[(calls.merit >= merit) & stratum.is_correct].sum()
        / counts[(calls.merit >= merit) & calls.is_judged].sum()
        for merit in calls.merit[is_found]
    ]
    return (counts[is_found] * precisions).sum() / (times * stratum.members.n_reachable).sum()


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_weighted_scores_agree_with_plain_ones(seed):
    draw = np.random.default_rng(seed)
    stratum = stratum_of(draw)
    weights = draw.multinomial(N_GROUPS, draw.dirichlet(np.ones(N_GROUPS)), 8).astype(float)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pooled_curve, "STEPS_AT_ONCE", 7)
        areas = pooled_curve.PooledCurve(stratum).weighted_area(weights)

    assert stratum.grouped_curve.fmax(weights) == pytest.approx(
        [plain_fmax(stratum, row[stratum.group]) for row in weights]
    )
    assert areas == pytest.approx([plain_area(stratum, row[stratum.group]) for row in weights])


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_each_half_scores_as_if_the_other_were_not_drawn(seed):
    draw = np.random.default_rng(seed)
    stratum = stratum_of(draw)
    is_second = (draw.permutation(N_GROUPS) % 2 == 1)[stratum.group]
    expected = [plain_fmax(stratum, half.astype(int)) for half in (~is_second, is_second)]
    assert stratum.curve.fmax_of_halves(is_second) == pytest.approx(expected)
