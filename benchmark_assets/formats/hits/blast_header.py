"""What the columns of a BLAST-style table are: what it says, what the study says, or BLAST's standard twelve."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits.columns import meaning
from benchmark_assets.formats.text.cells import Column
from benchmark_assets.formats.text.lines import Lines
from benchmark_assets.formats.text.tables import MAX_TITLE_LINES, Dialect, column_positions, ragged, split_row
from benchmark_assets.study.layout import POSITION_NAMES

STANDARD_COLUMNS = (
    *("query", "target", "identity", "length", "mismatches", "gap_opens"),
    *("qstart", "qend", "tstart", "tend", "evalue", "bits"),
)
FIELDS_LINE = b"# Fields:"
# Bars come last, since names often hold more of them than a row has separators.
_SEPARATORS = (",", ";", None, "|")
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_LOCATING = ("query", "target", *POSITION_NAMES)
_OTHER_SIDE = dict(zip(_LOCATING, ("target", "query", "tstart", "tend", "qstart", "qend"), strict=True))


@dataclass(frozen=True)
class Header:
    names: Sequence[str]
    line: int
    is_tools_own: bool = False


class ColumnFinder:
    """Reads a table's top, a block at a time, as far as its first row."""

    def __init__(self, file: Path, listed: Sequence[str] | None, columns: Sequence[Column]) -> None:
        self.file, self.listed, self.columns = file, listed, columns
        self.header: Header | None = None

    def first_row(self, block: Lines) -> tuple[Dialect | None, Lines]:
        """The table's dialect and the lines from its first row on, once there is a row."""
        lines = block.without_blanks()
        n_titles, title = 0, 0
        for row, text in enumerate(lines.text):
            text, line = text.as_py(), int(lines.numbers[row])
            if text.startswith(FIELDS_LINE):
                self.header = Header(fields_of(text), line, is_tools_own=True)
            elif (names := _header_names(text, len(self.listed or STANDARD_COLUMNS))) is not None:
                self.header = Header(names, line)
            elif text.startswith(b"#"):
                continue
            elif dialect := self._dialect(text):
                return dialect, lines[row:]
            else:
                title, n_titles = title if n_titles else row, n_titles + 1
                cells = max(_splits(text).values(), key=_n_numbers)
                if _n_numbers(cells) > 1 or n_titles >= MAX_TITLE_LINES:
                    raise ragged(lines, row, len(cells), len(self._names()))
        if n_titles and not (self.header and self.header.line > lines.numbers[title]):
            width = max(map(len, _splits(lines.text[title].as_py()).values()))
            raise ragged(lines, title, width, len(self._names()))
        return None, lines

    def _dialect(self, text: bytes) -> Dialect | None:
        """How the line splits into the expected columns, with numbers among them, if it does."""
        names = self._names()
        written = self.header.names if self.header and len(self.header.names) == len(names) else names
        for separator, cells in _splits(text).items():
            # R and pandas write a row's number before its cells, with no name in the header.
            is_numbered = self.header and len(cells) == len(names) + 1 and cells[0].isdecimal() and cells[-1]
            lead = [""] if is_numbered else []
            padding = cells[len(lead) + len(names) :]
            if len(cells) >= len(names) and not any(padding) and _n_numbers(cells):
                line = self.header.line if self.header and not self.listed else None
                positions = column_positions(self.file, [*lead, *names], self.columns, line)
                return Dialect(separator, [*lead, *written, *padding], self.columns, positions)
        return None

    def _names(self) -> Sequence[str]:
        header = self.header
        if not header:
            return self.listed or STANDARD_COLUMNS
        # Twelve names that are only partly known are more likely somebody's words for the standard columns.
        needed = _LOCATING if len(header.names) == len(STANDARD_COLUMNS) else _LOCATING[:2]
        if not self.listed and (header.is_tools_own or {*map(meaning, header.names)}.issuperset(needed)):
            return header.names
        names = self.listed or STANDARD_COLUMNS
        # A study may take a search in the other direction, by naming the query's columns as the target's.
        if (at := _contradiction(names, header.names, {})) is not None and (
            not self.listed or _contradiction(names, header.names, _OTHER_SIDE) is not None
        ):
            cause = f"the header has {header.names[at]!r} where {names[at]!r} is expected"
            raise InputError(self.file, cause, "List the file's own order in `columns`", header.line)
        return names


def fields_of(text: bytes) -> list[str]:
    return [name.strip() for name in text.removeprefix(FIELDS_LINE).decode(errors="replace").strip().split(",")]


def _header_names(text: bytes, width: int) -> list[str] | None:
    """A line of known names, of as many words as are expected, or of R's V1, V2... or pandas' 0, 1..."""
    is_comment = text.startswith(b"#")
    for cells in _splits(text.lstrip(b"# ")).values():
        while cells and not cells[-1]:
            cells.pop()
        if _n_numbers(cells):
            is_header = not is_comment and _is_numbered(cells[not cells[0] :])
        else:
            n_known = len({*map(meaning, cells)} - {None})
            is_header = n_known >= 4 or (not is_comment and len(cells) - (cells[:1] == [""]) == width)
            is_header &= not is_comment or 2 * n_known > len(cells)
        if is_header:
            return cells[not cells[0] :]
    return None


def _is_numbered(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))


def _contradiction(names: Sequence[str], header: Sequence[str], swaps: dict[str, str]) -> int | None:
    """The first column that matters to a score, and that the header calls something else or has elsewhere."""
    said = [swaps.get(meant or "", meant) for meant in map(meaning, header)]
    for at, (expected, found) in enumerate(zip(map(meaning, names), said, strict=False)):
        if expected in (*_LOCATING, "evalue", "bits") and found != expected:
            is_raw_score = (expected, found) == ("bits", "score")
            if expected in said or (found and not is_raw_score):
                return at
    return None


def _splits(text: bytes) -> dict[str | None, list[str]]:
    """A line's cells, for each separator that it may have. No cell holds a tab."""
    return {separator: split_row(text, separator) for separator in (["\t"] if b"\t" in text.strip() else _SEPARATORS)}


def _n_numbers(cells: Sequence[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
