"""What became of one family's annotations, and of the calls that name it."""

from collections import Counter

import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.explain.explanation import MAX_ROWS_SHOWN, Section
from benchmark_assets.formats import names
from benchmark_assets.tracks.proteins.diagnosis.outcomes import OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.stored import StoredSearch

MAX_CALLS = 500


def family_sections(search: StoredSearch, typed: str) -> list[Section]:
    family = _family(search, typed)
    label = search.names.label(family)
    annotations = search.annotation_rows().filter(pc.field("family") == family).drop_columns(["family", "family_name"])
    calls = search.call_rows(family=family).drop_columns(["family", "family_name", "verdict"])
    kept = calls.filter(pc.field("is_kept") & pc.field("outcome").is_valid()).drop_columns("is_kept")
    counts = {"annotation": Counter(annotations["outcome"].to_pylist()), "call": Counter(kept["outcome"].to_pylist())}
    summary = [
        {"side": side, "outcome": outcome.name, "n": counts[side][outcome.name], "meaning": outcome.meaning}
        for side, outcomes in OUTCOMES.items()
        for outcome in outcomes
        if counts[side][outcome.name]
    ]
    facts = [f"The queries have {len(annotations):,} annotation(s) of it, and the tool makes {len(calls):,} call(s)."]
    if search.relative:
        labels = {"truth_set": search.truth_set, "relative": search.relative}
        n_targets = len(search.snapshot.matching("annotations", ["family"], "family", [family], **labels))
        facts.append(f"{search.relative} has {n_targets:,} annotation(s) of it.")
    if clan := search.names.clans.get(family):
        facts.append(f"Its clan is {search.names.label(clan)}.")
    missed_first = sorted(annotations.to_pylist(), key=lambda row: row["outcome"] == "found")
    wrong = kept.filter(pc.field("outcome") != "correct").slice(0, MAX_CALLS).to_pylist()
    return [
        Section(
            "family_outcomes",
            f"{label}: its annotations and kept calls",
            summary or [{"outcome": None, "n": 0}],
            notes=[" ".join(facts), search.kept_rule],
        ),
        Section("family_annotations", "Its annotations, those that were not found first", missed_first),
        Section(
            "family_calls",
            "Its best kept calls that are not correct",
            wrong,
            search.names.table(wrong[:MAX_ROWS_SHOWN]),
        ),
    ]


def _family(search: StoredSearch, typed: str) -> str:
    """By its accession or its name. In a truth set that is scored by clan, a family stands for its clan."""
    snapshot, called = search.snapshot, {name: family for family, name in search.names.names.items()}
    annotated = snapshot.table("annotations", ["family"], truth_set=search.truth_set)["family"].unique().to_pylist()
    known = called | {family: family for family in (*search.names.names, *search.names.clans, *annotated)}
    if not (family := known.get(typed) or known.get(names.family(typed))):
        raise UsageError(f"There is no --family {typed!r} in {search.truth_set}{near_match(typed, known)}.")
    if snapshot.study.truth_sets[search.truth_set].by == "clan":
        return search.names.clans.get(family, family)
    if family not in annotated and family in search.names.clans.values():
        raise UsageError(f"{typed} is a clan. Name one of its families, or a truth set that has `by: clan`.")
    return family
