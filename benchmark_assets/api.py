"""Published results in Python: `benchmark_assets.open(out)`."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmark_assets.explain.explanation import Explanation
from benchmark_assets.explain.question import Question
from benchmark_assets.explain.versus import Comparison
from benchmark_assets.inspection import comparing, explaining, querying
from benchmark_assets.store.snapshot import Snapshot

if TYPE_CHECKING:
    import pandas as pd

    from benchmark_assets.tracks.proteins.diagnosis.errors import Errors


class Results:
    """The set of results that was published when it was opened. Each table is also an attribute.

    A question that has no answer here raises `benchmark_assets.errors.UsageError`, whose message names the choices.
    """

    def __init__(self, out: Path) -> None:
        self._snapshot = Snapshot.published(out)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return list(self._snapshot.assets)

    @property
    def provenance(self) -> dict[str, Any]:
        """What `provenance.json` holds."""
        return self._snapshot.provenance

    def table(self, name: str = "results", /, **equals: Any) -> pd.DataFrame:
        """A table's rows, or those with some values. Only the searches that can hold them are read.

        Args:
            name: One of `tables`.
            **equals: For any column, a value or a list of values. `None` stands for null.

        Example:
            >>> results.table("results", tool=["phmmer", "mine"], metric="fmax", stratum_axis="all")
        """
        return querying.rows_with(self._snapshot, name, equals).to_pandas()

    def sql(self, query: str) -> pd.DataFrame:
        """The answer to a query in DuckDB's SQL, which may name any of `tables`.

        Example:
            >>> results.sql("select tool, max(value) from results where metric = 'fmax' group by tool")
        """
        return querying.query(self._snapshot, query).to_pandas()

    def explain(
        self,
        tool: str,
        metric: str = "fmax",
        *,
        setting: str | None = None,
        relative: str | None = None,
        truth_set: str | None = None,
        calls: str = "raw",
        stratum: str = "all",
        stage: str | None = None,
        scope: str | None = None,
        protein: str | None = None,
        family: str | None = None,
        level: str | None = None,
        track: str | None = None,
    ) -> Explanation:
        """Where one number comes from, with the number computed again.

        Args:
            tool: The tool's name in the study.
            metric: A score, an outcome (`annotation.no_hit`), a cost (`core_hours`) or a cluster figure.
            setting: The tool's setting. Like `relative`, `truth_set`, `scope` and `level`, it may be left out when
                there is only one.
            relative: The relative that was searched.
            truth_set: The truth set's name in the study.
            calls: `raw`, `dedup` or `projected`.
            stratum: `all`, or AXIS=BIN, such as `length=61-120` or `subset=immune`.
            stage: For a cost: `search`, the default, or `build`.
            scope: For a cluster figure.
            protein: Also draw this query's annotations and calls.
            family: Also list what became of this family's annotations and calls.
            level: For a score of pairs, the level of homology.
            track: For the cost of a tool that is in several tracks: `proteins`, `homology` or `clusters`.
        """
        question = Question(
            tool, metric, setting, relative, truth_set, calls, stratum, stage, scope, protein, family, level, track
        )
        return explaining.explain(self._snapshot, question)

    def diagnose(
        self, tool: str, *, relative: str | None = None, truth_set: str | None = None, calls: str | None = None
    ) -> Errors:
        """What became of each of a tool's annotations and calls, and what each kind of error costs it.

        Args:
            tool: TOOL, which takes its best setting there, or TOOL:SETTING.
            relative: May be left out when there is only one, and for a tool that names families itself.
            truth_set: May be left out when there is only one.
            calls: `projected`, the default, `raw` or `dedup`.

        Returns:
            An object with the frames `outcomes`, `families`, `annotations` and `calls`.
        """
        from benchmark_assets.tracks.proteins.diagnosis.errors import Errors

        return Errors.of(self._snapshot, tool, relative, truth_set, calls)

    def versus(
        self,
        a: str,
        b: str | None = None,
        *,
        truth_set: str | None = None,
        relative: str | Sequence[str] | None = None,
        calls: str | None = None,
        stratum: str = "all",
        where: str | None = None,
        before: str | Path | Results | None = None,
        metric: str | None = None,
        level: str | None = None,
        scope: str | None = None,
    ) -> Comparison:
        """One tool against another: A - B with its paired 95% interval, and what only one of them found.

        Args:
            a: TOOL, which takes its best setting, or TOOL:SETTING.
            b: The same. With `before` it may be left out, and then means `a`.
            truth_set: May be left out when there is only one.
            relative: One or several. By default, all that both tools were run on.
            calls: `projected`, the default, `raw` or `dedup`.
            stratum: `all`, or AXIS=BIN, such as `identity=20-30`.
            where: In place of `stratum`, a condition such as `length <= 60 and identity < 30`.
            before: Earlier results, or their folder, from which `b` is taken.
            metric: `fmax` by default, or `sensitivity_to_first_fp`, or a cluster figure.
            level: For a score of pairs, the level of homology.
            scope: For cluster finders.
        """
        earlier = before if isinstance(before, Results | None) else Results(Path(before))
        return comparing.versus(
            self._snapshot,
            a,
            b,
            earlier._snapshot if earlier else None,
            metric,
            truth_set=truth_set,
            relative=(relative,) if isinstance(relative, str) else tuple(relative or ()),
            calls=calls,
            stratum=stratum,
            where=where,
            level=level,
            scope=scope,
        )

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.table(name)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(name)
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return f"<Results of {self._snapshot.study.name}: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        from tabulate import tabulate

        manifests = map(self._snapshot.manifest, self.tables)
        rows = [(manifest.asset, f"{manifest.rows:,}", manifest.description) for manifest in manifests]
        table = tabulate(rows, ["table", "rows", "what it holds"], "html", colalign=("left", "right", "left"))
        return f"<p>Results of <b>{html.escape(self._snapshot.study.name)}</b></p>{table}"
