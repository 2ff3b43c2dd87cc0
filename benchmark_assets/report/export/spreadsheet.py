"""A table's records as CSV, for a spreadsheet or a script."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from benchmark_assets.figures.figure import Row

# A spreadsheet runs a cell that starts like a formula, quoted or not.
_FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")


def csv_bytes(records: Sequence[Row]) -> bytes:
    columns = list(dict.fromkeys(name for record in records for name in record))
    text = io.StringIO()
    rows: list[list[Any]] = [columns, *([record.get(name) for name in columns] for record in records)]
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    # Excel needs the byte-order mark to read UTF-8, while a plain script takes it for a part of the first heading.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _cell(value: Any) -> Any:
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
