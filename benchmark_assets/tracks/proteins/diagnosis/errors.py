"""Which errors cost one tool most, and which families it loses: the answer of `diagnose`."""

from functools import cached_property
from typing import TYPE_CHECKING

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.entrants import known_tool
from benchmark_assets.explain.explanation import Displayed, Row, Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import shown
from benchmark_assets.tracks.proteins.diagnosis.losses import ByFamily
from benchmark_assets.tracks.proteins.diagnosis.outcomes import OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.pairings import PAIRED_CALLS
from benchmark_assets.tracks.proteins.diagnosis.stored import StoredSearch, not_scored

if TYPE_CHECKING:
    import pandas as pd

N_FAMILIES_SHOWN = 10


class Errors(Displayed):
    """What became of one search's annotations and calls. Each table is a pandas frame."""

    def __init__(self, search: StoredSearch) -> None:
        self._search = search

    @classmethod
    def of(
        cls, snapshot: Snapshot, typed: str, relative: str | None, truth_set: str | None, calls: str | None
    ) -> Errors:
        """A bare tool takes the setting that `outcomes.parquet` has."""
        calls = calls or (PAIRED_CALLS if "projected_calls" in snapshot.assets else "raw")
        if not snapshot.study.has_domains:
            raise UsageError(
                "`diagnose` is for the annotation of a study's `queries`, and this study has none. "
                "For SCOP, use `versus --level` or `explain --protein`. For gene clusters, use `versus` or `explain`."
            )
        coverage = snapshot.rows("coverage")
        tool = known_tool(typed, {row["tool"] for row in coverage})
        setting, wanted = typed[len(tool) + 1 :], {"tool": tool, "relative": relative, "truth_set": truth_set}
        _require_some_scored(coverage, wanted | {"dedup_or_raw": calls})
        best = choose(snapshot.rows("rankings", stratum_axis="all"), wanted | {"dedup_or_raw": calls})
        place = {name: best[name] for name in wanted}
        return cls(StoredSearch.chosen(snapshot, calls, setting=setting or best["best_setting"], **place))

    @property
    def fmax(self) -> float:
        """On all annotations."""
        return self._search.diagnosis.curve.fmax

    @property
    def cutoff(self) -> float | None:
        """The score from which calls are kept, which is that of `fmax`."""
        return self._search.cutoff

    @property
    def outcomes(self) -> pd.DataFrame:
        """A row for each outcome that occurs, as in `outcomes.parquet`."""
        return _frame(self._summary)

    @property
    def families(self) -> pd.DataFrame:
        """The families that have reachable annotations which were not found, those with the most first."""
        return _frame(self._missed)

    @property
    def annotations(self) -> pd.DataFrame:
        """Every true annotation, with its outcome and the score of the call that matched it."""
        return self._search.annotation_rows().to_pandas()

    @property
    def calls(self) -> pd.DataFrame:
        """Every call, best first, with its outcome and the true annotation that gives it that outcome.

        A call on a query that has no annotation counts nowhere, and has no outcome.
        """
        return self._search.call_rows().to_pandas()

    def to_dict(self) -> Row:
        """What `diagnose --json` prints."""
        numbers = {"calls": self._search.call_set, "fmax": self.fmax, "fmax_cutoff": self.cutoff}
        return self._search.labels | numbers | {"outcomes": self._summary, "families": self._missed}

    def __str__(self) -> str:
        search = self._search
        against = f" against {search.relative}" if search.relative else ""
        head = f"{search.tool} ({search.setting}){against}, on {search.truth_set}, {search.call_set} calls"
        titles = {"annotation": "True annotations", "call": "Kept calls, and Fmax if there were none of a kind"}
        sections = [Section(side, title, rows) for side, title in titles.items() if (rows := self._printed(side))]
        if self._missed:
            title = "Families with the most annotations that were reachable and not found"
            drawing = search.names.table(self._missed[:N_FAMILIES_SHOWN])
            sections.append(Section("families", title, self._missed, drawing, n_shown=N_FAMILIES_SHOWN))
        return "\n\n".join([f"{shown(head)}\nFmax is {self.fmax:.3f}. {search.kept_rule}", *map(str, sections)])

    @cached_property
    def _summary(self) -> list[Row]:
        return self._search.diagnosis.summary()

    @cached_property
    def _missed(self) -> list[Row]:
        search = self._search
        return ByFamily(search.truth.annotations, search.names).missed(search.diagnosis.annotation_outcome)

    def _printed(self, side: str) -> list[Row]:
        rows = [row for row in self._summary if row["side"] == side]
        meanings = {outcome.name: outcome.meaning for outcome in OUTCOMES[side]}
        total = sum(row["n"] for row in rows)
        return [
            {"outcome": row["outcome"], "n": f"{row['n']:,}", "share": f"{row['n'] / total:.1%}"}
            | ({"Fmax without": self._gain(row["fmax_without"])} if side == "call" else {})
            | {"meaning": meanings[row["outcome"]]}
            for row in rows
        ]

    def _gain(self, fmax_without: float | None) -> str | None:
        return None if fmax_without is None else f"{fmax_without:.3f} ({fmax_without - self.fmax:+.3f})"


def _require_some_scored(coverage: list[Row], wanted: dict[str, str | None]) -> None:
    meant = [row for row in coverage if all(value in (None, row[name]) for name, value in wanted.items())]
    if meant and all(row["status"] != "scored" for row in meant):
        raise not_scored(meant[0])


def _frame(rows: list[Row]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows)
