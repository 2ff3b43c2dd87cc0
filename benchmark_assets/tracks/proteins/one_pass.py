"""The step that takes a search from its file to its scores, for every truth set and call set, in one worker."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.statistics.resampling import use_one_thread
from benchmark_assets.tracks.proteins.calls import projection
from benchmark_assets.tracks.proteins.calls.hits import ALL_KEPT, ReadSearches
from benchmark_assets.tracks.proteins.calls.judging import DEDUP_LINEAGE, JUDGED_LINEAGE, Called, call_and_judge
from benchmark_assets.tracks.proteins.calls.numbering import NumberedTruth, reference_of
from benchmark_assets.tracks.proteins.calls.searches import SearchParams, plan
from benchmark_assets.tracks.proteins.calls.tables import (
    CALL_SETS,
    DedupCalls,
    Hits,
    JudgedCalls,
    ProjectedCalls,
    RawCalls,
)
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Families, Proteins, Sequences, Strata
from benchmark_assets.tracks.proteins.scores.judged import JudgedPart, JudgedSearch, Scoring, judged_parts
from benchmark_assets.tracks.proteins.scores.scoring import Scored, curves_and_scores
from benchmark_assets.tracks.proteins.scores.tables import Curves, Scores

# Each thread holds one part in memory.
MAX_PART_THREADS = 4

WITHIN_SEQUENCES = Check("hits_fit_sequences", "Every stored hit lies within its query and its target.")
SUBSET_OF_RAW = Check("dedup_is_subset_of_raw", "Every dedup call is a raw call.")
WITHIN_QUERIES = Check("projected_calls_fit_queries", "Every projected call lies within its query.")
MATCHED_ONCE = Check("no_annotation_matched_twice", "No annotation is matched by two calls.")
RECALL_BOUND = Check("recall_is_at_most_one", "No stratum has more annotations found than it holds.")
PEAK_OF_CURVE = Check("fmax_is_peak_of_curve", "Fmax is the highest F on the stored curve.")


@dataclass(frozen=True)
class PartOutcome:
    """What scoring needs of one part of the hits, against one truth set."""

    calls: dict[tuple[int, str], JudgedPart]  # By setting and call set.
    n_hits_with_call: dict[int, int]  # By setting.


def build(work: Work[SearchParams]) -> None:
    use_one_thread()
    reference, params = reference_of(work), work.params
    with (
        TemporaryDirectory(dir=work.store.scratch) as scratch,
        ThreadPoolExecutor(min(work.threads, MAX_PART_THREADS)) as threads,
    ):
        searches = ReadSearches(work, reference, Path(scratch))
        if not searches.facts:
            return
        parts = list(threads.map(partial(_judge_part, work, searches), range(searches.parts.count)))
        scored = [
            Scored(
                str(work.tasks[setting].labels["setting"]),
                truth.rules.name,
                call_set,
                JudgedSearch(
                    truth.strata,
                    [part[at].calls.pop((setting, call_set)) for part in parts],
                    Scoring(facts.direction, params.cutoff, truth.rules.is_domains),
                ),
            )
            for at, truth in enumerate(reference.truth_sets)
            for setting, facts in searches.facts.items()
            for call_set in CALL_SETS
            if params.dedup or call_set != "dedup"
        ]
        curves, scores = curves_and_scores(scored, params.bootstrap, threads)
    work.write(Curves, curves)
    work.write(Scores, scores, curves=curves)
    n_found = {(each.setting, each.truth_set): each.search.n_found for each in scored if each.call_set == "projected"}
    for setting, search in enumerate(work):
        if facts := searches.facts.get(setting):
            names = [rules.name for rules in params.truth_sets]
            with_call = [sum(part[at].n_hits_with_call.get(setting, 0) for part in parts) for at in range(len(names))]
            counts = {
                "n_hits_with_call": dict(zip(names, with_call, strict=True)),
                "n_found": {name: n_found[str(search.labels["setting"]), name] for name in names},
            }
            search.note(facts.model_copy(update=counts))


def _judge_part(work: Work[SearchParams], searches: ReadSearches, part: int) -> list[PartOutcome]:
    """Writes the part's tables. Their checks see numbers, as the SQL that made them does."""
    reference, hits = searches.reference, searches.part(part)
    work.write(Hits, searches.named(hits), part, hits=hits, **reference.tables)
    lengths = reference.queries.lengths
    called = [
        call_and_judge(work.db, searches.by_clan(hits, truth.rules.name), truth, lengths, work.params.dedup)
        for truth in reference.truth_sets
    ]
    if not called:
        return []
    tables = {
        RawCalls: _stacked(each.raw for each in called),
        DedupCalls: _stacked(each.dedup for each in called),
        ProjectedCalls: _stacked(each.projected for each in called),
        JudgedCalls: _stacked(each.judged for each in called),
    }
    numbered = {schema.table_name(): rows for schema, rows in tables.items()}
    for schema, rows in tables.items():
        work.write(schema, searches.named(rows), part, **numbered, **reference.tables)
    return [_outcome(searches, truth, each) for truth, each in zip(reference.truth_sets, called, strict=True)]


def _outcome(searches: ReadSearches, truth: NumberedTruth, called: Called) -> PartOutcome:
    judged, n_settings = called.judged, len(searches.work.tasks)
    keys = list(product(range(n_settings), CALL_SETS))
    search = judged["setting"].to_numpy() * len(CALL_SETS) + judged["dedup_or_raw"].to_numpy()
    parts = judged_parts(truth.strata, searches.named(judged), judged["score"].to_numpy(), search, len(keys))
    return PartOutcome(dict(zip(keys, parts, strict=True)), called.n_hits_with_call)


def _stacked(by_truth_set: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables(
        rows.append_column("truth_set", [np.full(len(rows), at, np.int32)]) for at, rows in enumerate(by_truth_set)
    )


_asset = partial(Asset, storage=Storage.BULKY)
STEP = Step(
    [
        _asset(Hits, [SearchFiles, BaselineRuns, Sequences, Proteins], checks=[WITHIN_SEQUENCES, ALL_KEPT]),
        _asset(RawCalls, [Families], models=["raw_calls"]),
        _asset(DedupCalls, [RawCalls], lineage=DEDUP_LINEAGE, checks=[SUBSET_OF_RAW]),
        _asset(
            ProjectedCalls, [Hits, Annotations, Families, Proteins], lineage=projection.LINEAGE, checks=[WITHIN_QUERIES]
        ),
        _asset(
            JudgedCalls,
            [RawCalls, DedupCalls, ProjectedCalls, Annotations],
            lineage=JUDGED_LINEAGE,
            checks=[MATCHED_ONCE],
        ),
        _asset(Curves, [JudgedCalls, Strata]),
        _asset(Scores, [JudgedCalls, Strata], checks=[RECALL_BOUND, PEAK_OF_CURVE]),
    ],
    "searches",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
    survives_refusals=True,
)
