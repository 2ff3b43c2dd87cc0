"""The scores and curves of each search's pairs, on SCOP or on each truth set of domains."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import encoded
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.searches.finding import SEARCH_LABELS
from benchmark_assets.store.folder import Store
from benchmark_assets.store.parts import by_folder
from benchmark_assets.store.records import Labels, Shard
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.homology.needs import has_pairs
from benchmark_assets.tracks.homology.pairs.metrics import METRICS
from benchmark_assets.tracks.homology.pairs.sensitivity import Stratum, strata_of
from benchmark_assets.tracks.homology.pairs.truth import ALL, PairTruth
from benchmark_assets.tracks.homology.rows import PAIR_COLUMNS, sift, split, with_labels
from benchmark_assets.tracks.homology.sources import PAIR_TABLES, searches_among
from benchmark_assets.tracks.homology.tables import Homology, HomologyCurves, QuerySensitivities
from benchmark_assets.tracks.homology.truths import TRUTH_TABLES, load_truth, select_truths, truth_sets_of
from benchmark_assets.tracks.proteins.calls.facts import HitFacts

# Ten for each power of ten, among them the rates that have a metric.
ERROR_RATES = [float(f"{10 ** (step / 10):.3g}") for step in range(-30, 11)]
# A batch holds about this many stored rows, or this many searches.
BATCH_ROWS = 1_500_000
BATCH_SEARCHES = 34

MEAN_OF_QUERIES = Check("sensitivity_is_mean_of_queries", "Each sensitivity on `all` is the mean over its queries.")


class Scoring(Params, frozen=True):
    truth_sets: list[str | None]
    lower_is_better: bool
    bootstrap: Bootstrap


def plan(planner: Planner) -> Iterator[Task[Scoring]]:
    study = planner.study
    load: Counter[str | None] = Counter()
    for search, (table, shard) in searches_among(planner.select).items():
        labels = dict(zip(SEARCH_LABELS, search, strict=True))
        truth_sets = truth_sets_of(study, relative := labels["relative"])
        yield Task(
            {"experiment": study.name, **labels},
            [Selection(table, [shard]), *select_truths(planner, relative, truth_sets)],
            params=Scoring(
                truth_sets=truth_sets, lower_is_better=HitFacts.of(shard).lower_is_better, bootstrap=study.bootstrap
            ),
            batch=(relative, load[relative] // BATCH_ROWS),
        )
        load[relative] += max(shard.rows, BATCH_ROWS // BATCH_SEARCHES)


def build(work: Work[Scoring]) -> None:
    truth_sets, bootstrap = work.params.truth_sets, work.params.bootstrap
    truths = [load_truth(work, work.labels["relative"], name) for name in truth_sets]
    params = {_search(task.labels): task.params for task in work.tasks}
    queries, curves, scores = [], [], []
    for (tool, setting), parts in _stored_rows(work.store, [shard for task in work.tasks for shard in task.uses[0]]):
        sifted = sift(parts, truths, params[tool, setting].lower_is_better, work.threads)
        for truth_set, truth, pairs in zip(truth_sets, truths, sifted, strict=True):
            for stratum in strata_of(pairs, truth):
                scope = stratum.scope
                labels: Labels = {"tool": tool, "setting": setting, "truth_set": truth_set, **scope.labels}
                if (scope.axis, scope.bin) == ALL:
                    queries.append(with_labels(labels, _by_query(stratum, truth)))
                curves.append(with_labels(labels, _curve(stratum)))
                metrics = (metric for metric in METRICS.values() if metric.applies(scope.level))
                scores += [{**labels, **metric.row(stratum, bootstrap)} for metric in metrics]
    by_query = pa.concat_tables(queries).combine_chunks()
    work.write(QuerySensitivities, by_query)
    work.write(HomologyCurves, pa.concat_tables(curves).combine_chunks())
    work.write(Homology, Homology.from_rows(scores), query_sensitivities=by_query)


def _search(labels: Labels) -> tuple[str | None, str | None]:
    return labels["tool"], labels["setting"]


def _stored_rows(store: Store, shards: Sequence[Shard]) -> Iterator[tuple[tuple[str | None, ...], Iterable[pa.Table]]]:
    """Each tool and setting, with its rows. Files that several searches share are read once."""
    for sharing in by_folder(shards):
        searches = [_search(shard.labels) for shard in sharing]
        if len(sharing) == 1:
            yield searches[0], store.read_parts(sharing, PAIR_COLUMNS, True)
            continue
        by = ["tool", "setting"]
        parts = [dict(split(part, by)) for part in store.read_parts(sharing, [*by, *PAIR_COLUMNS], True)]
        yield from ((search, [part[search] for part in parts if search in part]) for search in searches)


def _by_query(stratum: Stratum, truth: PairTruth) -> pa.Table:
    sensitivities = stratum.sensitivities()
    order = np.argsort(-sensitivities, kind="stable")
    queries = stratum.scope.asked[order]
    return pa.table(
        {
            "query": encoded(queries, truth.queries),
            "n_possible": stratum.scope.level.n_possible[queries],
            "sensitivity": sensitivities[order],
        }
    )


def _curve(stratum: Stratum) -> pa.Table:
    rates = np.array(ERROR_RATES if stratum.scope.n_possible else [], float)
    kept = stratum.at_errors(rates)
    return pa.table(
        {
            "errors_per_query": rates,
            "sensitivity": kept.n_true / stratum.scope.n_possible,
            "is_lower_bound": kept.is_lower_bound,
        }
    )


_READS = [*PAIR_TABLES, *TRUTH_TABLES]
STEP = Step(
    [
        Asset(QuerySensitivities, _READS, storage=Storage.BULKY),
        Asset(HomologyCurves, _READS),
        Asset(Homology, _READS, checks=[MEAN_OF_QUERIES], storage=Storage.PUBLISHED),
    ],
    "homology",
    plan,
    build,
    has_pairs,
    on_workers=True,
)
