"""One search of a published study, to be diagnosed on demand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Row
from benchmark_assets.store.records import describe
from benchmark_assets.store.snapshot import Snapshot, rows_equal_to
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts, HitFacts
from benchmark_assets.tracks.proteins.diagnosis.diagnosis import Diagnosis, diagnose, of_call_set
from benchmark_assets.tracks.proteins.diagnosis.outcomes import CALL_NUMBERS
from benchmark_assets.tracks.proteins.diagnosis.rules import HIT_COLUMNS, NONE, Rules
from benchmark_assets.tracks.proteins.reference.family_names import FamilyNames
from benchmark_assets.tracks.proteins.scores.judged import CALL_COLUMNS, JudgedSearch, Scoring, judged_searches
from benchmark_assets.tracks.proteins.scores.truth import Truth

SEARCH = ("tool", "setting", "relative", "truth_set")
_CALL_ORDER = ("start", "end", "family", "protein")


def not_scored(coverage: Row) -> UsageError:
    search = describe({name: coverage[name] for name in SEARCH})
    return UsageError(f"{search} has no {coverage['dedup_or_raw']} scores. It was not run: {coverage['reason']}")


@dataclass(frozen=True)
class StoredSearch:
    """One call set of one search, against one truth set."""

    snapshot: Snapshot
    tool: str
    setting: str | None
    relative: str | None
    truth_set: str
    call_set: str

    @classmethod
    def chosen(cls, snapshot: Snapshot, call_set: str, **wanted: str | None) -> StoredSearch:
        """The one that a user means by a tool, and by as much of the rest of `SEARCH` as is needed."""
        coverage = choose(
            snapshot.rows("coverage"), {name: wanted[name] for name in SEARCH} | {"dedup_or_raw": call_set}
        )
        if coverage["status"] != "scored":
            raise not_scored(coverage)
        return cls(snapshot, **{name: coverage[name] for name in SEARCH}, call_set=call_set)

    @property
    def labels(self) -> dict[str, str | None]:
        return {name: getattr(self, name) for name in SEARCH}

    @property
    def hit_labels(self) -> dict[str, str | None]:
        return {"tool": self.tool, "setting": self.setting, "relative": self.relative}

    @cached_property
    def truth(self) -> Truth:
        return Truth(self.snapshot.table("strata", truth_set=self.truth_set, relative=self.relative))

    @cached_property
    def names(self) -> FamilyNames:
        return FamilyNames.of(self.snapshot, self.truth_set)

    @cached_property
    def scoring(self) -> Scoring:
        (hits,) = self.snapshot.shards("hits", **self.hit_labels)
        is_domains = self.snapshot.study.truth_sets[self.truth_set].kind == "domains"
        return Scoring(HitFacts.of(hits).direction, EntryFacts.of(hits).cutoff, is_domains)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        rules = Rules(self.truth, self.names.clans, self.snapshot.study.truth_sets[self.truth_set].min_iou)
        hits = self._parts("hits", HIT_COLUMNS, self.hit_labels)
        return diagnose(rules, self.judged_parts(), hits, [self.call_set], self.scoring)[self.call_set]

    @property
    def cutoff(self) -> float | None:
        """Of Fmax on all annotations, in the tool's own unit."""
        return None if self.diagnosis.cutoff is None else self.diagnosis.cutoff * self.scoring.direction + 0.0

    @property
    def kept_rule(self) -> str:
        if self.cutoff is None:
            return "There is no call on an annotated query, and so no cutoff."
        limit = f"{'>=' if self.scoring.direction > 0 else '<='} {self.cutoff:g}"
        return f"Calls with score {limit} are kept, which is the cutoff of Fmax on all annotations."

    @property
    def cited_calls(self) -> str:
        """The table in which its calls name their hits."""
        return "projected_calls" if self.call_set == "projected" else "raw_calls"

    @property
    def best_first(self) -> tuple[str, str]:
        return "score", "descending" if self.scoring.direction > 0 else "ascending"

    def judged(self) -> JudgedSearch:
        """Its calls without their outcomes, which is quicker."""
        searches = judged_searches(self.truth, self.judged_parts(), self.scoring, dedup_or_raw=[self.call_set])
        return searches[(self.call_set,)]

    def forget_calls(self) -> None:
        """Frees their memory. They are read again if they are needed."""
        vars(self).pop("diagnosis", None)

    def judged_parts(self) -> Iterator[pa.Table]:
        return self._parts("judged_calls", CALL_COLUMNS, self.labels)

    def annotation_rows(self) -> pa.Table:
        """Every true annotation, with its outcome."""
        return self._named(self.diagnosis.annotation_rows())

    def call_rows(self, **equals: str) -> pa.Table:
        """The calls with these values, best first, each with its outcome and the annotation that gives it that."""
        parts = (rows_equal_to(of_call_set(part, self.call_set), equals) for part in self.judged_parts())
        calls = pa.concat_tables(map(self._with_outcomes, parts))
        return self._named(calls.sort_by([self.best_first, *((name, "ascending") for name in _CALL_ORDER)]))

    def _with_outcomes(self, calls: pa.Table) -> pa.Table:
        found = self.diagnosis.rules.of_calls(calls)
        annotation = found.annotation.copy()
        is_correct = found.outcome == CALL_NUMBERS["correct"]
        annotation[is_correct] = self.truth.number(calls.filter(is_correct), "true_start", "true_end")
        true = self.truth.annotations.take(pa.array(annotation, mask=annotation == NONE))
        return pa.table(
            {name: calls[name].cast(pa.string()) for name in ("protein", "family")}
            | {name: calls[name] for name in ("start", "end", "score")}
            | {
                "is_kept": self.diagnosis.is_kept(calls["score"].to_numpy() * self.scoring.direction),
                "verdict": calls["verdict"].cast(pa.string()),
                "outcome": pa.array(CALL_NUMBERS).take(pa.array(found.outcome, mask=found.outcome == NONE)),
            }
            | {f"true_{name}": true[name] for name in ("family", "start", "end")}
        )

    def _named(self, rows: pa.Table) -> pa.Table:
        families = rows["family"].combine_chunks().dictionary_encode()
        names = pa.array([self.names.names.get(family) for family in families.dictionary.to_pylist()], pa.string())
        return rows.add_column(rows.column_names.index("family") + 1, "family_name", names.take(families.indices))

    def _parts(self, asset: str, columns: Sequence[str], labels: dict[str, str | None]) -> Iterator[pa.Table]:
        shards = self.snapshot.sound(self.snapshot.shards(asset, **labels))
        yield from self.snapshot.store.read_parts(shards, columns, True, **labels)
