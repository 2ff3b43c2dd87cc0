"""One finder against another, on the same known clusters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.entrants import Entrant
from benchmark_assets.explain.explanation import Row, Section
from benchmark_assets.explain.versus import Comparer, Comparison, Matchup
from benchmark_assets.statistics.paired import Difference
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.clusters.outcomes import OUTCOMES, PLACE, RECALLS, Outcomes, of_class
from benchmark_assets.tracks.clusters.paired import PairedRecall, p_text
from benchmark_assets.tracks.clusters.planning import clusters_of
from benchmark_assets.tracks.clusters.reading_steps import TruthFacts
from benchmark_assets.tracks.clusters.result import recall_caveat


@dataclass(frozen=True, repr=False)
class FinderComparison(Comparison):
    paired: PairedRecall = field(kw_only=True)

    @property
    def sentence(self) -> str:
        paired, (a, b) = self.paired, self.names
        return (
            f"{super().sentence.removesuffix('.')}: {a} alone recovered {paired.n_only_a:,} of them, and "
            f"{b} alone {paired.n_only_b:,} ({paired.test}, {p_text(paired.p_value)})."
        )

    def to_dict(self) -> Row:
        paired = self.paired
        counts = {"n_clusters": paired.n_clusters, "n_contigs": paired.n_contigs, "n_both": paired.n_both}
        return super().to_dict() | counts | {"test": paired.test, "p_value": paired.p_value}


def comparers(snapshot: Snapshot) -> list[Comparer]:
    return [Comparer(list(RECALLS), _scopes_by_tool(snapshot), ("scope", "stratum"), compare)]


def compare(snapshot_a: Snapshot, snapshot_b: Snapshot, matchup: Matchup) -> FinderComparison:
    if not (scopes := _scopes_of(snapshot_a, matchup.a) & _scopes_of(snapshot_b, matchup.b)):
        raise UsageError(f"{matchup.a} and {matchup.b} were not scored in any scope in common.")
    scope = choose([{"scope": name} for name in scopes], {"scope": matchup.scope})["scope"]
    a, b = Outcomes.of(snapshot_a, scope, matchup.a), Outcomes.of(snapshot_b, scope, matchup.b)
    if snapshot_b is not snapshot_a:
        _require_one_question(snapshot_a, snapshot_b)
    subject = f"in the scope {scope}"
    if matchup.stratum != "all":
        axis, _, name = matchup.stratum.partition("=")
        if axis != "class":
            raise UsageError("For two finders, --stratum is class=NAME.")
        a, b = (Outcomes(of_class(side.clusters, name)) for side in (a, b))
        subject = f"of the class {name or 'that is blank'} {subject}"
    if not (paired := a.against(b, matchup.metric, snapshot_a.study.bootstrap)):
        raise UsageError(f"{matchup.a} and {matchup.b} have no known cluster {subject} in common.")
    difference = Difference(paired.a, paired.b, paired.difference, paired.ci_low, paired.ci_high, None)
    return FinderComparison(
        Entrant(matchup.a, None),
        Entrant(matchup.b, None),
        {"metric": matchup.metric, "scope": scope, "stratum": matchup.stratum},
        matchup.metric.replace(".", " "),
        f"{paired.n_clusters:,} known cluster{'s' * (paired.n_clusters > 1)} {subject}",
        {None: difference},
        difference,
        [_only_by("a", a, b, matchup.metric), _only_by("b", b, a, matchup.metric)],
        list(_notes(snapshot_a, paired, max(len(a.clusters), len(b.clusters)))),
        paired=paired,
    )


def _scopes_by_tool(snapshot: Snapshot) -> dict[str, set[str]]:
    scopes = defaultdict(set)
    for shard in snapshot.shards("cluster_scores"):
        scopes[str(shard.labels["tool"])].add(str(shard.labels["scope"]))
    return scopes


def _scopes_of(snapshot: Snapshot, tool: str) -> set[str]:
    if tool not in (scopes := _scopes_by_tool(snapshot)):
        hint, choices = near_match(tool, scopes), listed(scopes, 20) or "none"
        raise UsageError(f"No finder {tool!r} is scored in {snapshot.store.out}{hint}. There are: {choices}.")
    return scopes[tool]


def _require_one_question(a: Snapshot, b: Snapshot) -> None:
    remedy = "Compare runs with the same known clusters and criteria."
    known_a, known_b = (side.table("known_clusters", PLACE).sort_by("cluster_id") for side in (a, b))
    if known_a != known_b:
        raise UsageError(f"{b.store.out} has other known clusters than {a.store.out}. {remedy}")
    for name in ("min_cluster_frac", "min_prediction_frac", "reciprocal_frac"):
        if getattr(clusters_of(a.study), name) != getattr(clusters_of(b.study), name):
            raise UsageError(f"{b.store.out} has another {name} than {a.store.out}. {remedy}")


def _only_by(side: str, own: Outcomes, other: Outcomes, metric: str) -> Section:
    own, other = own.shared_with(other), other.shared_with(own)
    is_alone = own.is_recovered(metric) & ~other.is_recovered(metric)
    # Under reciprocal recall, the other finder may have found the cluster at the wrong size.
    outcomes = np.array(["found, not reciprocally", *list(OUTCOMES)[1:]])[other.codes[is_alone]]
    rows = own.clusters.select(PLACE).filter(is_alone).append_column("other_outcome", pa.array(outcomes, pa.string()))
    return Section(f"only_{side}", f"Recovered only by {side.upper()}: {len(rows):,}", rows.to_pylist())


def _notes(snapshot: Snapshot, paired: PairedRecall, n_of_larger: int) -> Iterator[str]:
    if paired.n_clusters < n_of_larger or not clusters_of(snapshot.study).scopes:
        yield (
            "The published recalls are not comparable, because the two were not scored on one list of contigs. "
            f"Only the {paired.n_clusters:,} clusters that both were scored on are used here."
        )
    if paired.assumption:
        yield paired.assumption
    (truth,) = snapshot.shards("known_clusters")
    if caveat := recall_caveat(TruthFacts.of(truth).n_unbounded):
        yield f"{caveat[0].upper()}{caveat[1:]}."
