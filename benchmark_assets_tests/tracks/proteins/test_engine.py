import random
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.engine import codes
from benchmark_assets.tracks.proteins.calls import parts, searches
from benchmark_assets.tracks.proteins.calls.dedup import dedup
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import LENGTH, Toy, tsv
from benchmark_assets_tests.tracks.proteins import literal
from benchmark_assets_tests.tracks.proteins.literal import Span

FAMILIES = ["PF00001", "PF00002", "PF00003"]


def interval(draw, reach=70):
    start = draw.randint(1, reach)
    return start, start + draw.choice([1, 1, 2, 3, 4, 8, 10, 15, 16, 20, 30, 40, 61]) - 1


def annotations(draw, letter, families):
    """Overlapping spans, single residues and tandem repeats."""
    found = set()
    for protein in (f"{letter}{n}" for n in range(5)):
        for _ in range(draw.randint(1, 3)):
            family, (start, end) = draw.choice(families), interval(draw)
            for copy in range(draw.choice([1, 1, 3])):
                shift = copy * draw.choice([2, end - start + 1])
                found.add(Span(protein, family, start + shift, end + shift))
    return found


def hits_near(draw, truth, targets):
    rows = []
    for _ in range(draw.choice([0, 3, 40, 150])):
        true, target = draw.choice(truth), draw.choice(targets)
        start = max(1, true.start + draw.randint(-4, 4))
        on_query = (start, max(start, true.end + draw.randint(-4, 12))) if draw.random() < 0.8 else interval(draw, 200)
        on_target = (max(1, target.start - draw.randint(0, 20)), target.end) if draw.random() < 0.7 else interval(draw)
        query = true.protein if draw.random() < 0.95 else "Q5"
        rows.append((query, target.protein, *on_query, *on_target, draw.randint(-2, draw.choice([2, 200]))))
    return rows + rows[:2]


def close(value):
    return None if value is None else pytest.approx(float(value), abs=1e-12)


@settings(max_examples=10)
@given(
    seed=st.integers(0, 2**32),
    layout=st.sampled_from(["whole", "in parts", "in batches"]),
    sign=st.sampled_from([1, -1]),
    min_iou=st.sampled_from(["0.5", "0.8", "0.3"]),
)
def test_engine_agrees_with_the_literal_method(tmp_path_factory, seed, layout, sign, min_iou):
    draw, toy = random.Random(seed), Toy(tmp_path_factory.mktemp("toy"))
    truth, targets = annotations(draw, "Q", FAMILIES), annotations(draw, "M", FAMILIES[:2])
    toy.annotate(sorted(truth | targets))
    toy.identities("mouse", [(*min(truth), 50)])
    toy.identities("yeast", [(*min(truth), 50)])
    found = {name: hits_near(draw, sorted(truth), sorted(targets)) for name in ("fast", "slow", "slower")}
    for name, hits in found.items():
        toy.hits([(*hit[:-1], sign * hit[-1]) for hit in hits], name)
    toy.save(
        searches=[toy.study["searches"][0] | {"lower_is_better": sign < 0, "cutoff": sign, "complete": True}],
        truth_sets={"pfam": toy.study["truth_sets"]["pfam"] | {"min_iou": min_iou}},
    )
    with pytest.MonkeyPatch.context() as patch:
        if layout == "in parts":
            patch.setattr(parts, "PART_BYTES", 1000)
            patch.setattr(parts, "MAX_HELD_ROWS", 50)
            patch.setattr(codes, "PAIRS_AT_ONCE", 7)
        patch.setattr(searches, "MIN_SETTINGS_TO_BATCH", 2 if layout == "in batches" else 9)
        built = build(toy.file, toy.out, "results")

    reachable = {true for true in truth if true.family in {target.family for target in targets}}
    tables = {asset: built.rows(asset) for asset in ("raw_calls", "projected_calls", "judged_calls", "results")}
    for name, hits in found.items():
        stored = {asset: [row for row in rows if row["setting"] == name] for asset, rows in tables.items()}
        raw, carried = literal.raw_calls(hits, targets), literal.carried_calls(hits, targets, LENGTH)
        projected = {call: carried[call] for call in literal.dedup(literal.best_scores(carried))}
        for asset, calls in (("raw_calls", raw), ("projected_calls", projected)):
            behind_call = ("target", "tstart", "tend", "line", "n_hits")
            assert {
                Span(*map(row.get, Span._fields)): (-sign * row["score"], *map(row.get, behind_call))
                for row in stored[asset]
            } == {call: (*behind[0], len(behind)) for call, behind in calls.items()}
        call_sets = {"raw": literal.best_scores(raw), "projected": literal.best_scores(projected)}
        for call_set, scores in (call_sets | {"dedup": literal.dedup(call_sets["raw"])}).items():
            matches = literal.match(scores, truth, Fraction(min_iou))
            assert {
                Span(*map(row.get, Span._fields)): (row["verdict"], row["true_start"], row["true_end"])
                for row in stored["judged_calls"]
                if row["dedup_or_raw"] == call_set
            } == {call: (literal.verdict(call, matches, truth), *matches.get(call, [None] * 4)[2:]) for call in scores}
            assert {
                (row["stratum_axis"], row["stratum_bin"], row["metric"]): row["value"]
                for row in stored["results"]
                if row["dedup_or_raw"] == call_set and row["stratum_axis"] != "identity"
            } == {
                (*labels, metric): close(value and sign * value if metric == "fmax_cutoff" else value)
                for labels, stratum in literal.strata(truth).items()
                for metric, value in literal.metrics(scores, truth, stratum, reachable, Fraction(min_iou), 1).items()
            }


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.tuples(st.integers(1, 40), st.integers(0, 70)).map(lambda call: Span(0, call[0] % 2, call[0], sum(call))),
        st.integers(0, 3),
        max_size=40,
    )
)
def test_dedup_agrees_with_comparing_all_pairs(scores):
    schema = pa.schema({**dict.fromkeys(["setting", *Span._fields], "int32"), "score": "double"})
    rows = [call._asdict() | {"setting": 0, "score": score} for call, score in scores.items()]

    kept = dedup(pa.Table.from_pylist(rows, schema)).to_pylist()

    assert {Span(*map(row.get, Span._fields)): row["score"] for row in kept} == literal.dedup(scores)


