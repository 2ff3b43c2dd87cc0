"""The method against a literal implementation that counts base by base."""

import statistics
from unittest.mock import patch

import pyarrow as pa
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmark_assets.formats.clusters.tables import CLUSTER_SCHEMA, PREDICTION_SCHEMA
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.tracks.clusters import intervals
from benchmark_assets.tracks.clusters.contigs import resolve_contigs
from benchmark_assets.tracks.clusters.scoring import evaluate

LENGTH = 24
contigs = st.sampled_from("aaabc")
# So few positions that ties, nesting and abutting intervals are the usual case.
bounds = st.lists(st.integers(0, LENGTH), min_size=2, max_size=2, unique=True)
known = st.lists(st.tuples(contigs, bounds.map(sorted)), max_size=8)
over_origin = bounds.filter(lambda pair: pair[0] < LENGTH and pair[1] > 0)
called = st.lists(st.tuples(contigs, bounds.map(sorted) | over_origin, st.sampled_from([0.1, 0.7, 1.0])), max_size=12)
fractions = st.sampled_from([0.1, 1 / 3, 0.5, 0.7, 1.0])
criteria = st.builds(
    Criteria,
    min_cluster_frac=fractions,
    min_prediction_frac=st.just(0.0) | fractions,
    reciprocal_frac=fractions,
    min_p_bgc=st.sampled_from([0.0, 0.7, 2.0]),
    max_listed_ids=st.integers(0, 3),
)


def bases(contig, start, end):
    return {(contig, at) for at in (range(start, end) if start < end else [*range(start, LENGTH), *range(end)])}


def ratio(part, whole):
    return part / whole if whole else 0.0


def brute_force(known, called, scope, criteria):
    in_scope = scope or {contig for contig, _, _ in called}
    clusters = {f"c{n}": bases(contig, *span) for n, (contig, span) in enumerate(known) if contig in in_scope}
    calls = {
        f"p{n}": bases(contig, *span)
        for n, (contig, span, score) in enumerate(called)
        if contig in in_scope and score >= criteria.min_p_bgc
    }

    def pairs(of_cluster, of_call):
        return [
            (c, p)
            for c, cluster in clusters.items()
            for p, call in calls.items()
            if (shared := len(cluster & call)) and shared / len(cluster) >= of_cluster and shared / len(call) >= of_call
        ]

    def block(pairs):
        n_recovered, n_matched = len({c for c, _ in pairs}), len({p for _, p in pairs})
        recall, matched = ratio(n_recovered, len(clusters)), ratio(n_matched, len(calls))
        f1 = ratio(2 * matched * recall, matched + recall)
        return [recall, n_recovered, len(clusters), matched, n_matched, len(calls), f1]

    def best(own, others):
        return max((len(own & other) / len(own) for other in others.values()), default=0)

    detection = pairs(criteria.min_cluster_frac, criteria.min_prediction_frac)
    recovered, matched = {c for c, _ in detection}, {p for _, p in detection}
    true, predicted = set().union(*clusters.values()), set().union(*calls.values())
    shared = len(true & predicted)
    ids = [sorted(ids) for ids in (recovered, clusters.keys() - recovered, matched, calls.keys() - matched)]
    n_below = sum(score < criteria.min_p_bgc for _, _, score in called)
    counts = [len(in_scope), len(clusters), len(known), len(calls), len(called), n_below]
    return [
        ["explicit" if scope else "inferred", *counts, criteria.min_p_bgc],
        [criteria.min_cluster_frac, criteria.min_prediction_frac],
        criteria.reciprocal_frac,
        block(detection),
        block(pairs(criteria.reciprocal_frac, criteria.reciprocal_frac)),
        [*(ratio(shared, len(of)) for of in (true, predicted, true | predicted)), len(true), len(predicted), shared],
        [
            statistics.median([best(calls[p], clusters) for p in matched] or [0.0]),
            statistics.median([best(clusters[c], calls) for c in recovered] or [0.0]),
            sum(best(c, calls) < criteria.min_cluster_frac <= len(c & predicted) / len(c) for c in clusters.values()),
            sum([p for _, p in detection].count(p) > 1 for p in calls),
        ],
        *(values[: criteria.max_listed_ids or None] for values in ids),
        any(0 < criteria.max_listed_ids < len(values) for values in ids),
    ]


@settings(max_examples=400)
@given(known, called, st.none() | st.sets(st.sampled_from("abcd"), min_size=1), criteria, st.randoms())
@example([("a", [0, 12])], [("a", [0, 4], 1.0), ("a", [4, 8], 1.0)], None, Criteria(), None).via("a split")
@example([("a", [0, 9]), ("a", [2, 5])], [("a", [0, 9], 1.0)], None, Criteria(), None).via("a merge, nested")
@example([("a", [0, 9])], [("a", [9, 12], 1.0)], None, Criteria(), None).via("abutting")
@example([("a", [2, 22])], [("a", [16, 8], 1.0)], None, Criteria(), None).via("both pieces on one cluster")
def test_agrees_with_counting_bases(known, called, scope, criteria, random):
    clusters = [{"cluster_id": f"c{n}", "contig": c, "start": s, "end": e} for n, (c, (s, e)) in enumerate(known)]
    calls = [
        {
            "region_id": f"p{n}",
            "contig": c,
            "start": s,
            "end": e,
            "p_bgc": p,
            "record_length": LENGTH if s > e else None,
        }
        for n, (c, (s, e), p) in enumerate(called)
    ]
    if random:
        random.shuffle(clusters)
        random.shuffle(calls)
    tables = pa.Table.from_pylist(clusters, CLUSTER_SCHEMA), pa.Table.from_pylist(calls, PREDICTION_SCHEMA)
    with patch.object(intervals, "PAIRS_AT_ONCE", 3):
        result = evaluate(*tables, resolve_contigs(*tables, scope, {}), criteria)
    values = [list(value.values()) if isinstance(value, dict) else value for value in result.values()]
    assert values == brute_force(known, called, scope, criteria)
