"""Outcomes, subsets, clans and min_iou, on random studies, against the literal method."""

import random
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmark_assets.engine import codes
from benchmark_assets.tracks.proteins.calls import parts
from benchmark_assets.tracks.proteins.calls.tables import JudgedCalls
from benchmark_assets.tracks.proteins.diagnosis.diagnosis import diagnose
from benchmark_assets.tracks.proteins.diagnosis.outcomes import CALL_OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.rules import NONE, Rules
from benchmark_assets.tracks.proteins.reference.tables import Strata
from benchmark_assets.tracks.proteins.scores.judged import Scoring
from benchmark_assets.tracks.proteins.scores.truth import Truth
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import LENGTH, Toy, tsv
from benchmark_assets_tests.tracks.proteins import literal
from benchmark_assets_tests.tracks.proteins.diagnosis.literal_outcomes import Outcomes, condition
from benchmark_assets_tests.tracks.proteins.literal import Span
from benchmark_assets_tests.tracks.proteins.test_engine import annotations, close, hits_near, interval

FAMILIES = ["PF00001", "PF00002", "PF00003", "PF00004"]
CLANS = {"PF00001": "CL1", "PF00002": "CL1", "PF00005": "CL1", "PF00004": "CL2"}
SEEDS, MIN_IOUS = st.integers(0, 2**32), st.sampled_from(["0.5", "0.8", "0.3"])


def span(row):
    return Span(*map(row.get, Span._fields))


def summary(rows):
    return {(row["side"], row["outcome"]): (row["n"], row["fmax_without"]) for row in rows}


def expected_summary(outcomes):
    return {key: (n, close(without)) for key, (n, without) in outcomes.rows().items()}


