"""The lineage of a score of pairs."""

from dataclasses import dataclass

import numpy as np

from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.records import describe
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.homology.pairs.metrics import METRICS
from benchmark_assets.tracks.homology.pairs.sensitivity import JudgedPairs, Stratum
from benchmark_assets.tracks.homology.pairs.truth import PairTruth, Scope
from benchmark_assets.tracks.homology.published import Published, stratum_name
from benchmark_assets.tracks.homology.rows import merit_of
from benchmark_assets.tracks.homology.truths import load_truth, truth_sets_of
from benchmark_assets.tracks.proteins.calls.facts import HitFacts

N_CONTRIBUTORS = 5


def choose_scope(truth: PairTruth, level: str | None, stratum: str) -> Scope:
    rows = [{"level": s.level.name, "stratum": stratum_name(s.axis, s.bin), "scope": s} for s in truth.scopes]
    scope: Scope = choose(rows, {"level": level, "stratum": "all" if stratum == "all=all" else stratum})["scope"]
    return scope


def choose_search(published: Published, question: Question, *, has_setting: bool = True) -> Row:
    """Its tool, relative and truth set and, if it `has_setting`, that too."""
    study = published.snapshot.study
    rows = [
        row | {"truth_set": name} for row in published.search_rows() for name in truth_sets_of(study, row["relative"])
    ]
    # Where a tool is in both tracks, leaving out the relative and the truth set asks for SCOP.
    names = ("tool", "relative", "truth_set", *["setting"] * has_setting)
    chosen = choose(rows, {name: getattr(question, name) for name in names})
    return {name: chosen[name] for name in ("tool", "setting", "relative", "truth_set") if name in names}


def explain_score(snapshot: Snapshot, question: Question) -> Explanation:
    published, metric = Published(snapshot), METRICS[question.metric]
    search = choose_search(published, question)
    tool, setting, relative, truth_set = search.values()
    if (shard := published.searches[tool, setting, relative]).status != "done":
        raise UsageError(f"{describe(search)} has no scores. It was not run: {shard.reason}")
    truth = load_truth(published, relative, truth_set)
    scope = choose_scope(truth, question.level, question.stratum)
    if not metric.applies(scope.level):
        raise UsageError(f"{metric.name} is only for SCOP's levels family, superfamily and fold.")
    number = search | scope.labels | {"metric": metric.name}
    (row,) = snapshot.published_table("homology", **number).to_pylist()
    stratum = Stratum(JudgedPairs(published.pairs(tool, setting, relative, truth), scope.level), scope)
    measured = metric.measure(stratum)
    queries = _Queries(truth, stratum, HitFacts.of(shard).lower_is_better)
    sections = [] if measured.by_query is None else queries.contributors(measured.by_query)
    shards = snapshot.shards("homology", tool=tool, setting=setting, relative=relative)
    return Explanation(
        {"experiment": row["experiment"], **number},
        row["value"],
        measured.value,
        [scope.level.definition, metric.definition, measured.workings],
        [*sections, *(queries.one(question.protein) if question.protein else ())],
        row["note"],
        None if row["ci_low"] is None else (row["ci_low"], row["ci_high"]),
        **lineage(snapshot, shards, truth_set=truth_set),
    )


@dataclass(frozen=True)
class _Queries:
    truth: PairTruth
    stratum: Stratum
    lower_is_better: bool

    def contributors(self, sensitivities: np.ndarray) -> list[Section]:
        """Among equals, those with the most to find come first."""
        asked = self.stratum.scope.asked
        n_possible = self.stratum.scope.level.n_possible[asked]
        most = np.lexsort((-n_possible, -sensitivities))[:N_CONTRIBUTORS]
        least = [at for at in np.lexsort((-n_possible, sensitivities))[:N_CONTRIBUTORS] if at not in most]
        return [
            Section(name, title, [self._row(asked[at]) | {"sensitivity": float(sensitivities[at])} for at in places])
            for name, title, places in (("most", "The best queries", most), ("least", "The worst queries", least))
        ]

    def one(self, name: str) -> list[Section]:
        names, scope = self.truth.queries.to_pylist(), self.stratum.scope
        if name not in names:
            raise UsageError(
                f"{name!r} is not among the queries that have a class or a family{near_match(name, names)}."
            )
        query = names.index(name)
        state = {"is_in_stratum": bool(scope.is_member[query]), "is_asked": bool(scope.level.is_asked[query])}
        left_out = "Ignored pairs are not listed, nor false pairs that score too low to affect any metric."
        return [
            Section("query", f"The query {name}", [self._row(query) | state]),
            Section("pairs", "Its pairs, best first", self._pairs(query), notes=[left_out]),
        ]

    def _row(self, query: int) -> Row:
        first_false = next((pair for pair in self._pairs(query) if not pair["is_true"]), {})
        return {
            "query": self.truth.queries[query].as_py(),
            "possible": int(self.stratum.scope.level.n_possible[query]),
            "before_first_false": int(self.stratum.judged.n_early[query]),
            "first_false": first_false.get("target"),
            "its_score": first_false.get("score"),
        }

    def _pairs(self, query: int) -> list[Row]:
        """At equal scores the false pairs come first, as they do for the metric."""
        found = []
        for is_true, pairs in enumerate((self.stratum.judged.false, self.stratum.judged.true)):
            own = pairs.where(pairs.query == query)
            targets, scores = self.truth.targets.take(own.target), merit_of(own.merit, self.lower_is_better)
            found += [
                {"target": target, "score": score, "is_true": bool(is_true)}
                for target, score in zip(targets.to_pylist(), scores.tolist(), strict=True)
            ]
        return sorted(found, key=lambda pair: pair["score"], reverse=not self.lower_is_better)


EXPLAINER = Explainer(list(METRICS), explain_score, ("setting", "relative", "truth_set", "level", "stratum", "protein"))
