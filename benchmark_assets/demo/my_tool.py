"""A small protein search tool, which stands for yours. Edit it, or its options in study.yaml, and run the study again.

It finds the words of k letters that a query shares with a target, and prints a table of hits.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SIMILAR = {(one, other) for group in ("ILMV", "FWY", "KRQ", "DEN", "STA", "EQK") for one in group for other in group}
SAME_POINTS, SIMILAR_POINTS, OTHER_POINTS = 4, 1, -1


def search(
    queries: dict[str, str], targets: dict[str, str], k: int, join: int = 1, extend: bool = False
) -> Iterator[tuple[str, str, int, int, int, int, int]]:
    """Each hit's query and target, its start and end on each (from 0, without the end), and its score."""
    places = defaultdict(list)
    for target, sequence in targets.items():
        for at in range(len(sequence) - k + 1):
            places[sequence[at : at + k]].append((target, at))
    for query, sequence in queries.items():
        # The words of one alignment without gaps are all shifted alike on the target.
        diagonals = defaultdict(list)
        for at in range(len(sequence) - k + 1):
            for target, target_at in places.get(sequence[at : at + k], ()):
                diagonals[target, target_at - at].append(at)
        for (target, shift), starts in diagonals.items():
            stretches = [best_stretch(sequence, targets[target], shift)] if extend else chains(starts, k, join)
            for start, end, score in stretches:
                yield query, target, start, end, start + shift, end + shift, score


def chains(starts: list[int], k: int, join: int) -> list[tuple[int, int, int]]:
    """Words that start at most `join` residues apart make one hit, whose score is their number."""
    found = [[starts[0]]]
    for start in starts[1:]:
        if start - found[-1][-1] > join:
            found.append([])
        found[-1].append(start)
    return [(chain[0], chain[-1] + k, len(chain)) for chain in found]


def best_stretch(query: str, target: str, shift: int) -> tuple[int, int, int]:
    """The start, end and points of the best alignment without gaps at this shift."""
    start = max(0, -shift)
    best, points = (start, start, 0), 0
    for at in range(start, min(len(query), len(target) - shift)):
        pair = query[at], target[at + shift]
        points += SAME_POINTS if pair[0] == pair[1] else SIMILAR_POINTS if pair in SIMILAR else OTHER_POINTS
        if points <= 0:
            start, points = at + 1, 0
        elif points > best[2]:
            best = start, at + 1, points
    return best


def read_fasta(file: Path) -> dict[str, str]:
    records = (record.split("\n") for record in f"\n{file.read_text()}".split("\n>")[1:])
    return {header.split()[0]: "".join(lines) for header, *lines in records}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("targets", type=Path)
    parser.add_argument("-k", type=int, default=5, help="the length of a word")
    parser.add_argument("--join", type=int, default=1, help="join words that start at most this far apart")
    parser.add_argument("--extend", action="store_true", help="grow each word into an alignment, and score that")
    options = parser.parse_args()
    queries, targets = read_fasta(options.queries), read_fasta(options.targets)
    print("query", "target", "qstart", "qend", "tstart", "tend", "score", sep="\t")
    for hit in search(queries, targets, options.k, options.join, options.extend):
        print(*hit, sep="\t")


if __name__ == "__main__":
    main()
