"""Tables as plain text, for terminals, logs and pipes alike."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate


def text_table(rows: Sequence[Mapping[str, Any]]) -> str:
    cells = [{name: shown(value) for name, value in row.items()} for row in rows]
    return tabulate(cells, headers="keys", disable_numparse=True)


def shown(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.6g}"
    # A name from a file must not drive the terminal.
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", str(value))
