"""One query's true annotations and calls, drawn along its sequence, with the reason for each verdict."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.explain.explanation import MAX_ROWS_SHOWN, Row, Section
from benchmark_assets.formats.names import accession
from benchmark_assets.store.records import Labels
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import shown
from benchmark_assets.tracks.proteins.calls.matching import iou
from benchmark_assets.tracks.proteins.scores.stratum import CALL_COLUMNS, Stratum

TRACK_WIDTH = 50
# Besides all that are correct. A protein in a large family has a hundred thousand.
MAX_CALLS = 500
_PLACE = ["family", "start", "end"]
_MARKS = {"correct": "#", "wrong": "x", "unjudged": "?", "dropped": "~"}


def protein_sections(snapshot: Snapshot, search: Labels, call_set: str, stratum: Stratum, name: str) -> list[Section]:
    lengths = dict(
        zip(*snapshot.table("proteins", ["protein", "length"], relative=None).to_pydict().values(), strict=True)
    )
    if (protein := accession(name)) not in lengths:
        raise UsageError(f"There is no query {name!r} in this study{near_match(name, lengths)}.")
    view = _Protein(snapshot, search, call_set, stratum, protein)
    annotations, calls = view.annotation_rows(), view.call_rows()
    ruler = f"{'':2}1{lengths[protein]:>{TRACK_WIDTH - 1}}"
    truth_lines = [
        f"{_track(row, '=', lengths[protein])} {_place(row)}  {'found' if row['is_found'] else 'missed'}"
        f"{'' if row['is_reachable'] else ', not reachable'}{'' if row['is_in_stratum'] else ', in another stratum'}"
        f"  ({shown(row['file'])}, line {row['line']})"
        for row in annotations[:MAX_ROWS_SHOWN]
    ]
    call_lines = [line for row in calls[:MAX_ROWS_SHOWN] for line in _call_lines(row, lengths[protein])]
    key = ", ".join(f"{mark} {verdict}" for verdict, mark in _MARKS.items())
    title = f"Its {len(view.raw):,} raw call(s), judged as {call_set}: the correct ones, then the best ({key})"
    return [
        Section("annotations", f"True annotations of {protein}", annotations, "\n".join([ruler, *truth_lines])),
        Section("calls", title, calls, "\n".join([ruler, *call_lines])),
    ]


class _Protein:
    def __init__(self, snapshot: Snapshot, search: Labels, call_set: str, stratum: Stratum, protein: str) -> None:
        def rows_of(asset: str, columns: Sequence[str] | None = None, **labels: str | None) -> pa.Table:
            return snapshot.matching(asset, columns, "protein", [protein], **labels)

        self.stratum, self.direction = stratum, stratum.search.direction
        self.annotations = rows_of("annotations", truth_set=search["truth_set"], relative=None)
        self.truth = self.annotations.to_pylist()
        judged = rows_of("judged_calls", CALL_COLUMNS, **search)
        self.kept = {_key(row) for row in judged.filter(pc.field("dedup_or_raw") == "dedup").to_pylist()}
        self.has_dedup = bool(self.kept)
        verdicts = judged.filter(pc.field("dedup_or_raw") == call_set).select([*_PLACE, *CALL_COLUMNS[-3:]])
        best_first = ("score", "descending" if self.direction > 0 else "ascending")
        self.raw = (
            rows_of("raw_calls", **search)
            .drop_columns([*search, "protein"])
            .join(verdicts, _PLACE)
            .sort_by([best_first, ("start", "ascending"), ("end", "ascending"), ("family", "ascending")])
        )
        self.starts, self.ends = self.raw["start"].to_numpy(), self.raw["end"].to_numpy()
        self.families = self.raw["family"].combine_chunks().dictionary_encode().indices.to_numpy()
        self.correct = np.flatnonzero(pc.equal(self.raw["verdict"], "correct").fill_null(False)).tolist()
        self.finders = {
            (row["family"], row["true_start"], row["true_end"]): row for row in map(self._call, self.correct)
        }

    def annotation_rows(self) -> list[Row]:
        truth = self.stratum.search.truth
        numbers = truth.number(self.annotations, "start", "end").tolist() if self.truth else []
        rows = [
            {name: row[name] for name in (*_PLACE, "file", "line")}
            | {
                "is_found": _key(row) in self.finders,
                "is_reachable": bool(truth.is_reachable[number]),
                "is_in_stratum": bool(number in self.stratum.annotations),
            }
            for row, number in zip(self.truth, numbers, strict=True)
        ]
        return sorted(rows, key=lambda row: (row["start"], row["end"]))

    def call_rows(self) -> list[Row]:
        curve = self.stratum.curve
        rows = []
        for rank in dict.fromkeys([*self.correct, *range(min(len(self.raw), MAX_CALLS))]):
            call = self._call(rank)
            in_its_place = self._kept_in_place_of(rank) if self.has_dedup else None
            passes = curve.best is not None and call["score"] * self.direction >= curve.cutoffs[curve.best]
            rows.append(
                call
                | {
                    "verdict": call["verdict"] or "dropped",
                    "why": self._why(call),
                    "passes_fmax_cutoff": bool(passes),
                    "dedup_kept_instead": in_its_place and {name: in_its_place[name] for name in (*_PLACE, "score")},
                }
            )
        return rows

    def _call(self, rank: int) -> Row:
        return dict(self.raw.slice(rank, 1).to_pylist()[0])

    def _kept_in_place_of(self, rank: int) -> Row | None:
        """The best call that overlaps this one may itself have been dropped, for a better one still."""
        kept = rank
        while _key(call := self._call(kept)) not in self.kept:
            overlaps = iou(self.starts[:kept], self.ends[:kept], call["start"], call["end"]) >= 0.5
            kept = int(np.flatnonzero(overlaps & (self.families[:kept] == self.families[rank]))[0])
        return None if kept == rank else call

    def _why(self, call: Row) -> str:
        def overlap(start: int, end: int) -> float:
            return float(iou(call["start"], call["end"], start, end))

        if call["verdict"] is None:
            return "a better call of its family overlaps it at IoU >= 0.5"
        if call["verdict"] == "correct":
            start, end = call["true_start"], call["true_end"]
            return (
                f"covers residue {start}" if start == end else f"matches {start}-{end} at IoU {overlap(start, end):.3f}"
            )
        same_family = [row for row in self.truth if row["family"] == call["family"]]
        annotated = np.zeros(call["end"] + 1, bool)
        for row in self.truth:
            annotated[row["start"] : row["end"] + 1] = True
        coverage = f"{annotated[call['start'] :].sum()} of its {call['end'] - call['start'] + 1} residues are annotated"
        if not same_family:
            return f"the protein has no {call['family']}; {coverage}"
        for row in sorted(same_family, key=lambda row: -overlap(row["start"], row["end"])):
            if overlap(row["start"], row["end"]) >= 0.5 or call["start"] <= row["start"] == row["end"] <= call["end"]:
                finder = self.finders[_key(row)]
                return (
                    f"{row['start']}-{row['end']} is taken by the call on {finder['start']}-{finder['end']}; {coverage}"
                )
        best = max(overlap(row["start"], row["end"]) for row in same_family)
        return f"its best IoU with a true {call['family']} is {best:.3f}, under 0.5; {coverage}"


def _key(row: Row) -> tuple[str, int, int]:
    return row["family"], row["start"], row["end"]


def _place(row: Row) -> str:
    return f"{shown(row['family'])} {row['start']}-{row['end']}"


def _track(row: Row, mark: str, length: int) -> str:
    first, last = ((row[end] - 1) * TRACK_WIDTH // length for end in ("start", "end"))
    return f"  {'.' * first + mark * (last - first + 1):.<{TRACK_WIDTH}}"


def _call_lines(row: Row, length: int) -> list[str]:
    target = f" on {shown(row['target'])} {row['tstart']}-{row['tend']}" if row["target"] else ""
    hits = "its hit" if row["n_hits"] == 1 else f"best of {row['n_hits']:,} hits"
    details = [
        shown(row["why"]),
        f"{hits}{target}: {shown(row['file'])}, line {row['line']}",
    ]
    if kept := row["dedup_kept_instead"]:
        details.append(f"dedup keeps {_place(kept)}, score {shown(kept['score'])}, in its place")
    below = "" if row["passes_fmax_cutoff"] else ", short of Fmax's cutoff"
    head = f"{_track(row, _MARKS[row['verdict']], length)} {_place(row)}  {row['verdict']}, score {shown(row['score'])}"
    return [head + below, *(f"      {detail}" for detail in details)]
