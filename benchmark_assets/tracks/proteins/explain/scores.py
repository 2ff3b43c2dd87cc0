"""The lineage of a score of the protein track."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.records import describe
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.diagnosis.stored import SEARCH, StoredSearch
from benchmark_assets.tracks.proteins.explain.family import family_sections
from benchmark_assets.tracks.proteins.explain.protein import protein_sections
from benchmark_assets.tracks.proteins.reference.axes import stratum_named
from benchmark_assets.tracks.proteins.scores.metrics import METRICS
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.truth import Truth
from benchmark_assets.tracks.proteins.scores.workings import Workings

OPTIONS = ("setting", "relative", "truth_set", "calls", "stratum", "protein", "family")
N_CONTRIBUTORS = 5


def explain_score(snapshot: Snapshot, question: Question) -> Explanation:
    stored = chosen_search(snapshot, question)
    search, stratum = stored.labels, _stratum(stored, question)
    number = search | stratum_labels(stratum, question) | {"metric": question.metric}
    if not (rows := snapshot.published_table("results", **number).to_pylist()):
        raise UsageError(
            f"{describe(search)} has no {question.metric}. fmax_ceiling is for truth sets of domains, and the metrics "
            "at a cutoff are for searches with a `cutoff`. Older results gain them when the study is run again."
        )
    (published,) = rows
    workings = METRICS[question.metric].workings(stratum)
    sections = [*_contributors(stored, stratum, workings), *detail_sections(stored, stratum, question)]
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


def chosen_search(snapshot: Snapshot, question: Question) -> StoredSearch:
    return StoredSearch.chosen(snapshot, question.calls, **{name: getattr(question, name) for name in SEARCH})


def detail_sections(search: StoredSearch, stratum: Stratum, question: Question) -> list[Section]:
    """What --protein and --family ask for."""
    return [
        *(protein_sections(search, stratum, question.protein) if question.protein else ()),
        *(family_sections(search, question.family) if question.family else ()),
    ]


def load_stratum(snapshot: Snapshot, search: Mapping[str, Any], question: Question) -> Stratum:
    return _stratum(StoredSearch(snapshot, **search, call_set=question.calls), question)


def choose_stratum(truth: Truth, typed: str) -> tuple[str, str]:
    return stratum_named(typed, truth.members)


def _stratum(search: StoredSearch, question: Question) -> Stratum:
    axis, bin = choose_stratum(search.truth, question.stratum)
    return Stratum(search.diagnosis.search if question.protein or question.family else search.judged(), axis, bin)


def stratum_labels(stratum: Stratum, question: Question) -> dict[str, str]:
    return {"dedup_or_raw": question.calls, "stratum_axis": stratum.axis, "stratum_bin": stratum.bin}


def _contributors(search: StoredSearch, stratum: Stratum, workings: Workings) -> list[Section]:
    if not workings.by_protein:
        return []
    order = np.lexsort((-stratum.n_true, -workings.contribution))
    order = order[~np.isnan(workings.contribution[order])]
    most = order[:N_CONTRIBUTORS]
    # Among equally poor proteins, those with the most to find come first.
    least = sorted(order[N_CONTRIBUTORS:], key=lambda at: workings.contribution[at])[:N_CONTRIBUTORS]
    names = {at: stratum.search.truth.proteins[stratum.proteins[at]].as_py() for at in [*most, *least]}
    best_hits = _best_hits(search, list(names.values()))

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


def _best_hits(search: StoredSearch, proteins: list[str]) -> dict[str, Row]:
    columns = ["protein", "score", "file", "line"]
    calls = search.snapshot.matching(search.cited_calls, columns, "protein", proteins, **search.labels)
    calls = calls.sort_by([search.best_first, ("file", "ascending"), ("line", "ascending")])
    firsts = calls.take(pc.index_in(pc.unique(calls["protein"]), calls["protein"].combine_chunks()))
    return {row["protein"]: {"best_hit_file": row["file"], "best_hit_line": row["line"]} for row in firsts.to_pylist()}


def _plain(value: Any) -> Any:
    return None if np.isnan(value) else value.item()


EXPLAINER = Explainer(list(METRICS), explain_score, OPTIONS)
