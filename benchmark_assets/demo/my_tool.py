"""A small protein search tool, which stands for yours. Edit it, or its options in study.yaml, and run the study again.

It finds the words of k letters that a query shares with a target, and prints a table of hits.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# With --reduce, the residues of a group count as one letter.
GROUPS = ("ILMV", "FWY", "KR", "DE", "ST", "NQ")
REDUCED = str.maketrans({residue: group[0] for group in GROUPS for residue in group})


def search(
    queries: dict[str, str], targets: dict[str, str], k: int, join: int = 1
) -> Iterator[tuple[str, str, int, int, int, int, int]]:
    """Each hit's query and target, its start and end on each (from 0, without the end), and its number of words."""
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
            for chain in chains(starts, join):
                start, end = chain[0], chain[-1] + k
                yield query, target, start, end, start + shift, end + shift, len(chain)


def chains(starts: list[int], join: int) -> list[list[int]]:
    """Words that start at most `join` residues apart make one hit."""
    found = [[starts[0]]]
    for start in starts[1:]:
        if start - found[-1][-1] > join:
            found.append([])
        found[-1].append(start)
    return found


def read_fasta(file: Path, reduce: bool) -> dict[str, str]:
    records = (record.split("\n") for record in f"\n{file.read_text()}".split("\n>")[1:])
    return {header.split()[0]: "".join(lines).translate(REDUCED if reduce else {}) for header, *lines in records}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("targets", type=Path)
    parser.add_argument("-k", type=int, default=5, help="the length of a word")
    parser.add_argument("--join", type=int, default=1, help="join words that start at most this far apart")
    parser.add_argument("--reduce", action="store_true", help="let similar residues count as one letter")
    options = parser.parse_args()
    queries, targets = (read_fasta(file, options.reduce) for file in (options.queries, options.targets))
    print("query", "target", "qstart", "qend", "tstart", "tend", "score", sep="\t")
    for hit in search(queries, targets, options.k, options.join):
        print(*hit, sep="\t")


if __name__ == "__main__":
    main()