@settings(max_examples=4)
@given(st.integers(0, 2**32))
def test_a_perfect_tool_scores_one_in_every_stratum(tmp_path_factory, seed):
    toy = Toy(tmp_path_factory.mktemp("toy"))
    truth = sorted(annotations(random.Random(seed), "Q", FAMILIES))
    toy.annotate(truth)
    toy.write("calls.tsv", tsv([(*true, 1) for true in truth], (*Span._fields, "score")))
    toy.write("plddt.tsv", tsv([(f"Q{n}", 40 + 15 * n) for n in range(5)], ("protein", "plddt")))
    toy.save(searches=[{"tool": "perfect", "format": "calls", "path": "calls.tsv"}], plddt="plddt.tsv")

    rows = [row for row in build(toy.file, toy.out, "results").rows("results") if row["dedup_or_raw"] == "raw"]

    assert {row["stratum_axis"] for row in rows} == {"all", "length", "plddt"}
    assert {row["value"] for row in rows if row["metric"] in ("fmax", "auprc", "recall_reachable")} == {1}


def test_shuffled_and_chunked_rows_give_the_same_results(tmp_path):
    toy = Toy(tmp_path, n_proteins=40)
    before = build(toy.file, tmp_path / "before", "results").rows("results")
    hits = toy.random_hits()
    random.Random(1).shuffle(hits)
    (toy.folder / "hits/fast.mouse.tsv").rename(toy.folder / "hits/fast.mouse.tsv.1").write_text(tsv(hits[:50]))
    toy.write("hits/fast.mouse.tsv.2", tsv(hits[50:]))

    assert build(toy.file, tmp_path / "after", "results").rows("results") == before
    assert any(row["ci_low"] for row in before)


def test_bins_include_their_lower_edge(tmp_path):
    toy = Toy(tmp_path)
    toy.write("plddt.tsv", tsv([("Q0", 49.99), ("Q1", 50), ("Q2", 70), ("Q3", 90), ("Q4", 100)], ("protein", "plddt")))
    toy.identities("mouse", [(f"Q{n}", f"PF{n:05}", 11, 110, value) for n, value in enumerate([19.9, 20, 30, 40, 60])])
    toy.save(plddt="plddt.tsv")

    rows = [row for row in build(toy.file, toy.out, "strata").rows("strata") if row["relative"] == "mouse"]

    bins = {axis: [row["stratum_bin"] for row in rows if row["stratum_axis"] == axis] for axis in ("plddt", "identity")}
    assert bins["plddt"] == ["0-50", "50-70", "70-90", "90-100", "90-100"]
    assert bins["identity"] == ["0-20", "20-30", "30-40", "40-60", "60-100", "no_family"]


def test_a_search_without_scores_says_why(tmp_path):
    toy = Toy(tmp_path)
    toy.annotate([("Q0", "ACT_SITE", 50, 50), ("M0", "ACT_SITE", 50, 50)], "sites")
    toy.hits([("Q0", "M0", 40, 60, 40, 60, 9)], "slow")
    features = {"kind": "features", "reachable_via": "pfam", "files": [{"path": "sites.tsv", "format": "table"}]}
    toy.save(
        truth_sets=toy.study["truth_sets"] | {"sites": features},
        searches=[toy.study["searches"][0] | {"dedup": False}],
    )

    built = build(toy.file, toy.out, "results", "coverage")

    key = ("setting", "relative", "truth_set", "dedup_or_raw")
    reasons = {tuple(map(row.get, key)): row["reason"] for row in built.rows("coverage")}
    assert reasons["slow", "yeast", "pfam", "raw"] == "no file for this relative"
    assert reasons["fast", "yeast", "sites", "raw"] == "yeast has no annotation in sites"
    assert reasons["fast", "mouse", "pfam", "dedup"] == "the study says dedup: false"
    results = built.rows("results")
    assert {tuple(map(row.get, key)) for row in results} == {key for key, reason in reasons.items() if not reason}
    site = {
        row["metric"]: (row["value"], row["note"])
        for row in results
        if (row["setting"], row["truth_set"], row["stratum_axis"]) == ("slow", "sites", "feature_type")
    }
    assert site["fmax"] == (1, "no interval: 1 protein group, fewer than 30")
    assert site["median_iou"] == (None, "correct calls only on single residues")