def calls_near(draw, truth):
    """Many are exactly 3/2 or 2/3 of an annotation's length, or exactly half of it."""
    scores = {}
    for true in draw.choices(sorted(truth), k=draw.choice([0, 2, 25])):
        length = max(1, int(len(literal.residues(true)) * draw.choice([1, 1, 0.5, 0.67, 1.5, 2, 3])))
        start = max(1, true.start + draw.choice([0, 0, 1, -2, length // 2, true.end - true.start, 30]))
        family = true.family if draw.random() < 0.6 else draw.choice([*FAMILIES, "PF00005", "PF00006"])
        scores[Span(true.protein if draw.random() < 0.95 else "Q5", family, start, start + length - 1)] = draw.randint(
            0, 6
        )
    return scores


@settings(max_examples=120)
@given(seed=SEEDS, min_iou=MIN_IOUS, at_once=st.sampled_from([3, 1000]))
def test_each_call_and_annotation_has_the_literal_outcome(seed, min_iou, at_once):
    draw = random.Random(seed)
    truth = annotations(draw, "Q", FAMILIES)
    reachable = {true for true in sorted(truth) if draw.random() < 0.85}
    scores, hits = calls_near(draw, truth), [Span(f"Q{n % 6}", None, *interval(draw)) for n in range(12)]
    expected = Outcomes(scores, truth, reachable, hits, CLANS, Fraction(min_iou))
    everywhere = {"truth_set": "pfam", "stratum_axis": "all", "stratum_bin": "all", "protein_group": 0}
    strata = Strata.from_rows([true._asdict() | everywhere | {"is_reachable": true in reachable} for true in truth])
    judged = JudgedCalls.from_rows(
        [
            call._asdict()
            | {"score": score, "dedup_or_raw": "raw", "verdict": literal.verdict(call, expected.matches, truth)}
            | dict(zip(("true_start", "true_end"), expected.matches.get(call, ())[2:], strict=False))
            for call, score in scores.items()
        ]
    )
    hit_rows = pa.Table.from_pylist([{"query": hit.protein, "qstart": hit.start, "qend": hit.end} for hit in hits])
    rules = Rules(Truth(strata), CLANS, float(min_iou))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(codes, "PAIRS_AT_ONCE", at_once)
        (diagnosis,) = diagnose(rules, [judged], [hit_rows], ["raw"], Scoring()).values()
        of_calls = zip(scores, rules.of_calls(judged).outcome, strict=True)

    assert {call: CALL_OUTCOMES[number].name for call, number in of_calls if number != NONE} == expected.of_call
    assert {span(row): row["outcome"] for row in diagnosis.annotation_rows().to_pylist()} == expected.of_annotation
    assert summary(diagnosis.summary()) == expected_summary(expected)


class Variant:
    """A truth set, worked out literally."""

    def __init__(self, truth, targets, identities, plddts, renaming, min_iou):
        def renamed(true):
            return true._replace(family=renaming.get(true.family, true.family))

        self.targets, self.min_iou = set(map(renamed, targets)), Fraction(min_iou)
        self.truth = set(map(renamed, truth))
        self.reachable = {true for true in self.truth if true.family in {target.family for target in self.targets}}
        self.traits = {}
        for true in sorted(self.truth):
            merged = [own for own in truth if renamed(own) == true]
            self.traits[true] = {
                "protein": true.protein,
                "family": min(merged).family,
                "clan": CLANS.get(min(merged).family),
                "length": len(literal.residues(true)),
                "protein_length": LENGTH,
                "n_annotations": sum(other.protein == true.protein for other in self.truth),
                "identity": max((identities[own] for own in merged if own in identities), default=None),
                "plddt": plddts.get(true.protein),
                "is_reachable": true in self.reachable,
            }

    def call_sets(self, hits):
        raw = literal.best_scores(literal.raw_calls(hits, self.targets))
        carried = literal.best_scores(literal.carried_calls(hits, self.targets, LENGTH))
        return {"raw": raw, "dedup": literal.dedup(raw), "projected": literal.dedup(carried)}


@settings(max_examples=3)
@example(seed=1, min_iou="0.8", sign=-1, part_bytes=500)
@given(seed=SEEDS, min_iou=MIN_IOUS, sign=st.sampled_from([1, -1]), part_bytes=st.just(10**6))
def test_a_study_has_the_literal_outcomes_and_subsets(tmp_path_factory, seed, min_iou, sign, part_bytes):
    draw, toy = random.Random(seed), Toy(tmp_path_factory.mktemp("toy"))
    truth, targets = annotations(draw, "Q", FAMILIES), annotations(draw, "M", FAMILIES[:3])
    truth |= {Span("Q0", family, 201, 230) for family in FAMILIES[:2]}  # One annotation, by clan.
    identities = {true: draw.randint(5, 99) for true in sorted(truth) if true.family != FAMILIES[3]}
    plddts = {f"Q{n}": draw.randint(30, 99) for n in range(3)}
    hits = next(
        rows for rows in iter(lambda: hits_near(draw, sorted(truth), sorted(targets)), None) if 9 < len(rows) < 99
    )
    variants = {
        "strict": Variant(truth, targets, identities, plddts, {}, min_iou),
        "clans": Variant(truth, targets, identities, plddts, CLANS, "0.5"),
    }
    conditions = {f"s{n}": condition(draw, list(variants["strict"].traits.values())) for n in range(12)}
    toy.annotate(sorted(truth | targets))
    toy.identities("mouse", [(*true, identity) for true, identity in identities.items()])
    toy.hits([(*hit[:-1], sign * hit[-1]) for hit in hits])
    toy.write("plddt.tsv", tsv(plddts.items(), ("protein", "plddt")))
    toy.write("clans.tsv", tsv(CLANS.items(), ("family", "clan")))
    toy.write("listed.txt", "Q1\nsp|Q2|NAME\nnot_a_query\n")
    pfam = toy.study["truth_sets"]["pfam"] | {"families": "clans.tsv"}
    toy.save(
        relatives={"mouse": "mouse.fasta"},
        plddt="plddt.tsv",
        searches=[toy.study["searches"][0] | {"lower_is_better": sign < 0, "complete": True}],
        truth_sets={"strict": pfam | {"min_iou": min_iou}, "clans": pfam | {"by": "clan"}},
        subsets={name: text for name, (text, _) in conditions.items()}
        | {"listed": {"proteins": "listed.txt", "where": "length > 3"}},
    )
    conditions["listed"] = None, lambda traits: traits["protein"] in ("Q1", "Q2") and traits["length"] > 3

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_BYTES", part_bytes)
        built = build(toy.file, toy.out, "outcomes")

    tables = {asset: built.rows(asset) for asset in ("strata", "scores", "outcomes", "annotation_outcomes")}
    for name, variant in variants.items():
        stored = {asset: [row for row in rows if row["truth_set"] == name] for asset, rows in tables.items()}
        subsets = {
            subset: inside
            for subset, (_, holds) in conditions.items()
            if (inside := {true for true, traits in variant.traits.items() if holds(traits)})
        }
        members = {(row["stratum_bin"], span(row)) for row in stored["strata"] if row["stratum_axis"] == "subset"}
        assert members == {(subset, true) for subset, inside in subsets.items() for true in inside}
        for call_set, scores in variant.call_sets(hits).items():
            of_calls = {
                asset: [row for row in rows if row.get("dedup_or_raw") == call_set] for asset, rows in stored.items()
            }
            on_queries = [Span(hit[0], None, *hit[2:4]) for hit in hits]
            expected = Outcomes(scores, variant.truth, variant.reachable, on_queries, CLANS, variant.min_iou)
            assert summary(of_calls["outcomes"]) == expected_summary(expected)
            assert {span(row): row["outcome"] for row in of_calls["annotation_outcomes"]} == expected.of_annotation
        scored = list(subsets)[-2:]
        assert {
            (row["stratum_bin"], row["metric"]): row["value"]
            for row in of_calls["scores"]
            if row["stratum_bin"] in scored
        } == {
            (subset, metric): close(value and sign * value if metric == "fmax_cutoff" else value)
            for subset in scored
            for metric, value in literal.metrics(
                scores, variant.truth, subsets[subset], variant.reachable, variant.min_iou
            ).items()
        }
