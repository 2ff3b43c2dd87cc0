"""What to call a family, for those who read results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import text_table


@dataclass(frozen=True)
class FamilyNames:
    names: Mapping[str, str]  # Of families and of clans, by accession.
    clans: Mapping[str, str]  # By family.

    @classmethod
    def of(cls, snapshot: Snapshot, truth_set: str | None) -> FamilyNames:
        """Empty for a truth set without `families`."""
        if not snapshot.shards("families", truth_set=truth_set):
            return cls({}, {})
        table = snapshot.table("families", ["family", "name", "clan", "clan_name"], truth_set=truth_set)
        return cls(
            lookup(table, "clan", "clan_name") | lookup(table, "family", "name"), lookup(table, "family", "clan")
        )

    def label(self, family: str) -> str:
        """Such as "PF00069 (Pkinase)"."""
        return f"{family} ({self.names[family]})" if family in self.names else family

    def table(self, rows: Sequence[Mapping[str, Any]]) -> str:
        """The rows as text, with each family's name beside its accession and not in a column of its own."""
        return text_table(
            [
                {
                    key: self.label(value) if value and key.endswith("family") else value
                    for key, value in row.items()
                    if key != "family_name"
                }
                for row in rows
            ]
        )


def lookup(table: pa.Table, key: str, value: str) -> dict[str, Any]:
    """One column by another, where both have a value."""
    return dict(zip(*table.select([key, value]).drop_null().to_pydict().values(), strict=True))
