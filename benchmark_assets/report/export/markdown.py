"""The export's Markdown: tables, the methods, and the list of captions."""

import re
from collections.abc import Iterable, Sequence

from benchmark_assets.paper.citations import MARK, WORKS
from benchmark_assets.paper.parts import Cell, Paper, Table
from benchmark_assets.report.export.numbers import interval_text, value_text

# An underscore within a word and a lone ampersand are plain text, and stay readable.
_MARKUP = re.compile(r"[\\`*\[\]<>|$~^]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table_text(table: Table) -> str:
    headings = list(table.cells[0])
    rows = [list(map(plain, headings))]
    rows += [[_cell(row.get(heading, "")) for heading in headings] for row in [*table.cells, *table.footer]]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)) for row in rows)
    return _captioned(table.title, table.caption) + "\n" + "".join(f"| {line} |\n" for line in lines)


def methods_text(sentences: Iterable[str]) -> str:
    """One paragraph, and the works that it cites, numbered as they come."""
    cited: dict[str, int] = {}

    def numbers(mark: re.Match[str]) -> str:
        return str(sorted(cited.setdefault(key, len(cited) + 1) for key in mark[1].split()))

    paragraph = MARK.sub(numbers, plain(" ".join(sentences)))
    references = "".join(
        f"{number}. {work.authors} ({work.year}). {work.title}. {work.source}. <https://doi.org/{work.doi}>\n"
        for key, number in cited.items()
        for work in [WORKS[key]]
    )
    return f"# Methods\n\n{paragraph}\n" + f"\n## References\n\n{references}" * bool(cited)


def captions_text(paper: Paper, files: Sequence[str]) -> str:
    """Every figure and table, with its caption and its files."""

    def entry(stem: str, title: str, caption: str) -> str:
        links = ", ".join(f"[{plain(file)}]({file})" for file in files if file.rpartition(".")[0] == stem)
        return f"{_captioned(title, caption)}\n{links}\n"

    figures = [
        entry(f"figures/{figure.name}", figure.heading, f"{figure.words['subject']}. {figure.caption}")
        for figure in paper.figures
    ]
    tables = [entry(f"tables/{table.name}", table.title, table.caption) for table in paper.tables]
    return "\n".join(["# Captions\n", "## Figures\n", *figures, "## Tables\n", *tables])


def _captioned(title: str, caption: str) -> str:
    return f"**{plain(title)}.** {plain(caption)}\n"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return plain(cell)
    value = plain(value_text(cell))
    return f"{f'**{value}**' if cell.is_best else value} {interval_text(cell)}".strip()
