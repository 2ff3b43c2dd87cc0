"""Published results in Python: `benchmark_assets.open(out)`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.explain.explanation import Explanation
from benchmark_assets.explain.question import Question
from benchmark_assets.inspection.explaining import explain
from benchmark_assets.store.snapshot import Snapshot, rows_equal_to

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """The set of results that was published when it was opened. Each table is also an attribute."""

    def __init__(self, out: Path) -> None:
        self._snapshot = Snapshot.published(out)

    @property
    def tables(self) -> list[str]:
        return list(self._snapshot.assets)

    @property
    def provenance(self) -> dict[str, Any]:
        return self._snapshot.provenance

    def table(self, name: str, /, **equals: Any) -> "pd.DataFrame":
        """A table's rows, or those with these values. Only the shards that can hold them are read."""
        manifest = self._snapshot.manifest(name)
        for column in equals.keys() - manifest.columns.keys():
            raise UsageError(f"{name} has no column {column!r}{near_match(column, manifest.columns)}.")
        labels = {label: equals[label] for shard in manifest.shards[:1] for label in shard.labels if label in equals}
        return self._snapshot.filtered(name, None, lambda part: rows_equal_to(part, equals), **labels).to_pandas()

    def explain(self, tool: str, metric: str, **options: Any) -> Explanation:
        """Takes the options of the `explain` command."""
        return explain(self._snapshot, Question(tool, metric, **options))

    def __getitem__(self, name: str) -> "pd.DataFrame":
        return self.table(name)

    def __getattr__(self, name: str) -> "pd.DataFrame":
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(name)
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return f"<Results of {self._snapshot.study.name}: {', '.join(self.tables)}>"
