"""The answer to "where does this number come from?", as text and as JSON."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmark_assets.store.records import Shard, describe
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import shown, text_table

TOLERANCE = 1e-9
MAX_ROWS_SHOWN = 40

Row = dict[str, Any]


@dataclass(frozen=True)
class Section:
    name: str  # Its key in JSON.
    title: str
    rows: Sequence[Row]
    drawing: str | None = None  # Shown in place of the rows.
    notes: Sequence[str] = ()  # Lines under them.
    n_shown: int = MAX_ROWS_SHOWN

    def __str__(self) -> str:
        left_out = len(self.rows) - self.n_shown
        more = f"\n... and {left_out:,} more, which --json lists" if left_out > 0 else ""
        body = (self.drawing or text_table(self.rows[: self.n_shown])) + more
        return "\n".join([*filter(None, [shown(self.title)]), body, *map(shown, self.notes)])


class Displayed:
    """Shows its text at Python's prompt and in a notebook."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre; overflow-x: auto">{html.escape(str(self))}</pre>'


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """A published number, the same number computed again, and what it was made from."""

    number: Mapping[str, Any]  # What names it.
    value: float | None
    recomputed: float | None
    formula: Sequence[str]
    sections: Sequence[Section]
    note: str | None = None
    interval: tuple[float, float] | None = None
    assets: Sequence[Row] = field(default_factory=list)
    inputs: Sequence[Row] = field(default_factory=list)

    @property
    def matches(self) -> bool:
        if self.value is None or self.recomputed is None:
            return self.value is self.recomputed
        return math.isclose(self.value, self.recomputed, rel_tol=TOLERANCE)

    def to_dict(self) -> Row:
        return {
            **self.number,
            "value": self.value,
            "recomputed": self.recomputed,
            "matches": self.matches,
            "interval": self.interval,
            "note": self.note,
            "formula": self.formula,
            **{section.name: section.rows for section in self.sections},
            "assets": self.assets,
            "inputs": self.inputs,
        }

    def __str__(self) -> str:
        names = ", ".join(f"{name} {shown(value)}" for name, value in self.number.items() if value and name != "metric")
        interval = f"  (95% interval {shown(self.interval[0])} to {shown(self.interval[1])})" if self.interval else ""
        verdict = "matches" if self.matches else "DOES NOT MATCH the published value"
        head = [f"{self.number['metric']} = {_number(self.value)}{interval}", names]
        head += [f"Note: {shown(self.note)}"] if self.note else []
        head.append(f"Recomputed from the stored tables: {_number(self.recomputed)}, which {verdict}.")
        sections = [
            *self.sections,
            Section("assets", "Assets, with the Dagster run that built each", self.assets),
            Section("inputs", "Input files", [{"path": row["path"], "sha256": row["sha256"]} for row in self.inputs]),
        ]
        formula = "\n".join(["How it is computed", *(f"  {shown(line)}" for line in self.formula)])
        return "\n\n".join(["\n".join(head), formula, *(str(section) for section in sections if section.rows)])


def lineage(snapshot: Snapshot, shards: Iterable[Shard], **labels: str | None) -> dict[str, Any]:
    """The `assets` and `inputs` behind some shards."""
    chain = snapshot.lineage(shards, **labels)
    inputs = {file["name"]: file for file in snapshot.provenance["inputs"]}
    return {
        "assets": [
            {
                "asset": shard.asset,
                "shard": describe(shard.labels) or None,
                "rows": shard.rows,
                "code_version": snapshot.manifest(shard.asset).code_version,
                "data_version": snapshot.manifest(shard.asset).version,
                "shard_key": shard.key[:12],
                "run_id": shard.run_id,
            }
            for shard in chain
        ],
        "inputs": [
            {"name": file.name, "path": str(snapshot.locate(inputs[file.name])), "sha256": file.sha256}
            for file in {file.name: file for shard in chain for file in shard.inputs}.values()
        ],
    }


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.10g}"
