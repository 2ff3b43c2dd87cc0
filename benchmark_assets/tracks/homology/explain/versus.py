"""One tool against another, by sensitivity to the first false positive."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.entrants import Entrant, Runs, choose_entrants, named_runs, runs_by_tool, tool_of
from benchmark_assets.explain.explanation import Row, Section
from benchmark_assets.explain.versus import Comparer, Comparison, Matchup
from benchmark_assets.statistics.paired import Estimate, differences, shared_weights
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.homology.explain.scores import choose_scope
from benchmark_assets.tracks.homology.pairs.metrics import TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.truth import PairTruth, Scope
from benchmark_assets.tracks.homology.published import Published, stratum_name
from benchmark_assets.tracks.homology.rows import SENSITIVITY_COLUMNS, sensitivities_by_search
from benchmark_assets.tracks.homology.truths import domain_sets, is_same_truth, load_truth

N_SHOWN = 10


def comparer(snapshot: Snapshot) -> Comparer:
    tools = {str(shard.labels["tool"]) for shard in snapshot.shards("homology")}
    return Comparer([TO_FIRST_FALSE.name], tools, ("truth_set", "relative", "stratum", "level"), compare)


def compare(of_a: Snapshot, of_b: Snapshot, matchup: Matchup) -> Comparison:
    if "homology" not in of_b.assets:
        raise UsageError(f"{of_b.store.out} has no scores of pairs. Run its study again to make them.")
    truth_set = _truth_set(of_a, matchup)
    level = choose(of_a.table("homology", ["level"], truth_set=truth_set).to_pylist(), {"level": matchup.level})[
        "level"
    ]
    runs_of_a, runs_of_b = (
        named_runs(typed, _runs(snapshot, truth_set, level))
        for typed, snapshot in ((matchup.a, of_a), (matchup.b, of_b))
    )
    a, b, relatives = choose_entrants(runs_of_a, runs_of_b, list(of_a.study.relatives), matchup.relative)
    if of_b is not of_a and not all(is_same_truth(Published(of_a), Published(of_b), r, truth_set) for r in relatives):
        raise UsageError(f"{of_b.store.out} has other queries or another truth, so its scores cannot be compared.")
    truths = [load_truth(Published(of_a), relative, truth_set) for relative in relatives]
    scopes = [choose_scope(truth, level, matchup.stratum) for truth in truths]
    if not all(len(scope.asked) for scope in scopes):
        raise UsageError(
            f"No query of {matchup.stratum} is asked at the level {level}, so there is nothing to compare."
        )
    places = list(zip(relatives, truths, scopes, strict=True))
    by_a, by_b = (
        [_sensitivities(snapshot, entrant, truth_set, *place) for place in places]
        for snapshot, entrant in ((of_a, a), (of_b, b))
    )
    groups = [scope.group[scope.asked] for scope in scopes]
    weights = shared_weights(of_a.study.bootstrap, groups)
    estimates = (
        [
            Estimate(float(own.mean()), scope.groups.means(own, drawn))
            for own, scope, drawn in zip(side, scopes, weights, strict=True)
        ]
        for side in (by_a, by_b)
    )
    each, mean = differences(next(estimates), next(estimates), groups)
    stratum = stratum_name(scopes[0].axis, scopes[0].bin)
    within = "" if stratum == "all" else f", {stratum}"
    return Comparison(
        a,
        b,
        {"metric": TO_FIRST_FALSE.name, "truth_set": truth_set, "level": level, "stratum": stratum},
        "sensitivity to the first false positive",
        f"the pairs that share a {truth_set} family" if truth_set else f"the SCOP domains ({level} level{within})",
        dict(zip(relatives, each, strict=True)),
        mean,
        _sections([row for own in zip(places, by_a, by_b, strict=True) for row in _changes(*own[0], *own[1:])]),
    )


def _truth_set(snapshot: Snapshot, matchup: Matchup) -> str | None:
    """None for SCOP, which a tool that is in both tracks is compared on unless a relative or truth set is named."""
    on_scop = {str(shard.labels["tool"]) for shard in snapshot.shards("homology", relative=None)}
    if tool_of(matchup.a, on_scop) and not (matchup.relative or matchup.truth_set):
        return None
    if not (names := domain_sets(snapshot.study)):
        raise UsageError("The SCOP domains are searched against themselves. Leave --relative and --truth-set out.")
    return str(choose([{"truth_set": name} for name in names], {"truth_set": matchup.truth_set})["truth_set"])


def _runs(snapshot: Snapshot, truth_set: str | None, level: str) -> dict[str, Runs]:
    wanted = {"truth_set": truth_set, "level": level, "stratum_axis": "all", "metric": TO_FIRST_FALSE.name}
    rows = snapshot.published_table("homology", **wanted).to_pylist()
    if rows and all(row["value"] is None for row in rows):
        raise UsageError(f"No query is asked at the level {level}, so there is nothing to compare.")
    return runs_by_tool(row for row in rows if row["value"] is not None)


def _sensitivities(
    snapshot: Snapshot, entrant: Entrant, truth_set: str | None, relative: str | None, truth: PairTruth, scope: Scope
) -> Reals:
    search = {"tool": entrant.tool, "setting": entrant.setting, "relative": relative, "truth_set": truth_set}
    rows = snapshot.table("query_sensitivities", SENSITIVITY_COLUMNS, **search, level=scope.level.name)
    (values,) = sensitivities_by_search(rows, truth).values()
    return values[scope.asked]


def _changes(relative: str | None, truth: PairTruth, scope: Scope, a: Reals, b: Reals) -> Iterator[Row]:
    for at in np.flatnonzero(a != b):
        query = scope.asked[at]
        yield ({"relative": relative} if relative else {}) | {
            "query": truth.queries[query].as_py(),
            "possible": int(scope.level.n_possible[query]),
            "a": float(a[at]),
            "b": float(b[at]),
        }


def _sections(changes: Sequence[Row]) -> list[Section]:
    """The largest changes come first."""
    ordered = sorted(changes, key=lambda row: (-abs(row["a"] - row["b"]), -row["possible"]))
    better = {one: [row for row in ordered if row[one] > row[other]] for one, other in ("ab", "ba")}
    return [
        Section(
            f"{side}_better", f"Queries on which {side.upper()} is more sensitive: {len(rows):,}", rows, n_shown=N_SHOWN
        )
        for side, rows in better.items()
    ]
