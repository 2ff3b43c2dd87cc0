"""The lineage of a score of the protein track."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.records import Labels, describe
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts, HitFacts
from benchmark_assets.tracks.proteins.explain.protein import protein_sections
from benchmark_assets.tracks.proteins.scores.metrics import METRICS
from benchmark_assets.tracks.proteins.scores.stratum import Scoring, Stratum, Truth, load_search
from benchmark_assets.tracks.proteins.scores.workings import Workings

SEARCH = ("tool", "setting", "relative", "truth_set")
OPTIONS = ("setting", "relative", "truth_set", "calls", "stratum", "protein", "family")
N_CONTRIBUTORS = 5


def explain_score(snapshot: Snapshot, question: Question) -> Explanation:
    wanted = {name: asdict(question)[name] for name in SEARCH} | {"dedup_or_raw": question.calls}
    coverage = choose(snapshot.rows("coverage"), wanted)
    search = {name: coverage[name] for name in SEARCH}
    if coverage["status"] != "scored":
        raise UsageError(f"{describe(search)} has no {question.calls} scores. It was not run: {coverage['reason']}")
    stratum = load_stratum(snapshot, search, question)
    number = search | stratum_labels(stratum, question) | {"metric": question.metric}
    if not (rows := snapshot.published_table("results", **number).to_pylist()):
        raise UsageError(
            f"{describe(search)} has no {question.metric}. fmax_ceiling is for truth sets of domains, and the metrics "
            "at a cutoff are for searches with a `cutoff`. Older results gain them when the study is run again."
        )
    (published,) = rows
    workings = METRICS[question.metric].workings(stratum)
    sections = _contributors(snapshot, search, stratum, workings)
    if question.protein:
        sections += protein_sections(snapshot, search, question.calls, stratum, question.protein)
    return Explanation(
        {"experiment": published["experiment"], **number},
        published["value"],
        METRICS[question.metric].measure(stratum).value,
        workings.formula,
        sections,
        published["note"],
        None if published["ci_low"] is None else (published["ci_low"], published["ci_high"]),
        **lineage(snapshot, snapshot.shards("scores", **search), truth_set=search["truth_set"]),
    )


def load_stratum(snapshot: Snapshot, search: Labels, question: Question) -> Stratum:
    truth = Truth(snapshot.table("strata", truth_set=search["truth_set"], relative=search["relative"]))
    axis, bin = choose_stratum(truth, question.stratum)
    (judged,) = snapshot.sound(snapshot.shards("judged_calls", **search))
    return Stratum(load_search(snapshot.store, truth, judged, question.calls, scoring_of(snapshot, search)), axis, bin)


def scoring_of(snapshot: Snapshot, search: Labels) -> Scoring:
    (hits,) = snapshot.shards("hits", **{name: search[name] for name in ("tool", "setting", "relative")})
    is_domains = snapshot.study.truth_sets[str(search["truth_set"])].kind == "domains"
    return Scoring(HitFacts.of(hits).direction, EntryFacts.of(hits).cutoff, is_domains)


def choose_stratum(truth: Truth, typed: str) -> tuple[str, str]:
    names = {f"{axis}={bin}": (axis, bin) for axis, bin in truth.members}
    if (name := "all=all" if typed == "all" else typed) not in names:
        raise UsageError(
            f"There is no --stratum {typed!r} here{near_match(typed, names)}. "
            f"Those with annotations are: {listed(sorted(names), 50)}."
        )
    return names[name]


def stratum_labels(stratum: Stratum, question: Question) -> dict[str, str]:
    return {"dedup_or_raw": question.calls, "stratum_axis": stratum.axis, "stratum_bin": stratum.bin}


def _contributors(snapshot: Snapshot, search: Labels, stratum: Stratum, workings: Workings) -> list[Section]:
    if not workings.by_protein:
        return []
    order = np.lexsort((-stratum.n_true, -workings.contribution))
    order = order[~np.isnan(workings.contribution[order])]
    most = order[:N_CONTRIBUTORS]
    # Among equally poor proteins, those with the most to find come first.
    least = sorted(order[N_CONTRIBUTORS:], key=lambda at: workings.contribution[at])[:N_CONTRIBUTORS]
    names = {at: stratum.search.truth.proteins[stratum.proteins[at]].as_py() for at in [*most, *least]}
    best_hits = _best_hits(snapshot, search, list(names.values()), stratum.search.direction)

    def rows(positions: Any) -> list[Row]:
        return [
            {"protein": names[at]}
            | {name: _plain(values[at]) for name, values in workings.by_protein.items()}
            | best_hits.get(names[at], {"best_hit_file": None, "best_hit_line": None})
            for at in positions
        ]

    return [
        Section("most", "Proteins that contribute most", rows(most)),
        Section("least", "Proteins that contribute least", rows(least)),
    ]


def _best_hits(snapshot: Snapshot, search: Labels, proteins: list[str], direction: int) -> dict[str, Row]:
    calls = snapshot.matching("raw_calls", ["protein", "score", "file", "line"], "protein", proteins, **search)
    calls = calls.sort_by(
        [("score", "descending" if direction > 0 else "ascending"), ("file", "ascending"), ("line", "ascending")]
    )
    firsts = calls.take(pc.index_in(pc.unique(calls["protein"]), calls["protein"].combine_chunks()))
    return {row["protein"]: {"best_hit_file": row["file"], "best_hit_line": row["line"]} for row in firsts.to_pylist()}


def _plain(value: Any) -> Any:
    return None if np.isnan(value) else value.item()


EXPLAINER = Explainer(list(METRICS), explain_score, OPTIONS)
