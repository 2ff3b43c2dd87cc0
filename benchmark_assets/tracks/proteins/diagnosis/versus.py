"""One annotation tool against another, by Fmax."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NoReturn

import numpy as np

from benchmark_assets.errors import UsageError, listed
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.entrants import Runs, known_tool, named_runs, runs_by_tool
from benchmark_assets.explain.explanation import Row, Section
from benchmark_assets.explain.versus import Comparer, Comparison, Matchup
from benchmark_assets.statistics.paired import HANDFUL, Estimate, differences, shared_weights
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.diagnosis.losses import ByFamily, OnlyFound
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_OUTCOMES, FOUND
from benchmark_assets.tracks.proteins.diagnosis.pairings import PAIRED_CALLS, Pairing, Search, subject
from benchmark_assets.tracks.proteins.diagnosis.stored import StoredSearch
from benchmark_assets.tracks.proteins.reference.axes import AXES, stratum_named
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.truth import Members

N_SHOWN = 10
OPTIONS = ("truth_set", "relative", "calls", "stratum", "where")


@dataclass(frozen=True)
class _Round:
    """The comparison on one relative."""

    relative: str | None
    searches: Sequence[StoredSearch]
    members: Members
    groups: Integers


def comparer(snapshot: Snapshot) -> Comparer:
    return Comparer(["fmax"], _tools(snapshot), OPTIONS, compare)


def compare(now: Snapshot, before: Snapshot, matchup: Matchup) -> Comparison:
    if matchup.where and matchup.stratum != "all":
        raise UsageError("Give --stratum or --where, not both. A condition can join several with `and`.")
    sides = [(now, matchup.a), (before, matchup.b)]
    call_set, notes = _call_set(sides, matchup.calls)
    truth_set = _truth_set(sides, matchup.truth_set, call_set)
    a, b = (scored_runs(snapshot, typed, truth_set, call_set) for snapshot, typed in sides)
    pairing = Pairing.of(a, b, now.study.relatives, matchup.relative)
    if before is not now:
        _require_same_truth(now, before, truth_set, pairing.relatives)

    @cache
    def stored(side: int, search: Search) -> StoredSearch:
        return StoredSearch(sides[side][0], *search, truth_set, call_set)

    meetings = {
        relative: [stored(side, searches[at]) for side, searches in enumerate(pairing.searches)]
        for at, relative in enumerate(pairing.relatives)
    }
    rounds, stratum = _rounds(meetings, matchup)
    if empty := [relative for relative in meetings if relative not in (one.relative for one in rounds)]:
        notes.append(f"Left out, for having no such annotation: {listed(empty, 20)}.")
    if rounds[1:] and (small := [one.relative for one in rounds if one.members.n_groups < HANDFUL]):
        notes.append(
            f"With under {HANDFUL} protein groups, but the same weight in the mean: {listed(small, 20)}. "
            "Name the other relatives with --relative for a tighter answer."
        )
    by_family = ByFamily(rounds[0].searches[0].truth.annotations, rounds[0].searches[0].names)
    groups = [one.groups for one in rounds]
    estimates: list[list[Estimate]] = [[], []]
    outcomes: list[list[Integers]] = [[], []]
    for one, weights in zip(rounds, shared_weights(now.study.bootstrap, groups), strict=True):
        for side, search in enumerate(one.searches):
            scored = Stratum(search.diagnosis.search, "", "", one.members)
            estimates[side].append(Estimate(scored.curve.fmax, scored.grouped_curve.fmax(weights)))
            outcomes[side].append(search.diagnosis.annotation_outcome)
            if search.relative:  # A direct tool meets the next relative too.
                search.forget_calls()
    each, mean = differences(estimates[0], estimates[1], groups)
    relatives, compared = [one.relative for one in rounds], [one.members.annotations for one in rounds]
    only = OnlyFound(outcomes[0], outcomes[1], compared), OnlyFound(outcomes[1], outcomes[0], compared)
    return Comparison(
        pairing.a,
        pairing.b,
        {
            "metric": "fmax",
            "truth_set": truth_set,
            "calls": call_set,
            "stratum": matchup.stratum,
            "where": matchup.where,
        },
        "Fmax",
        subject(truth_set, call_set, stratum),
        dict(zip(relatives, each, strict=True)),
        mean,
        _sections(*only, by_family, relatives),
        notes,
        sizes={one.relative: len(one.members.annotations) for one in rounds},
    )


def scored_runs(snapshot: Snapshot, typed: str, truth_set: str, call_set: str) -> tuple[str, Runs]:
    """The Fmax on all annotations of the tool, or of the one setting, that was typed."""
    labels = {"tool": _tool(snapshot, typed), "truth_set": truth_set, "dedup_or_raw": call_set}
    columns = ["tool", "setting", "relative", "value"]
    scores = snapshot.table("scores", columns, **labels, stratum_axis="all", metric="fmax").to_pylist()
    if not scores:
        reasons = {row["reason"] for row in snapshot.rows("coverage", **labels)}
        raise UsageError(f"{labels['tool']} has no {call_set} scores on {truth_set}: {listed(sorted(reasons), 2)}.")
    return named_runs(typed, runs_by_tool(scores))


def _tools(snapshot: Snapshot) -> list[str]:
    return sorted({str(shard.labels["tool"]) for shard in snapshot.shards("scores")})


def _tool(snapshot: Snapshot, typed: str) -> str:
    return known_tool(typed, _tools(snapshot), f"in {snapshot.store.out}")


def _call_set(sides: Sequence[tuple[Snapshot, str]], asked: str | None) -> tuple[str, list[str]]:
    """With a note, where the default cannot be had."""
    older = [snapshot.store.out for snapshot, _ in sides if "projected_calls" not in snapshot.assets]
    if older and asked == PAIRED_CALLS:
        raise UsageError(
            f"{older[0]} was written before there were projected calls. Give --calls raw, or run it again."
        )
    if older and not asked:
        return "raw", [f"{older[0]} was written before there were projected calls, so raw ones are compared."]
    rows = sides[0][0].table("coverage", ["dedup_or_raw"]).to_pylist()
    return choose(rows, {"dedup_or_raw": asked or PAIRED_CALLS})["dedup_or_raw"], []


def _truth_set(sides: Sequence[tuple[Snapshot, str]], asked: str | None, call_set: str) -> str:
    """The one that was asked for, or else the only one on which both tools are scored."""
    names = [name for name in sides[0][0].study.truth_sets if name in sides[1][0].study.truth_sets]
    if not names:
        raise UsageError("The two folders have no truth set of the same name, so they cannot be compared.")
    if not asked:
        for snapshot, typed in sides:
            labels = {"tool": _tool(snapshot, typed), "dedup_or_raw": call_set, "status": "scored"}
            scored = {row["truth_set"] for row in snapshot.rows("coverage", **labels)}
            names = [name for name in names if name in scored] or names
    return str(choose([{"truth_set": name} for name in names], {"truth_set": asked})["truth_set"])


def _require_same_truth(now: Snapshot, before: Snapshot, truth_set: str, relatives: Sequence[str | None]) -> None:
    def differ(asset: str, columns: list[str], **labels: str | None) -> bool:
        order = [(name, "ascending") for name in columns]
        one, other = (snapshot.table(asset, columns, **labels).sort_by(order) for snapshot in (now, before))
        return not one.equals(other)

    def refuse(what: str) -> NoReturn:
        raise UsageError(
            f"{before.store.out} has {what}, so the difference would not be the tools'. "
            "Add the earlier tool's files to this study, as another setting, and compare the two there."
        )

    if differ("proteins", ["protein", "md5"], relative=None):
        refuse("other queries")
    if now.study.truth_sets[truth_set].min_iou != before.study.truth_sets[truth_set].min_iou:
        refuse(f"another min_iou for {truth_set}")
    place, sides = ["protein", "family", "start", "end"], dict.fromkeys([None, *relatives])
    if changed := [side for side in sides if differ("annotations", place, truth_set=truth_set, relative=side)]:
        refuse(f"other {truth_set} annotations on {listed(side or 'the queries' for side in changed)}")


def _rounds(meetings: dict[str | None, list[StoredSearch]], matchup: Matchup) -> tuple[list[_Round], str | None]:
    """The relatives on which the stratum has annotations, and the stratum in words."""
    # A direct tool is scored on the stratum of the search that it meets.
    hosts = {relative: max(searches, key=lambda one: bool(one.relative)) for relative, searches in meetings.items()}
    if matchup.where is not None:
        members = {relative: _members_where(host, matchup.where) for relative, host in hosts.items()}
        words: str | None = matchup.where
        if not any(members.values()):
            raise UsageError(f"No annotation meets --where {matchup.where!r}.")
    else:
        axis, bin = stratum_named(matchup.stratum, [name for host in hosts.values() for name in host.truth.members])
        members = {relative: host.truth.members.get((axis, bin)) for relative, host in hosts.items()}
        words = None if axis == "all" else f"{AXES[axis].title}: {AXES[axis].bin_title(bin)}"
    rounds = [
        _Round(relative, meetings[relative], inside, hosts[relative].truth.group_of_protein[inside.proteins])
        for relative, inside in members.items()
        if inside
    ]
    return rounds, words


def _members_where(search: StoredSearch, condition: str) -> Members | None:
    # SQL takes a third of a second to load.
    from benchmark_assets.tracks.proteins.reference.traits import published_where

    rows = published_where(search.snapshot, search.truth_set, search.relative, condition)
    return Members(search.truth, np.sort(search.truth.number(rows, "start", "end"))) if len(rows) else None


def _sections(a: OnlyFound, b: OnlyFound, by_family: ByFamily, relatives: Sequence[str | None]) -> list[Section]:
    counts = [
        {"other_outcome": outcome.name, "only_a": n_a, "only_b": n_b}
        for number, (outcome, n_a, n_b) in enumerate(zip(ANNOTATION_OUTCOMES, a.counts(), b.counts(), strict=True))
        if number != FOUND and (n_a or n_b)
    ]
    summed = ", summed over the relatives" if len(relatives) > 1 else ""
    title = f"Annotations that only one tool found{summed}, by what became of them with the other"
    sections = [Section("only_one", title, counts, notes=["Each tool keeps the calls that give its Fmax on `all`."])]

    def listing(name: str, title: str, rows: list[Row]) -> None:
        sections.append(Section(name, title, rows, by_family.names.table(rows[:N_SHOWN]), n_shown=N_SHOWN))

    for name, own, other in (("a", a, b), ("b", b, a)):
        listing(
            f"families_{name}",
            f"Families in which {name.upper()} gains most",
            by_family.gained(own.pooled, other.pooled),
        )
    for name, own in (("a", a), ("b", b)):
        listing(f"only_{name}", f"Found by {name.upper()} alone", own.rows(by_family.annotations, relatives))
    return sections
