"""One query's true annotations and calls, drawn along its sequence, with the reason for each outcome."""

from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import UsageError, near_match
from benchmark_assets.explain.explanation import MAX_ROWS_SHOWN, Row, Section
from benchmark_assets.formats.names import accession
from benchmark_assets.text_table import shown
from benchmark_assets.tracks.proteins.calls.matching import iou
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.stored import StoredSearch
from benchmark_assets.tracks.proteins.reference.family_names import lookup
from benchmark_assets.tracks.proteins.scores.stratum import Stratum

TRACK_WIDTH = 50
# Besides all that are correct. A protein in a large family has a hundred thousand.
MAX_CALLS = 500
_PLACE = ["family", "start", "end"]
_MARKS = {"correct": "#", "wrong": "x", "unjudged": "?", "dropped": "~"}


def protein_sections(search: StoredSearch, stratum: Stratum, name: str) -> list[Section]:
    lengths = lookup(search.snapshot.table("proteins", ["protein", "length"], relative=None), "protein", "length")
    if (protein := name if name in lengths else accession(name)) not in lengths:
        raise UsageError(f"There is no query {name!r} in this study{near_match(name, lengths)}.")
    view, drawing = _Protein(search, stratum, protein), _Drawing(search, lengths[protein])
    annotations, calls = view.annotation_rows(), view.call_rows()
    key = ", ".join(f"{mark} {verdict}" for verdict, mark in _MARKS.items() if verdict != "dropped" or view.has_dedup)
    if search.call_set == "projected":
        title = f"Its {len(view.calls):,} projected call(s), under the hits that made them (- hit, {key})"
    else:
        title = (
            f"Its {len(view.calls):,} raw call(s), judged as {search.call_set}: the correct ones, then the best ({key})"
        )
    return [
        Section("annotations", f"True annotations of {protein}", annotations, drawing.of_annotations(annotations)),
        Section("calls", title, calls, drawing.of_calls(calls), notes=[search.kept_rule]),
    ]


class _Protein:
    def __init__(self, search: StoredSearch, stratum: Stratum, protein: str) -> None:
        self.search, self.stratum, self.protein = search, stratum, protein
        self.annotations = self._rows_of("annotations", truth_set=search.truth_set, relative=None)
        self.truth = self.annotations.to_pylist()
        dedup = self._rows_of("judged_calls", **search.labels, dedup_or_raw="dedup").select(_PLACE).to_pylist()
        self.kept_by_dedup, self.has_dedup = set(map(_key, dedup)), bool(dedup) and search.call_set != "projected"
        self.calls = (
            self._rows_of(search.cited_calls, **search.labels)
            .drop_columns([*search.labels, "protein"])
            .join(search.call_rows(protein=protein).drop_columns(["protein", "family_name", "score"]), _PLACE)
            .sort_by([search.best_first, ("start", "ascending"), ("end", "ascending"), ("family", "ascending")])
        )
        self.starts, self.ends = self.calls["start"].to_numpy(), self.calls["end"].to_numpy()
        self.families = self.calls["family"].combine_chunks().dictionary_encode().indices.to_numpy()
        self.correct = np.flatnonzero(pc.equal(self.calls["verdict"], "correct").fill_null(False)).tolist()
        self.finders = {_key(row, "true_"): row for row in map(self._call, self.correct)}

    def annotation_rows(self) -> list[Row]:
        truth, outcome = self.search.truth, self.search.diagnosis.annotation_outcome
        numbers = truth.number(self.annotations, "start", "end").tolist() if self.truth else []
        rows = [
            {name: row[name] for name in (*_PLACE, "file", "line")}
            | {
                "family_name": self.search.names.names.get(row["family"]),
                "outcome": ANNOTATION_OUTCOMES[outcome[number]].name,
                "is_found": _key(row) in self.finders,
                "is_reachable": bool(truth.is_reachable[number]),
                "is_in_stratum": bool(number in self.stratum.annotations),
            }
            for row, number in zip(self.truth, numbers, strict=True)
        ]
        return sorted(rows, key=lambda row: (row["start"], row["end"]))

    def call_rows(self) -> list[Row]:
        ranks = dict.fromkeys([*self.correct, *range(min(len(self.calls), MAX_CALLS))])
        rows = [self._described(rank) for rank in ranks]
        return self._by_hit(rows) if self.search.call_set == "projected" else rows

    def _described(self, rank: int) -> Row:
        call, curve = self._call(rank), self.stratum.curve
        in_its_place = self._kept_in_place_of(rank) if self.has_dedup else None
        passes = curve.best is not None and call["score"] * self.search.scoring.direction >= curve.cutoffs[curve.best]
        return call | {
            "family_name": self.search.names.names.get(call["family"]),
            "verdict": call["verdict"] or "dropped",
            "why": self._why(call),
            "passes_fmax_cutoff": bool(passes),
            "dedup_kept_instead": in_its_place and {name: in_its_place[name] for name in (*_PLACE, "score")},
        }

    def _by_hit(self, calls: list[Row]) -> list[Row]:
        """With the hit's place on the query, and the calls of one hit together."""
        hits = self.search.snapshot.matching("hits", None, "query", [self.protein], **self.search.hit_labels)
        cited = hits.filter(pc.is_in(hits["line"], pa.array([call["line"] for call in calls], pa.int64())))
        places = {_hit(row): {"qstart": row["qstart"], "qend": row["qend"]} for row in cited.to_pylist()}
        order = {hit: at for at, hit in enumerate(dict.fromkeys(map(_hit, calls)))}
        return sorted(
            (call | places[_hit(call)] for call in calls), key=lambda call: (order[_hit(call)], call["start"])
        )

    def _rows_of(self, asset: str, **labels: str | None) -> pa.Table:
        return self.search.snapshot.matching(asset, None, "protein", [self.protein], **labels)

    def _call(self, rank: int) -> Row:
        return dict(self.calls.slice(rank, 1).to_pylist()[0])

    def _kept_in_place_of(self, rank: int) -> Row | None:
        """A dropped call gave way to the better one that overlaps it most, which may have been dropped in its turn."""
        kept = rank
        while _key(call := self._call(kept)) not in self.kept_by_dedup:
            overlaps = iou(self.starts[:kept], self.ends[:kept], call["start"], call["end"])
            kept = int(np.argmax(overlaps * (self.families[:kept] == self.families[rank])))
        return None if kept == rank else call

    def _why(self, call: Row) -> str:
        """Puts the call's outcome into words. It decides nothing."""
        if call["verdict"] is None:
            return "a better call of its family overlaps it"
        if call["outcome"] is None:
            return "the protein has no annotation, so its calls count nowhere"
        label, length = self.search.names.label, call["end"] - call["start"] + 1
        if call["true_family"] is None:
            under = [row for row in self.truth if row["start"] <= call["end"] and row["end"] >= call["start"]]
            residues = {
                at for row in under for at in range(max(row["start"], call["start"]), min(row["end"], call["end"]) + 1)
            }
            families = ", ".join(dict.fromkeys(label(row["family"]) for row in under))
            return f"{len(residues)} of its {length} residues are annotated" + (f", as {families}" if under else "")
        start, end = call["true_start"], call["true_end"]
        fit = f"{start}-{end} at IoU {iou(call['start'], call['end'], start, end):.3f}"
        match call["outcome"]:
            case "correct":
                return f"covers residue {start}" if start == end else f"matches {fit}"
            case "duplicate":
                finder = self.finders[_key(call, "true_")]
                return f"{start}-{end} is taken by the call on {finder['start']}-{finder['end']}"
            case "related_family":
                return f"lies on {label(call['true_family'])} {fit}, which is of the same clan"
        needed = self.search.diagnosis.rules.min_iou
        return f"overlaps the true {fit}, and a match needs {needed:g}; it has {length} residues for {end - start + 1}"


