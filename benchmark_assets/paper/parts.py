"""What the user asks the export for, and what a track answers with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchmark_assets.figures.figure import Figure, Row


@dataclass(frozen=True)
class Selection:
    """The site's filters. None and the empty list leave the choice to the track."""

    truth_set: str | None = None
    relatives: Sequence[str] = ()
    tools: Sequence[str] = ()
    calls: str | None = None
    stratum: str = "all"
    metric: str | None = None
    scope: str | None = None
    prices: Mapping[str, float] = field(default_factory=dict)

    def has_tool(self, tool: str) -> bool:
        return not self.tools or tool in self.tools


@dataclass(frozen=True)
class Number:
    """A cell of a printed table."""

    value: float | None
    low: float | None = None
    high: float | None = None
    form: str = ".3f"  # As `format` takes it, or else `SIGNIFICANT`.
    is_best: bool = False  # Printed in bold.
    mark: str = ""  # Such as †, which the caption explains.
    missing: str = "undefined"  # Stands for a value of None.


SIGNIFICANT = "three significant digits"
Cell = str | Number


@dataclass(frozen=True)
class Table:
    name: str  # Of its files.
    title: str
    caption: str
    cells: Sequence[Mapping[str, Cell]]  # To be printed: rows, by column heading. The first column names the row.
    records: Sequence[Row]  # For the CSV file: plain numbers, None for the unknown, and units in the column names.


@dataclass(frozen=True)
class Paper:
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    methods: Sequence[str] = ()  # Sentences of plain text. `citations.cite` puts a reference into one.
