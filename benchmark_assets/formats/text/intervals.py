"""The rules that every 1-based interval on a protein obeys."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.formats.text.cells import refuse_rows


def refuse_bad_intervals(file: Path, table: pa.Table, start: str, end: str, zero_remedy: str) -> None:
    starts = table[start].to_numpy()
    if ((starts >= 1) & (starts <= table[end].to_numpy())).all():
        return
    cause = f"{start} is {{{start}}}, but residues are counted from 1"
    refuse_rows(file, table, pc.less(table[start], 1), cause, zero_remedy)
    cause = f"the interval is reversed: {start} {{{start}}} is after {end} {{{end}}}"
    refuse_rows(file, table, pc.greater(table[start], table[end]), cause, "Correct the row, or the columns given")
