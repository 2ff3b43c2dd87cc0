"""The export's LaTeX. Tables need no package, and are cut into floats that fit any page."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from benchmark_assets.paper.parts import Cell, Number, Paper, Table
from benchmark_assets.report.export.numbers import interval_text, value_text

Cells = Mapping[str, Cell]

# What the narrowest standard page, that of `article`, holds in a table's type, with some to spare.
PAGE_LINES, LINE_LETTERS = 52, 72
# Shares of the line's width: a column with intervals, one without, and the most for all of them and for the names.
WIDE, NARROW, MAX_COLUMNS_SHARE, MAX_NAME_SHARE = 0.175, 0.13, 0.745, 0.45
# The default font encoding prints these wrongly or not at all, and a bracket can be read as an argument.
_PLAIN_FONT = {'"': "''", "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
# Two hyphens would join into a dash.
_PLAIN_FONT |= {"−": "$-$", "-": r"-\kern0pt{}"}
# A name may break after a joining sign, and between a small letter and a capital.
_JOINT = re.compile(r"(?<=[_/-])|(?<=[a-z])(?=[A-Z][a-z])")
# TeX hyphenates words. A longer run than this may be no word, so it gets hyphens of our own.
MAX_WORD = 14


def plain(text: str) -> str:
    letters = " ".join(text.split())
    return "".join(_PLAIN_FONT.get(c) or unicode_to_latex(c, unknown_char_warning=False) for c in letters)


def table_text(table: Table) -> str:
    table = _with_one_name(table)
    name, *headings = table.cells[0]
    shares = {heading: WIDE if _has_intervals(table, heading) else NARROW for heading in headings}
    fits = sum(shares.values()) <= MAX_COLUMNS_SHARE
    blocks = [headings] if fits else _evenly(headings, int(MAX_COLUMNS_SHARE / max(shares.values(), default=1)))
    lines: list[str] = []
    for block in blocks:
        widths = {heading: shares[heading] for heading in block}
        widths = {name: min(MAX_NAME_SHARE, 0.995 - sum(widths.values())), **widths}
        for rows in _pages(table, widths):
            lines += _float(table, rows, widths, is_continued=bool(lines))
    return "\n".join(lines)


def preview_text(paper: Paper, is_captioned: bool) -> str:
    """A document of all the tables and figures, which also shows how to include them."""
    lines = [r"\documentclass{article}", r"\usepackage{graphicx}", r"\begin{document}"]
    lines += [rf"\input{{tables/{table.name}.tex}}\clearpage" for table in paper.tables if table.cells]
    for figure in paper.figures:
        size = r"width=\linewidth,height=0.75\textheight,keepaspectratio"
        caption = _prose(f"{figure.heading}. {figure.words['subject']}. {figure.caption}")
        lines += [r"\begin{figure}", rf"\includegraphics[{size}]{{figures/{figure.name}.pdf}}"]
        lines += [] if is_captioned else [rf"\caption[]{{{caption}}}"]
        lines += [r"\end{figure}\clearpage"]
    return "\n".join([*lines, r"\end{document}", ""])


def _with_one_name(table: Table) -> Table:
    """The leading columns of text joined into one, which every block of columns repeats."""
    first, *others = table.cells[0]
    names = [first, *takewhile(lambda name: all(isinstance(row.get(name), str) for row in table.cells), others[:-1])]

    def joined(row: Cells) -> Cells:
        name = " · ".join(str(row[name]) for name in names if row.get(name))
        return {" · ".join(names): name} | {heading: cell for heading, cell in row.items() if heading not in names}

    return replace(table, cells=list(map(joined, table.cells)), footer=list(map(joined, table.footer)))


def _pages(table: Table, widths: Mapping[str, float]) -> list[list[Cells]]:
    """The rows of each float, by an estimate of their height in lines."""

    def height(row: Cells) -> float:
        cells = ((row.get(heading, ""), width * LINE_LETTERS) for heading, width in widths.items())
        return 0.2 + max(
            math.ceil(len(cell) / letters) if isinstance(cell, str) else 1 + bool(interval_text(cell))
            for cell, letters in cells
        )

    frame = [_headings(widths), *table.footer]
    room = PAGE_LINES - len(table.caption) / LINE_LETTERS - sum(map(height, frame))
    pages: list[list[Cells]] = [[]]
    for row in table.cells:
        if pages[-1] and sum(map(height, [*pages[-1], row])) > room:
            pages.append([])
        pages[-1].append(row)
    return pages


def _headings(names: Iterable[str]) -> Cells:
    return {name: name for name in names}


def _float(table: Table, rows: Sequence[Cells], widths: Mapping[str, float], *, is_continued: bool) -> Iterator[str]:
    name, *others = widths
    yield r"\begin{table*}[tp]\sloppy"
    if is_continued:
        yield rf"\addtocounter{{table}}{{-1}}\caption[]{{{plain(table.title)}, continued.}}"
    else:
        yield rf"\caption[{{{plain(table.title)}}}]{{{_prose(f'{table.title}. {table.caption}')}}}"
        yield rf"\label{{tab:{table.name}}}"
    yield r"\smallskip\centering\footnotesize"
    yield r"\begin{tabular}{@{}" + "".join(rf"p{{{width:.3f}\linewidth}}@{{}}" for width in widths.values()) + "}"
    for block in filter(None, ([_headings(widths)], rows, table.footer)):
        yield r"\hline\noalign{\smallskip}"
        for row in block:
            cells = "".join(rf" & \centering {_cell(row.get(heading, ''))}" for heading in others)
            yield rf"\raggedright\hangindent=1em {_cell(row[name])}{cells} \tabularnewline\noalign{{\vskip2pt}}"
    yield from (r"\hline", r"\end{tabular}", r"\end{table*}", "")


def _has_intervals(table: Table, heading: str) -> bool:
    return any(isinstance(cell := row.get(heading), Number) and interval_text(cell) for row in table.cells)


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _breakable(cell)
    value, interval = plain(value_text(cell)), plain(interval_text(cell))
    value = rf"\textbf{{{value}}}" if cell.is_best else value
    return rf"{value}\par{{\scriptsize {interval}}}" if interval else value


def _breakable(text: str) -> str:
    def run(letters: str) -> str:
        pieces = [letters] if len(letters) <= MAX_WORD else _evenly(letters, MAX_WORD // 2)
        return r"\hspace{0pt}" + r"\-".join(map(plain, pieces))

    return " ".join("".join(map(run, filter(None, _JOINT.split(word)))) for word in text.split())


def _prose(text: str) -> str:
    return plain(text).replace(r"\_", r"\_\allowbreak{}")


def _evenly[Items: (str, list[Any])](items: Items, most: int) -> list[Items]:
    size = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[start : start + size] for start in range(0, len(items), size)]
