"""Which searches a track has, from its files, its baselines and its commands."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from benchmark_assets.engine.planner import Planner
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inputs.scan import input_file
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns, EntryFacts, OutputFacts
from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.store.records import InputFile, Labels, describe
from benchmark_assets.study.search import Search

SEARCH_LABELS = ("tool", "setting", "relative")


@dataclass(frozen=True)
class FoundSearch:
    labels: Labels
    entry: Search
    # Without labels, since the entry's position changes whenever a search is added above it.
    files: list[InputFile]
    version: str | None
    refusal: str | None = None  # Why a command left no file to read.


def find_searches(planner: Planner, space: SearchSpace) -> list[FoundSearch]:
    """Files with the same tool, setting and relative are the chunks of one search."""
    pieces = defaultdict(list)
    for piece in (*_from_files(planner, space), *_from_runs(planner, space)):
        pieces[tuple(label or "" for label in piece.labels.values())].append(piece)
    return [_joined(planner, space, pieces[search]) for search in sorted(pieces)]


def _search_labels(labels: Labels) -> Labels:
    return {name: labels[name] for name in SEARCH_LABELS}


def _from_files(planner: Planner, space: SearchSpace) -> Iterator[FoundSearch]:
    entries = space.entries(planner.study)
    for file in planner.files(SearchFiles, role="hits", track=space.section):
        entry = entries[str(file.labels["entry"])]
        yield FoundSearch(_search_labels(file.labels), entry, [replace(file, labels={})], entry.version)


def _from_runs(planner: Planner, space: SearchSpace) -> Iterator[FoundSearch]:
    store, entries = planner.store, space.entries(planner.study)
    for shard in planner.all_shards(BaselineRuns):
        if shard.labels["track"] != space.track or not shard.labels["setting"] or shard.status == "pending":
            continue
        labels, entry = _search_labels(shard.labels), entries[EntryFacts.of(shard).entry]
        if shard.status == "refused":
            yield FoundSearch(labels, entry, [], entry.version, shard.reason)
            continue
        output = OutputFacts.of(shard)
        if not store.checksums.matches(store.out / output.hits, output.sha256):
            raise BenchmarkError(
                f"{store.out / output.hits}, the output of {describe(labels)}, is missing or damaged. "
                "Materialize baseline_runs to search again."
            )
        file = input_file(store, output.hits, store.out / output.hits, {})
        yield FoundSearch(labels, entry, [file], output.version or entry.version)


def _joined(planner: Planner, space: SearchSpace, pieces: list[FoundSearch]) -> FoundSearch:
    first = pieces[0].entry
    for other in (piece.entry for piece in pieces if piece.entry is not first):
        if (other.layout, other.dedup, other.cutoff, other.run) != (first.layout, first.dedup, first.cutoff, None):
            problem = f"two entries give {describe(pieces[0].labels)}, in different ways"
            raise space.invalid(planner.study, other, f"{problem}. Give each its own `tool` or `setting`")
    distinct = {file.path: file for piece in pieces for file in piece.files}
    return replace(pieces[0], files=sorted(distinct.values(), key=lambda file: file.name))
