"""The step that diagnoses each tool's best settings."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics.resampling import resample_weights
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.tables import Hits, JudgedCalls
from benchmark_assets.tracks.proteins.diagnosis.diagnosis import Diagnosis, diagnose
from benchmark_assets.tracks.proteins.diagnosis.pairings import PAIRED_CALLS, pairings
from benchmark_assets.tracks.proteins.diagnosis.rules import HIT_COLUMNS, Rules
from benchmark_assets.tracks.proteins.diagnosis.tables import AnnotationOutcomes, FmaxResamples, Outcomes
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.reference.family_names import lookup
from benchmark_assets.tracks.proteins.reference.tables import Families, Strata
from benchmark_assets.tracks.proteins.scores import overall
from benchmark_assets.tracks.proteins.scores.curve import GroupedCurve
from benchmark_assets.tracks.proteins.scores.judged import CALL_COLUMNS, Scoring
from benchmark_assets.tracks.proteins.scores.tables import Rankings, Scores
from benchmark_assets.tracks.proteins.scores.truth import Truth

# Smaller searches are diagnosed in batches.
MAX_BATCHED_CALLS = 1_000_000
RELATIVES_PER_BATCH = 5
# Each holds one part of a search in memory.
MAX_THREADS = 4

ADD_UP = Check(
    "outcomes_add_up", "The annotations' outcomes add up to n_true, and as many are found as kept calls are correct."
)

_LABELS = ("tool", "setting", "relative", "truth_set")
Search = tuple[str | None, ...]  # Its values of those.


class Wanted(Params, frozen=True):
    best_on: list[str]  # The call sets on which this setting is its tool's best.
    is_paired: bool  # The site compares it with another tool.
    direction: int
    min_iou: float
    bootstrap: Bootstrap


def plan(planner: Planner) -> Iterator[Task[Wanted]]:
    study, best_on, paired = planner.study, _best_settings(planner), _paired_settings(planner)
    settings = {(shard.labels["tool"], shard.labels["setting"]) for shard in planner.select(Scores)}
    n_settings = Counter(tool for tool, _ in settings)
    for search in sorted({*best_on, *paired}, key=lambda search: str(search[::-1])):
        tool, setting, relative, truth_set = search
        hits, judged, scores = (
            planner.select(table, tool=tool, setting=setting, relative=relative)
            for table in (Hits, JudgedCalls, Scores)
        )
        truth = [
            planner.select(Strata, truth_set=truth_set, relative=relative),
            planner.select(Families, truth_set=truth_set),
        ]
        wanted = Wanted(
            best_on=sorted(best_on.get(search, ())),
            is_paired=search in paired,
            direction=HitFacts.of(hits.shards[0]).direction,
            min_iou=study.truth_sets[str(truth_set)].min_iou,
            bootstrap=study.bootstrap,
        )
        is_small = judged.rows < MAX_BATCHED_CALLS
        # A new best setting changes a tool's searches on every relative, so a tool with a choice has its own batches.
        own_batch = tool, [*study.relatives, None].index(relative) // RELATIVES_PER_BATCH
        yield Task(
            {"experiment": study.name, **dict(zip(_LABELS, search, strict=True))},
            [hits, judged, scores, *truth],
            params=wanted,
            batch=(truth_set, own_batch if n_settings[tool] > 1 else relative) if is_small else None,
        )


def _best_settings(planner: Planner) -> dict[Search, list[str]]:
    best_on: dict[Search, list[str]] = defaultdict(list)
    for row in planner.table(planner.select(Rankings)).filter(pc.field("stratum_axis") == ALL[0]).to_pylist():
        best_on[row["tool"], row["best_setting"], row["relative"], row["truth_set"]].append(row["dedup_or_raw"])
    return best_on


def _paired_settings(planner: Planner) -> set[Search]:
    scores = planner.select(Scores)
    if len({shard.labels["tool"] for shard in scores}) < 2:
        return set()
    rows = overall.overall_scores(planner.store.parts(scores)).filter(pc.field("dedup_or_raw") == PAIRED_CALLS)
    fmax = {name: overall.fmax_rows(rows.filter(pc.field("truth_set") == name)) for name in planner.study.truth_sets}
    return {
        (*search, truth_set)
        for truth_set, own in fmax.items()
        for pairing in pairings(own, planner.study.relatives)
        for side in pairing.searches
        for search in side
    }


def build(work: Work[Wanted]) -> None:
    clans = lookup(work.table(Families), "family", "clan")

    @cache
    def rules_of(relative: str | None) -> Rules:
        return Rules(Truth(work.table(Strata, relative=relative)), clans, work.params.min_iou)

    tables: dict[type[Table], list[pa.Table]] = {Outcomes: [], AnnotationOutcomes: [], FmaxResamples: []}
    for one in work:
        for call_set, diagnosis in _diagnose(one, rules_of(one.labels["relative"])).items():
            rows: dict[type[Table], pa.Table] = {AnnotationOutcomes: diagnosis.annotation_rows()}
            if call_set in one.params.best_on:
                rows[Outcomes] = pa.Table.from_pylist(diagnosis.summary())
            if call_set == PAIRED_CALLS and one.params.is_paired:
                rows[FmaxResamples] = _resamples(diagnosis, one.params.bootstrap)
            for table, own in rows.items():
                tables[table].append(_labelled(table, own, {**one.labels, "dedup_or_raw": call_set}))
    for table, parts in tables.items():
        work.write(table, pa.concat_tables([table.from_rows([]), *parts]))


def _diagnose(work: Work[Wanted], rules: Rules) -> dict[str, Diagnosis]:
    wanted, store = work.params, work.store
    judged = store.read_parts(work.shards(JudgedCalls), CALL_COLUMNS, True, truth_set=work.labels["truth_set"])
    call_sets = sorted({*wanted.best_on, *([PAIRED_CALLS] if wanted.is_paired else [])})
    hits = store.read_parts(work.shards(Hits), HIT_COLUMNS, True)
    return diagnose(rules, judged, hits, call_sets, Scoring(wanted.direction), min(work.threads, MAX_THREADS))


def _resamples(diagnosis: Diagnosis, bootstrap: Bootstrap) -> pa.Table:
    members = diagnosis.truth.members[ALL]
    fmax = GroupedCurve(diagnosis.curve, members.group).fmax(resample_weights(bootstrap, members.n_groups))
    return pa.table({"resample": np.arange(len(fmax)), "fmax": np.minimum(fmax, 1)})


def _labelled(table: type[Table], rows: pa.Table, labels: dict[str, str | None]) -> pa.Table:
    schema = table.arrow_schema()
    columns = [rows[name] if name not in labels else pa.repeat(labels[name], len(rows)) for name in schema.names]
    return pa.table(columns, schema.names).cast(schema)


_SOURCES = [Hits, JudgedCalls, Strata, Families, Rankings]
STEP = Step(
    [
        Asset(Outcomes, _SOURCES, [overall.MODEL], [ADD_UP], Storage.PUBLISHED),
        Asset(AnnotationOutcomes, _SOURCES, storage=Storage.BULKY),
        Asset(FmaxResamples, [JudgedCalls, Strata, Scores], storage=Storage.BULKY),
    ],
    "diagnosis",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
