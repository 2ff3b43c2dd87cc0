"""The demo's own tool, which stands for yours: it finds runs of shared k-mers along a diagonal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

HEADER = ("query_name", "target_name", "query_from", "query_to", "target_from", "target_to", "shared_kmers")
MAX_GAP = 40
MIN_SHARED = 2


def kmer_search(queries: Mapping[str, str], targets: Mapping[str, str], k: int) -> Iterator[tuple[str | int, ...]]:
    """Rows of HEADER, with 0-based, half-open coordinates."""
    index = defaultdict(list)
    for target, sequence in targets.items():
        for at in range(len(sequence) - k + 1):
            index[sequence[at : at + k]].append((target, at))
    for query, sequence in queries.items():
        diagonals = defaultdict(list)
        for at in range(len(sequence) - k + 1):
            for target, target_at in index.get(sequence[at : at + k], ()):
                diagonals[target, target_at - at].append(at)
        for (target, shift), starts in diagonals.items():
            for run in _runs(starts):
                if len(run) >= MIN_SHARED:
                    yield query, target, run[0], run[-1] + k, run[0] + shift, run[-1] + k + shift, len(run)


def _runs(starts: list[int]) -> list[list[int]]:
    runs = [[starts[0]]]
    for start in starts[1:]:
        if start - runs[-1][-1] > MAX_GAP:
            runs.append([])
        runs[-1].append(start)
    return runs