class _Drawing:
    def __init__(self, search: StoredSearch, length: int) -> None:
        self._label, self._length = search.names.label, length
        self._ruler = f"{'':2}1{length:>{TRACK_WIDTH - 1}}"

    def of_annotations(self, rows: list[Row]) -> str:
        lines = [
            f"{self._track(row['start'], row['end'], '=')} {self._place(row)}  {row['outcome']}"
            f"{'' if row['is_in_stratum'] else ', in another stratum'}  ({_cited(row)})"
            for row in rows[:MAX_ROWS_SHOWN]
        ]
        return "\n".join([self._ruler, *lines])

    def of_calls(self, rows: list[Row]) -> str:
        lines = [self._ruler]
        for _, made in groupby(rows[:MAX_ROWS_SHOWN], _hit):
            calls = list(made)
            is_under_hit = bool("qstart" in calls[0] and calls[0]["target"])
            if is_under_hit:
                hit = calls[0]
                lines.append(f"{self._track(hit['qstart'], hit['qend'], '-')} hit{_target(hit)}  ({_cited(hit)})")
            lines += [line for call in calls for line in self._call_lines(call, is_under_hit)]
        return "\n".join(lines)

    def _call_lines(self, row: Row, is_under_hit: bool) -> list[str]:
        hits = "its hit" if row["n_hits"] == 1 else f"best of {row['n_hits']:,} hits"
        if is_under_hit:
            details = [
                f"carried from {row['annotation_start']}-{row['annotation_end']} of the target"
                f"{'' if row['n_hits'] == 1 else f', by the {hits}'}; {shown(row['why'])}"
            ]
        else:
            details = [shown(row["why"]), f"{hits}{_target(row)}: {_cited(row)}"]
        if kept := row["dedup_kept_instead"]:
            details.append(f"dedup keeps {self._place(kept)}, score {shown(kept['score'])}, in its place")
        below = "" if row["passes_fmax_cutoff"] else ", short of Fmax's cutoff"
        track = self._track(row["start"], row["end"], _MARKS[row["verdict"]])
        head = f"{track} {self._place(row)}  {row['outcome'] or row['verdict']}, score {shown(row['score'])}{below}"
        return [head, *(f"      {detail}" for detail in details)]

    def _place(self, row: Row) -> str:
        return f"{shown(self._label(row['family']))} {row['start']}-{row['end']}"

    def _track(self, start: int, end: int, mark: str) -> str:
        first, last = ((position - 1) * TRACK_WIDTH // self._length for position in (start, end))
        return f"  {'.' * first + mark * (last - first + 1):.<{TRACK_WIDTH}}"


def _key(row: Row, prefix: str = "") -> tuple[str, int, int]:
    return row[f"{prefix}family"], row[f"{prefix}start"], row[f"{prefix}end"]


def _hit(row: Row) -> tuple[str, int]:
    return row["file"], row["line"]


def _cited(row: Row) -> str:
    return f"{shown(row['file'])}, line {row['line']}"


def _target(row: Row) -> str:
    return f" on {shown(row['target'])} {row['tstart']}-{row['tend']}" if row["target"] else ""
