"""BLAST-style tables: BLAST's and PSI-BLAST's formats 6, 7 and 10, DIAMOND, MMseqs2, Foldseek and the like."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits import rounds
from benchmark_assets.formats.hits.blast_header import FIELDS_LINE, ColumnFinder, fields_of
from benchmark_assets.formats.hits.columns import BITS, EVALUE
from benchmark_assets.formats.hits.remarks import FINISH_OR_VOUCH, HitBatches, Remarks
from benchmark_assets.formats.text.cells import Column
from benchmark_assets.formats.text.lines import Lines, read_lines
from benchmark_assets.formats.text.parallel import parse_ahead
from benchmark_assets.study.layout import Layout

_CONVERGED = b"Search has CONVERGED"
_OPENING = re.compile(rb"# (Query:|[A-Z]*BLAST[NPX]? \d)")
_CLOSING = re.compile(rb"# BLAST processed (\d{1,12}) quer")
_ITERATION = re.compile(rb"# Iteration: *(\d{1,9})")
_NO_TARGET = "*"


def read_blast(file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> HitBatches:
    table = _BlastTable(file, layout, columns, threads)
    yield from table.last_rounds()
    return table.remarks


class _BlastTable:
    def __init__(self, file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> None:
        self.file, self.layout, self.threads = file, layout, threads
        # Rounds are told by their order, whatever the study ranks by.
        self.columns = list(dict.fromkeys([*columns, EVALUE, BITS]))
        self.remarks = Remarks()
        self._fields: bytes | None = None
        self._opened_at: int | None = None
        self._n_open_queries = 0
        self._round_lines: list[int] = []  # Format 7's, with the number of each round.
        self._round_numbers: list[int] = []
        self._converged_lines: list[int] = []

    def last_rounds(self) -> Iterator[pa.Table]:
        """The rows, less those of a round that a later one replaces. A block's last round waits for the next block."""
        held, has_rounds = None, None
        for hits in self._hits():
            is_marked = bool(self._round_lines or self._converged_lines)
            if has_rounds is None:
                has_rounds = is_marked or (not self._opened_at and rounds.looks_like_rounds(hits))
            if not has_rounds:
                if is_marked:
                    raise self._unclear_rounds(min(self._round_lines + self._converged_lines))
                yield hits
                continue
            hits = pa.concat_tables([held, hits]).combine_chunks() if held else hits
            round_of, is_replaced = self._rounds(hits, hits["line"][-1].as_py())
            is_waiting = round_of == round_of[-1]
            held = hits.filter(is_waiting & ~is_replaced)
            self.remarks.n_unmarked_round_rows += int(is_replaced.sum())
            yield hits.filter(~is_waiting & ~is_replaced)
        if held:
            yield held.filter(~self._rounds(held, math.inf)[1])
        if self._round_lines or self._converged_lines:
            self.remarks.n_unmarked_round_rows = 0

    def _rounds(self, hits: pa.Table, last_line: float) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Each row's round, and whether the next round is the same query's."""
        lines = hits["line"].to_numpy()
        if self._round_lines:
            round_of = np.searchsorted(self._round_lines, lines)
            return round_of, np.append(self._round_numbers, 1)[round_of] > 1
        is_query_end = np.append(np.diff(rounds.codes(hits["query"])) != 0, True)
        # As PSI-BLAST writes it, one CONVERGED line follows a query's last row. Sorting moves it.
        marks = np.array([line for line in self._converged_lines if lines[0] < line < last_line], int)
        rows_above = np.searchsorted(lines, marks) - 1
        is_misplaced = ~is_query_end[rows_above] | (np.diff(rows_above, prepend=-1) == 0)
        if is_misplaced.any():
            raise self._unclear_rounds(int(marks[is_misplaced][0]))
        if hits["evalue"].null_count and hits["bits"].null_count:
            raise self._unclear_rounds(int(lines[0]))
        round_of = np.cumsum(rounds.round_starts(hits).astype(np.int64))
        return round_of, ~np.isin(round_of, round_of[is_query_end])

    def _unclear_rounds(self, line: int) -> InputError:
        cause = "it holds PSI-BLAST's rounds, which cannot be told apart here"
        return InputError(self.file, cause, "Give the file as PSI-BLAST wrote it, best with `-outfmt 7`", line)

    def _hits(self) -> Iterator[pa.Table]:
        listed = self.layout.columns if isinstance(self.layout.columns, list) else None
        finder, blocks = ColumnFinder(self.file, listed, self.columns), self._blocks()
        for block in blocks:
            dialect, lines = finder.first_row(block)
            if dialect:
                if self._converged_lines and self._converged_lines[0] < lines.numbers[0]:
                    raise self._unclear_rounds(self._converged_lines[0])
                rows = map(Lines.without_comments, chain([lines], blocks))
                yield from filter(len, map(self._aligned, parse_ahead(dialect.parse, rows, self.threads)))
        if self._opened_at and not self.remarks.is_closed:
            self._refuse_unfinished("it lacks BLAST's closing line, `# BLAST processed N queries`", self._opened_at)

    def _blocks(self) -> Iterator[Lines]:
        """Notes each block's marks, which may thus be known some blocks ahead of the rows."""
        for block in read_lines(self.file):
            self._read_comments(block.comments())
            yield self._without_converged(block)

    def _read_comments(self, comments: Lines) -> None:
        for text, line in zip(comments.text.to_pylist(), comments.numbers.tolist(), strict=True):
            if _OPENING.match(text):
                if self.remarks.is_closed or not self._opened_at:
                    self._opened_at, self.remarks.is_closed = line, False
                self._n_open_queries += text.startswith(b"# Query:")
            elif text.startswith(FIELDS_LINE) and text != self._fields:
                if self._fields and fields_of(text) != fields_of(self._fields):
                    remedy = "Keep tables with different columns in different files"
                    raise InputError(self.file, "its `# Fields:` change here", remedy, line)
                self._fields = text
            elif (iteration := _ITERATION.match(text)) and int(iteration[1]):
                self._round_lines.append(line)
                self._round_numbers.append(int(iteration[1]))
            elif closing := _CLOSING.match(text):
                # A table that was cut short, and then joined to a whole one.
                if 0 < int(closing[1]) < self._n_open_queries:
                    cause = f"BLAST's closing line counts {int(closing[1]):,} of the {self._n_open_queries:,} queries"
                    self._refuse_unfinished(f"{cause} above it", line)
                self._n_open_queries, self.remarks.is_closed = 0, True

    def _refuse_unfinished(self, cause: str, line: int) -> None:
        if not self.layout.complete:
            raise InputError(self.file, f"the table may be cut short: {cause}", FINISH_OR_VOUCH, line)

    def _without_converged(self, lines: Lines) -> Lines:
        is_mark = lines.first_bytes == _CONVERGED[0]
        if is_mark.any():
            is_mark = np.asarray(pc.starts_with(lines.text, _CONVERGED))
            self._converged_lines += lines.numbers[is_mark].tolist()
        return lines.where(~is_mark)

    def _aligned(self, hits: pa.Table) -> pa.Table:
        """Without the rows that DIAMOND's --unal adds for the queries that have no hit."""
        targets = hits["target"].combine_chunks()
        if (code := targets.dictionary.index(_NO_TARGET).as_py()) < 0:
            return hits
        is_unaligned = targets.indices.to_numpy() == code
        self.remarks.hitless_queries += hits["query"].filter(is_unaligned).to_pylist()
        return hits.filter(~is_unaligned)
