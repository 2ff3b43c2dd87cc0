"""Ranking tools by Fmax within each stratum, and saying which of them cannot be told from the leader."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics.ranking import Entry, Resampling, Standing, rank, with_intervals
from benchmark_assets.statistics.resampling import Groups, Reals
from benchmark_assets.store.parts import by_folder
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS, Hits, JudgedCalls
from benchmark_assets.tracks.proteins.reference.tables import Strata
from benchmark_assets.tracks.proteins.scores.judged import CALL_COLUMNS, JudgedSearch, Scoring, judged_searches
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.tables import Rankings, Scores
from benchmark_assets.tracks.proteins.scores.truth import Truth

CROSS_FITTED = "cross_fitted_fmax"
_BOARD = ("dedup_or_raw", "stratum_axis", "stratum_bin")

Board = tuple[str, str, str]


def plan(planner: Planner) -> Iterator[Task[Resampling]]:
    for strata in planner.select(Strata):
        relative = strata.labels["relative"]
        if scores := planner.select(Scores, relative=relative):
            searches = [planner.select(table, relative=relative) for table in (Hits, JudgedCalls)]
            yield Task(
                {"experiment": planner.study.name, **strata.labels},
                [scores, *searches, Selection(Strata, [strata])],
                params=Resampling(bootstrap=planner.study.bootstrap),
            )


def build(work: Work[Resampling]) -> pa.Table:
    truth = Truth(work.table(Strata))
    groups = {stratum: Groups(members.group) for stratum, members in truth.members.items()}
    entries: dict[Board, list[Entry]] = defaultdict(list)
    for call_set, axis, bin, *entry in zip(*work.sql("setting_scores").to_pydict().values(), strict=True):
        entries[call_set, axis, bin].append(Entry(*entry))
    boards = {board: rank(entries[board], groups[board[1:]].count) for board in sorted(entries)}
    compared = {board: standings for board, standings in boards.items() if not standings[0].note}
    replicates = _replicates(work, truth, groups, compared)
    for board, standings in compared.items():
        boards[board] = with_intervals(standings, [replicates[board, own.tool] for own in standings], groups[board[1:]])
    return Rankings.from_rows(
        [
            dict(zip(_BOARD, board, strict=True)) | standing.row("fmax", CROSS_FITTED)
            for board, standings in boards.items()
            for standing in standings
        ]
    )


def _replicates(
    work: Work[Resampling],
    truth: Truth,
    groups: Mapping[tuple[str, str], Groups],
    boards: Mapping[Board, Sequence[Standing]],
) -> dict[tuple[Board, str], Reals]:
    """Resamples each tool's best settings again: keeping every setting's resamples would take gigabytes."""
    wins: dict[tuple[str, str], list[Board]] = defaultdict(list)
    for board, standings in boards.items():
        for standing in standings:
            wins[standing.tool, standing.best_setting].append(board)
    replicates = {}
    for (tool, setting, call_set), search in _searches(work, truth, wins):
        for board in wins[tool, setting]:
            if board[0] == call_set:
                weights = groups[board[1:]].weights(work.params.bootstrap)
                replicates[board, tool] = Stratum(search, *board[1:]).grouped_curve.fmax(weights)
    return replicates


def _searches(
    work: Work[Resampling], truth: Truth, wanted: Collection[tuple[str, str]]
) -> Iterator[tuple[tuple[str, str, str], JudgedSearch]]:
    """Each call set of these tools and settings. The settings of a batch are read together, as they were written."""
    judged, hits = (
        {(shard.labels["tool"], shard.labels["setting"]): shard for shard in work.shards(table)}
        for table in (JudgedCalls, Hits)
    )
    for batch in by_folder(judged[search] for search in sorted(wanted)):
        tool, settings = str(batch[0].labels["tool"]), [str(shard.labels["setting"]) for shard in batch]
        scoring = Scoring(HitFacts.of(hits[tool, settings[0]]).direction)
        parts = work.store.read_parts(batch, ["setting", *CALL_COLUMNS], True, truth_set=truth.name)
        searches = judged_searches(truth, parts, scoring, setting=settings, dedup_or_raw=CALL_SETS)
        yield from (((tool, setting, call_set), search) for (setting, call_set), search in searches.items())


STEP = Step(
    [Asset(Rankings, reads=[Hits, JudgedCalls, Strata], models=["setting_scores"], storage=Storage.PUBLISHED)],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
