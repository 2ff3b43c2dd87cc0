"""The export's LaTeX. Tables need no package, and are cut into floats that fit any page."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, TypeVar

from pylatexenc.latexencode import unicode_to_latex

from benchmark_assets.paper.parts import Cell, Paper, Table
from benchmark_assets.report.export.numbers import interval_text, value_text

Items = TypeVar("Items", str, list[Any])

MAX_COLUMNS = 5
MAX_ROWS = 18
NAME_SHARE, COLUMN_SHARE = 0.27, 0.145  # Of the line's width.
# The default font encoding prints these wrongly or not at all, and a bracket can be read as an argument.
_PLAIN_FONT = {'"': "''", "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
# Two hyphens would join into a dash.
_PLAIN_FONT |= {"−": "$-$", "-": r"-\kern0pt{}"}
# A name may break after a joining sign, and between a small letter and a capital.
_JOINT = re.compile(r"(?<=[_/-])|(?<=[a-z])(?=[A-Z][a-z])")
# A longer run of letters may be wider than its column, so it may be hyphenated.
MAX_RUN = 10


def plain(text: str) -> str:
    letters = " ".join(text.split())
    return "".join(_PLAIN_FONT.get(c) or unicode_to_latex(c, unknown_char_warning=False) for c in letters)


def table_text(table: Table) -> str:
    name, *headings = table.cells[0]
    parts = product(_evenly(headings, MAX_COLUMNS), _evenly(list(table.cells), MAX_ROWS))
    return "\n".join("\n".join(_float(table, rows, [name, *columns], at)) for at, (columns, rows) in enumerate(parts))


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


def _float(table: Table, rows: Sequence[Mapping[str, Cell]], headings: Sequence[str], part: int) -> Iterator[str]:
    def line(cells: Sequence[Cell]) -> str:
        name, *others = map(_cell, cells)
        return " & ".join([rf"\raggedright {name}", *(rf"\centering {text}" for text in others)]) + r" \tabularnewline"

    yield r"\begin{table}[tp]\sloppy"
    if part:
        yield rf"\addtocounter{{table}}{{-1}}\caption[]{{{plain(table.title)}, continued.}}"
    else:
        yield rf"\caption[{{{plain(table.title)}}}]{{{plain(table.title)}. {_prose(table.caption)}}}"
        yield rf"\label{{tab:{table.name}}}"
    yield r"\smallskip\centering\footnotesize"
    name_share = max(NAME_SHARE, min(0.45, 0.995 - COLUMN_SHARE * (len(headings) - 1)))
    columns = rf"@{{}}p{{{name_share:.3f}\linewidth}}" + rf"@{{}}p{{{COLUMN_SHARE}\linewidth}}" * (len(headings) - 1)
    yield rf"\begin{{tabular}}{{{columns}@{{}}}}"
    for block in [dict(zip(headings, headings, strict=True))], rows, table.footer:
        if block:
            yield r"\hline\noalign{\smallskip}"
            yield from (line([row.get(heading, "") for heading in headings]) for row in block)
    yield from (r"\hline", r"\end{tabular}", r"\end{table}", "")


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _breakable(cell)
    value, interval = plain(value_text(cell)), plain(interval_text(cell))
    value = rf"\textbf{{{value}}}" if cell.is_best else value
    return rf"{value}\par{{\tiny {interval}}}" if interval else value


def _breakable(text: str) -> str:
    def run(letters: str) -> str:
        return r"\-".join(map(plain, _evenly(letters, MAX_RUN)))

    return " ".join(r"\allowbreak{}".join(map(run, filter(None, _JOINT.split(word)))) for word in text.split())


def _prose(text: str) -> str:
    return plain(text).replace(r"\_", r"\_\allowbreak{}")


def _evenly(items: Items, most: int) -> list[Items]:
    size = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[start : start + size] for start in range(0, len(items), size)]
