"""The lineage of a number of `outcomes`: annotation.OUTCOME, call.OUTCOME or fmax_without.OUTCOME."""

import pyarrow.compute as pc

from benchmark_assets.explain.explanation import MAX_ROWS_SHOWN, Explanation, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.records import Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.diagnosis.outcomes import CALL_OUTCOMES, OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.stored import StoredSearch
from benchmark_assets.tracks.proteins.explain.scores import chosen_search, detail_sections
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

MAX_LISTED = 1000
WITHOUT = "fmax_without"
_COUNTED = {"annotation": "annotation", "call": "kept call"}
METRICS = [
    *(f"{side}.{outcome.name}" for side, outcomes in OUTCOMES.items() for outcome in outcomes),
    *(f"{WITHOUT}.{outcome.name}" for outcome in CALL_OUTCOMES[1:]),
]


def explain_outcome(snapshot: Snapshot, question: Question) -> Explanation:
    search = chosen_search(snapshot, question)
    kind, _, name = question.metric.partition(".")
    side, column = ("call", WITHOUT) if kind == WITHOUT else (kind, "n")
    number = [outcome.name for outcome in OUTCOMES[side]].index(name)
    diagnosis = search.diagnosis
    n = int(diagnosis.counts[side][number])
    formula = [
        search.kept_rule,
        f"{name}: {OUTCOMES[side][number].meaning}",
        *([f"It is none of: {', '.join(one.name for one in OUTCOMES[side][:number])}."] if number else []),
        f"That holds for {n:,} of the {diagnosis.counts[side].sum():,} {_COUNTED[side]}s.",
    ]
    recomputed: float | None = n
    if kind == WITHOUT:
        recomputed = diagnosis.fmax_without(number) if n else None
    if kind == WITHOUT and n:
        formula.append(
            f"Without all {(diagnosis.call_outcome == number).sum():,} such calls, kept or not, and with no call "
            f"matched again, Fmax goes from {diagnosis.curve.fmax:.6f} to {recomputed:.6f}."
        )
    labels = search.labels | {"dedup_or_raw": search.call_set}
    published = snapshot.published_table("outcomes", **labels).to_pylist() if "outcomes" in snapshot.assets else []
    values = {(row["side"], row["outcome"]): row[column] for row in published}
    note = None if n else f"No {_COUNTED[side]} has this outcome."
    return Explanation(
        {"experiment": snapshot.study.name, **labels, "metric": question.metric},
        values.get((side, name), 0 if column == "n" else None) if published else recomputed,
        recomputed,
        formula,
        [_listing(search, side, name), *detail_sections(search, Stratum(diagnosis.search, *ALL), question)],
        note if published else "These results do not publish this setting's outcomes. They were computed just now.",
        **lineage(snapshot, _shards(search, bool(published)), truth_set=search.truth_set),
    )


def _listing(search: StoredSearch, side: str, name: str) -> Section:
    if side == "call":
        table, title = search.call_rows().filter(pc.field("is_kept")).drop_columns("is_kept"), "The best such calls"
    else:
        table, title = search.annotation_rows(), "The annotations"
    rows = table.filter(pc.field("outcome") == name).drop_columns("outcome").slice(0, MAX_LISTED).to_pylist()
    return Section(f"{side}_rows", title, rows, search.names.table(rows[:MAX_ROWS_SHOWN]))


def _shards(search: StoredSearch, is_published: bool) -> list[Shard]:
    if is_published:
        return search.snapshot.shards("outcomes", **search.labels)
    families = search.snapshot.shards("families", truth_set=search.truth_set)
    return [*search.snapshot.shards("judged_calls", **search.labels), *families]


EXPLAINER = Explainer(METRICS, explain_outcome, ("setting", "relative", "truth_set", "calls", "protein", "family"))
