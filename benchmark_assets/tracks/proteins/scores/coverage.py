"""Which searches have scores, why the others have none, and how much of the study each search and proteome covers."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import listed
from benchmark_assets.store.records import Shard, describe
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts, HitFacts
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS, Hits
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Proteins
from benchmark_assets.tracks.proteins.scores.outliers import flag_proteomes, flag_searches
from benchmark_assets.tracks.proteins.scores.tables import Coverage, ProteomeCoverage

SEARCHES_ALIKE = Check(
    "searches_cover_alike",
    "No search reaches far less of the study than the others of its relative.",
    is_blocking=False,
)
PROTEOMES_ALIKE = Check(
    "proteomes_are_annotated_alike", "No proteome is far less annotated than the others.", is_blocking=False
)

Row = dict[str, Any]


class CoverageParams(Params, frozen=True):
    searches: list[Row]
    n_proteins: list[tuple[str | None, int]]


def plan(planner: Planner) -> Iterator[Task[CoverageParams]]:
    sizes = [(shard.labels["relative"], shard.rows) for shard in planner.select(Proteins)]
    params = CoverageParams(searches=list(_searches(planner)), n_proteins=sizes)
    yield Task({"experiment": planner.study.name}, [planner.select(Annotations)], params=params)


def _searches(planner: Planner) -> Iterator[Row]:
    """A row for each search and truth set that the study could have."""
    study = planner.study
    hits = {(s.labels["tool"], s.labels["setting"], s.labels["relative"]): s for s in planner.all_shards(Hits)}
    possible = {
        (*search[:2], other): None
        for search in sorted(hits, key=lambda search: search[:2])
        for other in (study.relatives if search[2] else [None])
    }
    for tool, setting, relative in possible:
        search = {"tool": tool, "setting": setting, "relative": relative}
        if shard := hits.get((tool, setting, relative)):
            yield from (search | row for row in _of_shard(shard, list(study.truth_sets)))
            continue
        only = {entry.relative if entry.run else None for entry in study.searches if entry.tool == tool}
        reason = (
            "no file for this relative"
            if None in only
            else f"the study runs it against {listed(sorted(map(str, only)))} only"
        )
        yield from (search | {"truth_set": name, "status": "not_run", "reason": reason} for name in study.truth_sets)


def _of_shard(shard: Shard, truth_sets: list[str]) -> Iterator[Row]:
    entry, found = EntryFacts.of(shard), HitFacts.of(shard) if shard.status == "done" else None
    for name in truth_sets:
        row: Row = {"truth_set": name, "version": entry.version, "dedup": entry.dedup}
        if not found:
            yield row | {"status": "refused" if shard.status == "refused" else "not_run", "reason": shard.reason}
            continue
        row |= {"n_hits": shard.rows, "n_queries_hit": found.n_queries_hit, "n_targets_hit": found.n_targets_hit}
        if name in entry.not_scored:
            yield row | {"status": "not_run", "reason": entry.not_scored[name]}
        else:
            share = 1 - found.n_hits_with_call[name] / shard.rows if shard.rows else None
            yield row | {"status": "scored", "share_without_call": share, "n_found": found.n_found[name]}


def build(work: Work[CoverageParams]) -> None:
    searches, proteomes = flag_searches(work.params.searches), flag_proteomes(list(_proteomes(work)))
    work.write(Coverage, Coverage.from_rows([_of_call_set(*pair) for pair in product(searches, CALL_SETS)]))
    work.write(ProteomeCoverage, ProteomeCoverage.from_rows(proteomes))
    for check, rows, what, names in (
        (SEARCHES_ALIKE, searches, "search(es) are weak or incomplete", ("tool", "setting", "relative")),
        (PROTEOMES_ALIKE, proteomes, "proteome(s) may lack annotations", ("truth_set", "relative")),
    ):
        flags = {describe({name: row[name] for name in names}): row["outlier"] for row in rows if row["outlier"]}
        work.warn(check, len(flags), f"{what}: {listed((f'{a} ({b})' for a, b in flags.items()), 3)}")


def _of_call_set(search: Row, call_set: str) -> Row:
    if call_set == "dedup" and search["status"] == "scored" and not search["dedup"]:
        return search | {"dedup_or_raw": call_set, "status": "not_run", "reason": "the study says dedup: false"}
    return search | {"dedup_or_raw": call_set}


def _proteomes(work: Work[CoverageParams]) -> Iterator[Row]:
    sizes = dict(work.params.n_proteins)
    for shard in work.shards(Annotations):
        n_proteins = sizes[shard.labels["relative"]]
        n_annotated = len(work.table(Annotations, ["protein"], **shard.labels)["protein"].unique())
        counts = {"n_proteins": n_proteins, "n_annotated": n_annotated, "annotated_share": n_annotated / n_proteins}
        yield {**shard.labels, **counts}


STEP = Step(
    [
        Asset(Coverage, reads=[Hits], checks=[SEARCHES_ALIKE], storage=Storage.PUBLISHED),
        Asset(ProteomeCoverage, reads=[Proteins, Annotations], checks=[PROTEOMES_ALIKE], storage=Storage.PUBLISHED),
    ],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
)
