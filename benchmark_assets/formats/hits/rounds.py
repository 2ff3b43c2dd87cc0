"""PSI-BLAST writes every round's hits. Only each query's last round is its answer."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.study.layout import POSITION_NAMES

# How much of a file with no marks is looked at, and what must be seen in it to call it rounds.
MAX_ROWS_TO_A_RESTART = 5000
ROWS_AFTER_A_RESTART = 600
MIN_RESCORED_ALIGNMENTS = 3
MIN_SHARE_OF_REPEATING_ROUNDS = 0.8


class _Row(NamedTuple):
    query: int
    target: int
    rank: tuple[float, float]  # Lower is better.
    first: tuple[int, int] | None  # Where it starts, on the query and on the target.
    last: tuple[int, int] | None

    def shares_an_end(self, other: _Row) -> bool:
        """BLAST never reports two alignments of a pair that start, or end, at the same place."""
        return self.first is not None and (self.first == other.first or self.last == other.last)


def round_starts(hits: pa.Table) -> NDArray[np.bool_]:
    """For each row of PSI-BLAST's format 6, whether a round starts with it."""
    is_start = np.zeros(len(hits), bool)
    is_start[list(_starts(_rows(hits)))] = True
    return is_start


def looks_like_rounds(hits: pa.Table) -> bool:
    """Whether a query's ranking keeps starting afresh, with the same alignments under other scores."""
    hits = hits.slice(0, MAX_ROWS_TO_A_RESTART)
    if len(hits) < 2 or "qstart" not in hits.column_names or hits["evalue"].null_count:
        return False
    query, target, evalue = codes(hits["query"]), codes(hits["target"]), hits["evalue"].to_numpy()
    leads = np.flatnonzero(np.append(True, (np.diff(query) != 0) | (np.diff(target) != 0)))
    restarts = leads[1:][(np.diff(query[leads]) == 0) & (evalue[leads[1:]] < evalue[leads[:-1]])]
    if not len(restarts):
        return False
    rows = _rows(hits.slice(0, restarts[0] + ROWS_AFTER_A_RESTART))
    rounds = [rows[start:end] for start, end in pairwise([*_starts(rows), len(rows)])]
    n_rescored = [_n_rescored(*pair) for pair in pairwise(rounds) if pair[0][0].query == pair[1][0].query]
    return sum(n_rescored) >= MIN_RESCORED_ALIGNMENTS and (
        sum(map(bool, n_rescored)) >= MIN_SHARE_OF_REPEATING_ROUNDS * len(n_rescored)
    )


def codes(names: pa.ChunkedArray) -> NDArray[np.int32]:
    return np.asarray(names.combine_chunks().indices.to_numpy())


def _rows(hits: pa.Table) -> list[_Row]:
    evalues, bits = (hits[name].fill_null(0).to_numpy() for name in ("evalue", "bits"))
    # The order is by E-value. Bits follow it only roughly, so they settle just the E-values of 0.
    ranks = zip(evalues.tolist(), np.where(evalues == 0, -bits, 0).tolist(), strict=True)
    firsts: list[tuple[int, int] | None] = [None] * len(hits)
    lasts = firsts
    if "qstart" in hits.column_names:
        qstart, qend, tstart, tend = (hits[name].to_numpy().tolist() for name in POSITION_NAMES)
        firsts, lasts = list(zip(qstart, tstart, strict=True)), list(zip(qend, tend, strict=True))
    queries, targets = codes(hits["query"]).tolist(), codes(hits["target"]).tolist()
    return list(map(_Row, queries, targets, ranks, firsts, lasts, strict=True))


def _starts(rows: list[_Row]) -> Iterator[int]:
    """A round lists each target once, the best first, with its alignments together and the best of them first."""
    seen: set[int] = set()
    of_target: list[_Row] = []
    for at, row in enumerate(rows):
        if not of_target or row.query != of_target[0].query:
            is_start = True
        elif row.target == of_target[0].target:
            is_start = row.rank < of_target[0].rank or any(map(row.shares_an_end, of_target))
        else:
            is_start = row.rank < of_target[0].rank or row.target in seen
        if is_start:
            seen = set()
            yield at
        if row.target not in seen:
            of_target = []
        seen.add(row.target)
        of_target.append(row)


def _n_rescored(earlier: list[_Row], later: list[_Row]) -> int:
    best = {row.target: row for row in reversed(earlier)}
    again = [(row, best[row.target]) for row in later if row.target in best]
    return sum(row.shares_an_end(before) and row.rank != before.rank for row, before in again)
