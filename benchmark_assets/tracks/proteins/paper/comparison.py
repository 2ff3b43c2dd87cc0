"""The published scores of one truth set and call set, under the export's filters."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import listed
from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.paper.parts import Selection
from benchmark_assets.store.snapshot import rows_equal_to
from benchmark_assets.tracks.proteins.paper.lineup import CHOSEN, Entry, entries, lineup
from benchmark_assets.tracks.proteins.reference.axes import ALL, AXES, stratum_order
from benchmark_assets.tracks.proteins.scores.metrics import METRICS

Stratum = tuple[str, str]
Place = tuple[str | None, Stratum]  # A relative, or None for the direct tools, and a stratum.

MAX_NAMED = 20
_ALWAYS_READ = ("fmax", "fmax_precision", "fmax_recall", "fmax_ceiling", "n_true")


class Comparison:
    def __init__(self, experiment: Experiment, selection: Selection, truth_set: str, calls: str) -> None:
        self.experiment, self.selection, self.truth_set, self.calls = experiment, selection, truth_set, calls
        self.metric = selection.metric or "fmax"
        axis, _, bin = selection.stratum.partition("=")
        self.stratum: Stratum = ALL if selection.stratum == "all" else (axis, bin)
        self.coverage = [
            row for row in experiment.coverage if (row["truth_set"], row["dedup_or_raw"]) == (truth_set, calls)
        ]
        self._scores: dict[Place, dict[tuple[str, str, str], Row]] = {}

    @cached_property
    def results(self) -> pa.Table:
        def wanted(part: pa.Table) -> pa.Table:
            part = part.filter(pc.is_in(part["metric"], pa.array([self.metric, *_ALWAYS_READ])))
            return rows_equal_to(part, {"truth_set": self.truth_set, "dedup_or_raw": self.calls})

        return self.experiment.snapshot.filtered("results", None, wanted)

    @property
    def has_scores(self) -> bool:
        """Some truth sets lack a metric or a subset, and the filters may leave no tool."""
        return bool(self.scored_anywhere and rows_equal_to(self.results, {"metric": self.metric}).num_rows)

    @cached_property
    def searched(self) -> list[str]:
        """The relatives that some tool could have searched, in the study's order."""
        covered = {row["relative"] for row in self.coverage}
        return [name for name in self.experiment.study.relatives if name in covered]

    @cached_property
    def relatives(self) -> Sequence[str | None]:
        """Those that are compared, nearest first. A study of direct tools has only None."""
        wanted = [name for name in self.searched if name in (self.selection.relatives or self.searched)]
        return sorted(wanted, key=lambda name: (self.mya(name) is None, self.mya(name))) or [None]

    @cached_property
    def in_detail(self) -> Sequence[str | None]:
        """The relatives that get figures of their own: those asked for, or else the first, as on the site."""
        return self.relatives if self.selection.relatives else self.searched[:1] or [None]

    @cached_property
    def all_entries(self) -> list[Entry]:
        return entries(self.coverage)

    @cached_property
    def entries(self) -> list[Entry]:
        """Every setting that the filters leave."""
        return [entry for entry in self.all_entries if self.selection.has(entry.tool, entry.setting)]

    @cached_property
    def lineup(self) -> list[Entry]:
        fmax = rows_equal_to(self.results, {"metric": "fmax", "stratum_axis": "all"}).to_pylist()
        compared = [row for row in fmax if row["relative"] in (None, *self.relatives)]
        return lineup(self.entries, compared, self.selection.tools)

    @cached_property
    def scored_anywhere(self) -> list[Entry]:
        """Those of the lineup that have a score against some relative."""
        scored = {entry for name in self.relatives for entry in self.scored(self.lineup, name, [self.stratum])}
        return [entry for entry in self.lineup if entry in scored]

    @property
    def how_chosen(self) -> str:
        """Empty when no setting had to be chosen."""
        return CHOSEN if len(self.lineup) < len(self.entries) else ""

    @cached_property
    def words(self) -> Row:
        """What every caption may say."""
        tools, kept = {entry.tool for entry in self.entries}, set(self.entries)
        dropped = (entry.name if entry.tool in tools else entry.tool for entry in self.all_entries if entry not in kept)
        left_out = listed(dict.fromkeys(dropped), MAX_NAMED)
        return {"metric": METRICS[self.metric].title, "settings": self.how_chosen, "left_out": left_out}

    @cached_property
    def words_across_relatives(self) -> Row:
        dropped = [name for name in self.searched if name not in self.relatives]
        direct = dict.fromkeys(entry.tool for entry in self.scored_anywhere if entry.is_direct and self.searched)
        return {
            "subject": self.subject(stratum=self.stratum),
            "direct": ", ".join(direct),
            "unscored": self.unscored(self.scored_anywhere),
            "left_out": ", ".join(filter(None, [self.words["left_out"], *dropped])),
        }

    @property
    def named_strata(self) -> list[str]:
        """Those that have scores, as `--stratum` takes them."""
        strata = {stratum for relative in (None, *self.relatives) for stratum in self._strata(relative)} - {ALL}
        return ["=".join(stratum) for stratum in sorted(strata, key=lambda stratum: stratum_order(*stratum))]

    def bins(self, relative: str | None) -> dict[str, list[Stratum]]:
        """The strata of each axis."""
        strata = sorted({*self._strata(relative), *self._strata(None)} - {ALL}, key=lambda s: stratum_order(*s))
        return {axis: list(members) for axis, members in groupby(strata, itemgetter(0))}

    def scored(self, among: Sequence[Entry], relative: str | None, strata: Sequence[Stratum]) -> list[Entry]:
        return [entry for entry in among if any(self.score(entry, relative, stratum)["n"] for stratum in strata)]

    def unscored(self, scored: Sequence[Entry]) -> str:
        """The names of the rest of the lineup."""
        return ", ".join(entry.name for entry in self.lineup if entry not in scored)

    def ceiling(self, relative: str | None, stratum: Stratum) -> float | None:
        return self.shared("fmax_ceiling", relative, stratum) if relative and self.metric == "fmax" else None

    def mya(self, relative: str | None) -> float | None:
        return self.experiment.study.relatives[relative].mya if relative else None

    def score(self, entry: Entry, relative: str | None, stratum: Stratum, metric: str | None = None) -> Row:
        """`value`, `low`, `high` and `n`, and what is `missing` if there is no value."""
        scores = self._at((None if entry.is_direct else relative, stratum))
        size = scores.get((entry.tool, entry.setting, "n_true"), {}).get("value")
        # A subset can depend on the relative, and a direct tool's is then another one.
        if size is None or self.shared("n_true", relative, stratum) not in (None, size):
            was_run = (entry.tool, entry.setting, "n_true") in self._at((None if entry.is_direct else relative, ALL))
            return dict.fromkeys(("value", "low", "high", "n")) | {"missing": "not scored" if was_run else "not run"}
        row = scores.get((entry.tool, entry.setting, metric or self.metric), {})
        found = {"value": row.get("value"), "low": row.get("ci_low"), "high": row.get("ci_high"), "n": int(size)}
        return found | {"missing": "undefined" if found["value"] is None else None}

    def shared(self, metric: str, relative: str | None, stratum: Stratum) -> float | None:
        """A number that is the same for all tools."""
        return next((row["value"] for key, row in self._at((relative, stratum)).items() if key[2] == metric), None)

    def subject(self, relative: str | None = None, stratum: Stratum | None = None) -> str:
        """The filters in words, less those that do not apply to what is shown."""
        release = self.experiment.study.truth_sets[self.truth_set].release
        parts = [
            self.experiment.name,
            f"{self.truth_set} ({release})" if release else self.truth_set,
            relative and f"against {relative}",
            f"{self.calls} calls",
            stratum and stratum_title(stratum),
        ]
        return " · ".join(filter(None, parts))

    def _strata(self, relative: str | None) -> list[Stratum]:
        sizes = rows_equal_to(self.results, {"metric": "n_true", "relative": relative})
        found = sizes.group_by(["stratum_axis", "stratum_bin"]).aggregate([]).to_pylist()
        return [(row["stratum_axis"], row["stratum_bin"]) for row in found]

    def _at(self, place: Place) -> dict[tuple[str, str, str], Row]:
        if place not in self._scores:
            relative, (axis, bin) = place
            rows = rows_equal_to(self.results, {"stratum_bin": bin, "stratum_axis": axis, "relative": relative})
            columns = rows.select(["tool", "setting", "metric", "value", "ci_low", "ci_high"]).to_pylist()
            self._scores[place] = {(row["tool"], row["setting"], row["metric"]): row for row in columns}
        return self._scores[place]


def stratum_title(stratum: Stratum) -> str:
    axis = AXES[stratum[0]]
    return axis.label if stratum == ALL else f"{axis.title}: {axis.bin_title(stratum[1])}"
