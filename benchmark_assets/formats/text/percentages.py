"""Tables that give proteins or their domains a value from 0 to 100: pLDDT, or identity."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats import names
from benchmark_assets.formats.text.cells import NUMBER, Column, refuse_rows
from benchmark_assets.formats.text.tables import read_table

Key = tuple[Any, ...]


def read_percentages(
    files: Iterable[Path], key: Sequence[Column], value: str, wanted: Iterable[str]
) -> dict[Key, float]:
    """The value of each key of a wanted protein, the key's first column. A blank value is no value."""
    proteins = set(wanted)
    found: dict[Key, tuple[float, Path, int]] = {}
    for file in files:
        table = read_table(file, [*key, Column(value, NUMBER, may_be_blank=True)]).drop_null()
        is_outside = pc.or_(pc.less(table[value], 0), pc.greater(table[value], 100))
        refuse_rows(file, table, is_outside, f"{value} {{{value}}} is not from 0 to 100", "Correct it")
        refuse_fractions(file, value, pc.max(table[value]).as_py())
        rules = {"protein": names.accession, "family": names.family}
        columns = [
            names.renamed(table[name], rules[name]) if name in rules else table[name] for name in table.schema.names
        ]
        for *cells, number, line in zip(*(column.to_pylist() for column in columns), strict=True):
            if cells[0] in proteins:
                other, other_file, other_line = found.setdefault(tuple(cells), (number, file, line))
                if other != number:
                    cause = f"{cells[0]} has {value} {number} here, but {other} in {other_file}, line {other_line}"
                    raise InputError(file, cause, "Keep one of the rows", line)
    return {cells: number for cells, (number, _, _) in found.items()}


def refuse_fractions(file: Path | str, value: str, largest: float | None) -> None:
    if largest and largest <= 1:
        raise InputError(file, f"no {value} is above 1, so the scale seems to be 0 to 1", "Multiply the values by 100")
