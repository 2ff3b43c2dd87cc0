"""The searches to score: one task for each, with the small ones of a parameter sweep in batches."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.searches.finding import FoundSearch, find_searches
from benchmark_assets.store.records import digest
from benchmark_assets.study.layout import Layout
from benchmark_assets.study.model import Bootstrap, Study
from benchmark_assets.study.search import Search
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts
from benchmark_assets.tracks.proteins.calls.parts import PART_BYTES, text_bytes
from benchmark_assets.tracks.proteins.reference.families import clans_of
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Proteins, Sequences, Strata
from benchmark_assets.tracks.proteins.searching import SPACE

# A changed file costs the work of its whole batch, which is only worth it for a tool with many settings.
MIN_SETTINGS_TO_BATCH = 9
SEARCHES_PER_BATCH = 24


class TruthRules(Params, frozen=True):
    """How one truth set is scored."""

    name: str
    is_domains: bool
    by_clan: bool
    min_iou: float


class SearchParams(Params, frozen=True):
    layout: Layout
    dedup: bool
    cutoff: float | None
    truth_sets: tuple[TruthRules, ...]
    bootstrap: Bootstrap


def plan(planner: Planner) -> Iterator[Task[SearchParams]]:
    study = planner.study
    sweeps = defaultdict(list)
    for search in sorted(find_searches(planner, SPACE), key=lambda search: search.labels["relative"] or ""):
        if search.labels["relative"] not in study.decoys:
            sweeps[id(search.entry), search.labels["relative"]].append(search)
    for sweep, searches in sweeps.items():
        entry, relative = searches[0].entry, searches[0].labels["relative"]
        reasons = {name: why for name in study.truth_sets if (why := _why_not_scored(planner, entry, relative, name))}
        scored = [name for name in study.truth_sets if name not in reasons]
        params = SearchParams(
            layout=entry.layout,
            dedup=entry.dedup,
            cutoff=entry.cutoff,
            truth_sets=tuple(rules_of(study, name) for name in scored),
            bootstrap=study.bootstrap,
        )
        uses = _uses(planner, relative, scored)
        numbers = batches(searches)
        sizes = Counter(numbers)
        # The largest batches first, so that the workers end together.
        for search, batch in sorted(zip(searches, numbers, strict=True), key=lambda pair: -sizes[pair[1]]):
            yield Task(
                search.labels,
                uses,
                search.files,
                params,
                EntryFacts(version=search.version, dedup=entry.dedup, cutoff=entry.cutoff, not_scored=reasons),
                not_run=None if entry.layout.has_positions else "it has no positions",
                refused=search.refusal if entry.layout.has_positions else None,
                batch=None if batch is None else (sweep, batch),
            )


def rules_of(study: Study, truth_set: str) -> TruthRules:
    truth = study.truth_sets[truth_set]
    return TruthRules(
        name=truth_set, is_domains=truth.kind == "domains", by_clan=truth.by == "clan", min_iou=truth.min_iou
    )


def _why_not_scored(planner: Planner, entry: Search, relative: str | None, truth_set: str) -> str | None:
    if planner.study.truth_sets[truth_set].kind == "features" and entry.layout.hit_format.names_domains_only:
        return f"{entry.format} names domain families, and {truth_set} holds features"
    if not planner.select(Annotations, truth_set=truth_set, relative=relative).rows:
        return f"{relative} has no annotation in {truth_set}"
    return None


def _uses(planner: Planner, relative: str | None, truth_sets: Sequence[str]) -> list[Selection]:
    sides = dict.fromkeys([None, relative])
    return [
        planner.select(Sequences, relative=None),
        *(planner.select(Proteins, relative=side) for side in sides),
        *(planner.select(Annotations, truth_set=name, relative=side) for name in truth_sets for side in sides),
        *(planner.select(Strata, truth_set=name, relative=relative) for name in truth_sets),
        # A direct tool names families itself, and may name some that no query has.
        *([] if relative else [planner.select(Annotations), *(clans_of(planner, name) for name in truth_sets)]),
    ]


def batches(searches: Sequence[FoundSearch]) -> list[int | None]:
    """By a hash of the setting, so that adding or changing a search leaves the other batches as they are."""
    sizes = [text_bytes(search.files) for search in searches]
    small = [size for size in sizes if 2 * size < PART_BYTES]
    if len(small) < MIN_SETTINGS_TO_BATCH:
        return [None] * len(searches)
    n_batches = 2 ** math.ceil(math.log2(max(2, len(small) / SEARCHES_PER_BATCH, sum(small) / PART_BYTES)))
    return [
        int(digest(search.labels["setting"]), 16) % n_batches if 2 * size < PART_BYTES else None
        for search, size in zip(searches, sizes, strict=True)
    ]
