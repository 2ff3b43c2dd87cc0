"""What the user asks the export for, and what a track answers with."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.figures.figure import Figure, Row


@dataclass(frozen=True)
class Selection:
    """The site's filters. None and the empty list leave the choice to the track."""

    truth_set: str | None = None
    relatives: Sequence[str] = ()
    tools: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Each with the settings asked for, if any.
    calls: str | None = None
    stratum: str = "all"
    metric: str | None = None
    scope: str | None = None
    prices: Mapping[str, float] = field(default_factory=dict)

    def has_tool(self, tool: str) -> bool:
        return not self.tools or tool in self.tools

    def has(self, tool: str, setting: str | None) -> bool:
        """A setting of None is something that all of the tool's settings share."""
        return self.has_tool(tool) and (setting is None or setting in (self.tools.get(tool) or [setting]))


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
    cells: Sequence[Mapping[str, Cell]]  # Rows to print, if any, by heading. The first column names the row.
    records: Sequence[Row]  # For the CSV file: plain numbers, None for the unknown, and units in the column names.
    footer: Sequence[Mapping[str, Cell]] = ()  # More printed rows, under a rule, such as each column's n.


@dataclass(frozen=True)
class Paper:
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    methods: Sequence[str] = ()  # Sentences of plain text. `citations.cite` puts a reference into one.
    strata: Sequence[str] = ()  # All that the track has, as AXIS=BIN. One that no track has is refused.

    def __add__(self, other: Paper) -> Paper:
        return Paper(**{part: [*own, *getattr(other, part)] for part, own in vars(self).items()})


def require_among(option: str, names: Iterable[str | None], known: Collection[str]) -> None:
    """Refuses a filter that names something which the results do not have."""
    for name in names:
        if name is not None and name not in known:
            choices = f"The choices are: {listed(known, 30)}" if known else f"Leave {option} out"
            raise UsageError(f"There is no {option} {name!r} here{near_match(name, known)}. {choices}.")
