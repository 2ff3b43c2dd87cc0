"""Ranking tools by their sensitivity to the first false positive, at each level and in each stratum."""

from collections.abc import Iterator

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics import resampling
from benchmark_assets.statistics.ranking import Entry, Resampling, rank, with_intervals
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.homology.needs import has_pairs
from benchmark_assets.tracks.homology.pairs.metrics import TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.truth import Scope
from benchmark_assets.tracks.homology.rows import SENSITIVITY_COLUMNS, sensitivities_by_search
from benchmark_assets.tracks.homology.tables import HomologyRankings, QuerySensitivities
from benchmark_assets.tracks.homology.truths import TRUTH_TABLES, load_truth, select_truths, truth_sets_of

CROSS_FITTED = "cross_fitted_sensitivity"


def plan(planner: Planner) -> Iterator[Task[Resampling]]:
    study = planner.study
    for relative in (None, *study.relatives):
        searches = planner.select(QuerySensitivities, relative=relative)
        for truth_set in truth_sets_of(study, relative) if searches else ():
            yield Task(
                {"experiment": study.name, "relative": relative, "truth_set": truth_set},
                [searches, *select_truths(planner, relative, [truth_set])],
                params=Resampling(bootstrap=study.bootstrap),
            )


def build(work: Work[Resampling]) -> pa.Table:
    bootstrap, truth_set = work.params.bootstrap, work.labels["truth_set"]
    truth = load_truth(work, work.labels["relative"], truth_set)
    searches = sensitivities_by_search(work.table(QuerySensitivities, SENSITIVITY_COLUMNS, truth_set=truth_set), truth)
    rows = []
    for scope in (scope for scope in truth.scopes if len(scope.asked)):
        groups = scope.groups
        own = {search[:2]: values[scope.asked] for search, values in searches.items() if search[2] == scope.level.name}
        entries = (entry_of(tool, setting, values, scope, bootstrap) for (tool, setting), values in own.items())
        standings = rank(entries, groups.count)
        if not standings[0].note:
            weights = groups.weights(bootstrap)
            replicates = [groups.means(own[each.tool, each.best_setting], weights) for each in standings]
            standings = with_intervals(standings, replicates, groups)
        rows += [scope.labels | standing.row(TO_FIRST_FALSE.name, CROSS_FITTED) for standing in standings]
    return HomologyRankings.from_rows(rows)


def entry_of(tool: str, setting: str, sensitivities: Reals, scope: Scope, bootstrap: Bootstrap) -> Entry:
    """From the sensitivities of the scope's asked queries."""
    groups, halves = scope.groups, None
    if groups.count >= resampling.MIN_GROUPS:
        halves = groups.means(sensitivities, resampling.half_weights(bootstrap, groups.count)).clip(max=1).tolist()
    return Entry(tool, setting, float(sensitivities.mean()), halves)


STEP = Step(
    [Asset(HomologyRankings, reads=[QuerySensitivities, *TRUTH_TABLES], storage=Storage.PUBLISHED)],
    "homology",
    plan,
    build,
    has_pairs,
    on_workers=True,
)
