"""Projected calls: the rule itself, and the controls that raw calls fail."""

import random
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.tracks.proteins.calls.projection import Carrier
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy
from benchmark_assets_tests.tracks.proteins import literal
from benchmark_assets_tests.tracks.proteins.literal import Span

QUERY_LENGTH = 60
HIT = ("query", "target", "qstart", "qend", "tstart", "tend", "score")
# Short, so that hits often lie inside a domain, cover several copies, or carry one past an end of the query.
intervals = st.tuples(st.integers(1, QUERY_LENGTH), st.integers(1, QUERY_LENGTH)).map(sorted)
single_residues = st.integers(1, QUERY_LENGTH).map(lambda at: [at, at])


def carried(hits, annotations):
    """With query 0, target 0 and families that are numbers."""
    table = pa.Table.from_pylist([dict(zip(HIT, hit, strict=True)) for hit in hits])
    calls = Carrier(pa.Table.from_pylist([span._asdict() for span in annotations])).carried(
        table, np.array([QUERY_LENGTH])
    )
    return {Span(0, row["family"], row["start"], row["end"]) for row in calls.to_pylist()}


@settings(max_examples=300)
@given(
    st.lists(st.builds(lambda q, t: (0, 0, *q, *t, 1), intervals, intervals), min_size=1, max_size=12),
    st.sets(
        st.builds(lambda f, at: Span(0, f, *at), st.integers(0, 1), intervals | single_residues),
        min_size=1,
        max_size=6,
    ),
)
def test_carrying_agrees_with_the_literal_rule(hits, annotations):
    assert carried(hits, annotations) == literal.carried_calls(hits, annotations, QUERY_LENGTH).keys()


@pytest.mark.parametrize(
    ("on_query", "on_target", "annotation", "expected"),
    [
        pytest.param((11, 50), (1, 40), (5, 24), [(15, 34)], id="ungapped"),
        pytest.param((11, 50), (1, 20), (6, 15), [(21, 40)], id="gapped"),
        pytest.param((21, 25), (31, 35), (21, 50), [(11, 40)], id="inside a domain"),
        pytest.param((1, 10), (31, 40), (21, 50), [(1, 20)], id="runs off the query"),
        pytest.param((11, 33), (1, 20), (10, 10), [(18, 25)], id="single residue"),
        pytest.param((1, 30), (1, 30), (21, 50), [], id="a third of each"),
    ],
)
def test_an_annotation_is_carried_whole(on_query, on_target, annotation, expected):
    calls = carried([(0, 0, *on_query, *on_target, 1)], [Span(0, 0, *annotation)])
    assert [call[2:] for call in calls] == expected


DOMAINS = [(21, 100), (131, 220), (261, 380)]


@pytest.fixture(scope="module")
def controls(tmp_path_factory):
    """Three domains a protein. `whole` finds some of them, with one ungapped hit inside each, and some wrong ones."""
    toy, draw = Toy(tmp_path_factory.mktemp("controls"), n_proteins=12), random.Random(0)
    toy.annotate(
        [
            (f"{side}{n}", f"PF{n:04}{at}", *place)
            for side in "QMY"
            for n in toy.numbers
            for at, place in enumerate(DOMAINS)
        ]
    )
    toy.identities("mouse", [("Q0", "PF00000", *DOMAINS[0], 50)])
    toy.identities("yeast", [("Q0", "PF00000", *DOMAINS[0], 50)])
    found = [
        (f"Q{n}", f"M{n if draw.random() < 0.7 else draw.choice(toy.numbers)}", start, end, draw.randint(10, 99))
        for n in toy.numbers
        for start, end in draw.sample(DOMAINS, 2)
    ]
    pieces = {
        "whole": lambda start, end: [(start + 10, end - 10)],
        "cut": lambda start, end: [(a, b - 1) for a, b in pairwise(range(start + 10, end - 10, 15))],
        "extended": lambda start, end: [(start, end)],
    }
    for setting, pieces_of in pieces.items():
        toy.hits(
            [(q, t, *piece, *piece, score) for q, t, *domain, score in found for piece in pieces_of(*domain)], setting
        )
    toy.hits([(f"Q{n}", f"M{n}", 1, 400, 1, 400, 500) for n in toy.numbers], "flawless")
    built = build(toy.file, toy.out, "results", "flawless_scores")
    rows = (
        row
        for row in built.rows("results")
        if (row["metric"], row["stratum_axis"], row["relative"]) == ("fmax", "all", "mouse")
    )
    return {(row["setting"], row["dedup_or_raw"]): row["value"] for row in rows}, built


def test_a_flawless_aligner_scores_one_on_proteins_with_several_domains(controls):
    fmax, built = controls
    assert (fmax["flawless", "projected"], fmax["flawless", "raw"]) == (1, 0)
    assert {row["dedup_or_raw"]: row["fmax"] for row in built.rows("flawless_scores")} == {
        "raw": 0,
        "dedup": 0,
        "projected": 1,
    }


def test_cutting_or_extending_hits_inside_domains_leaves_the_score(controls):
    fmax, _ = controls
    assert 0 < fmax["whole", "projected"] == fmax["cut", "projected"] == fmax["extended", "projected"] < 1
    assert fmax["cut", "raw"] < fmax["whole", "raw"]
