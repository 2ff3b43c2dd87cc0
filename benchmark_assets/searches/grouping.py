"""Which searches a study has, from its files and its baselines."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from benchmark_assets.errors import UsageError
from benchmark_assets.store.records import InputFile, Labels, describe
from benchmark_assets.study.model import Study
from benchmark_assets.study.search import Search

SEARCH_LABELS = ("tool", "setting", "relative")


@dataclass(frozen=True)
class FoundSearch:
    labels: Labels
    entry: Search
    files: list[InputFile]


def search_labels(labels: Labels) -> Labels:
    return {name: labels[name] for name in SEARCH_LABELS}


def group_searches(study: Study, files: Iterable[InputFile]) -> list[FoundSearch]:
    """Files with the same tool, setting and relative are the chunks of one search."""
    chunks = defaultdict(list)
    for file in files:
        chunks[tuple(file.labels[name] or "" for name in SEARCH_LABELS)].append(file)
    return [_search(study, chunks[search]) for search in sorted(chunks)]


def _search(study: Study, files: list[InputFile]) -> FoundSearch:
    labels = search_labels(files[0].labels)
    first, *others = (study.searches[int(str(index))] for index in {file.labels["entry"] for file in files})
    if any((other.layout, other.dedup, other.run) != (first.layout, first.dedup, None) for other in others):
        raise UsageError(
            f"{study.file} (searches): two entries give {describe(labels)}, in different ways. "
            "Give each its own `tool` or `setting`."
        )
    distinct = {file.path: file for file in files}
    return FoundSearch(labels, first, sorted(distinct.values(), key=lambda file: file.name))
