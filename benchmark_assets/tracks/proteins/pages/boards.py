"""The scores of one truth set and relative, packed as columns for a page to load when it needs them.

A board is a grid of views (a call set and a stratum) by searches (a tool and a setting). Numbers travel as the base64
of their bytes, which is exact, holds an infinite cutoff, and is quick to write and to read.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from benchmark_assets.pages.experiment import Experiment, Row, cited, grouped
from benchmark_assets.store.records import InputFile, Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts
from benchmark_assets.tracks.proteins.reference.axes import stratum_order

BOARD = ("truth_set", "relative")
SEARCH = ("tool", "setting")
VIEW = ("dedup_or_raw", "stratum_axis", "stratum_bin")
NUMBERS = ("value", "ci_low", "ci_high")
RANKING = (
    "n_settings",
    "rank",
    "gap_to_leader",
    "gap_ci_low",
    "gap_ci_high",
    "is_distinguishable",
    "cross_fitted_fmax",
    "note",
)


@dataclass(frozen=True)
class Board:
    truth_set: str
    relative: str | None
    scores: Row


def boards(experiment: Experiment) -> Iterator[Board]:
    """One for each truth set and relative that the study could have scored. Direct tools have their own."""
    snapshot = experiment.snapshot
    results, sources = _Results(snapshot), _Sources(snapshot)
    rankings = grouped(experiment.rankings, itemgetter(*BOARD))
    for board, coverage in grouped(experiment.coverage, itemgetter(*BOARD)).items():
        labels = dict(zip(BOARD, board, strict=True))
        searches = {search: index for index, search in enumerate(sorted(set(map(itemgetter(*SEARCH), coverage))))}
        ranked = grouped(rankings[board], itemgetter(*VIEW))
        views = {view: index for index, view in enumerate(sorted(ranked, key=lambda view: stratum_order(*view[1:])))}
        scores = {
            "views": list(views),
            "notes": [note for (note,) in results.notes.keys],
            "columns": results.columns(board, views, searches),
            "rankings": [[_ranking(row, searches) for row in ranked[view]] for view in views],
            **_searches(coverage, searches, sources, labels),
        }
        yield Board(labels["truth_set"], labels["relative"], scores)


def _ranking(row: Row, searches: dict[Any, int]) -> Row:
    return {"search": searches[row["tool"], row["best_setting"]], **{name: row[name] for name in RANKING}}


def _searches(coverage: list[Row], searches: dict[Any, int], sources: "_Sources", labels: Row) -> Row:
    """Each search's own files and reasons for having no scores, and the files that all of them rest on."""
    shared = sources.of_board(**labels)
    described: list[Row] = [{"tool": tool, "setting": setting, "reasons": {}} for tool, setting in searches]
    for row in coverage:
        search = described[searches[row["tool"], row["setting"]]]
        search |= {"version": row["version"], "outlier": row.get("outlier")}
        search["reasons"][row["dedup_or_raw"]] = row["reason"]
    for search in described:
        own, search["cutoff"] = sources.of_searches.get(
            (search["tool"], search["setting"], labels["relative"]), ((), None)
        )
        search["inputs"] = cited([file for file in own if file.name not in shared])
    return {"searches": described, "inputs": cited(list(shared.values()))}


class _Sources:
    """The inputs behind the scores. Following each search's whole lineage would take most of the site's time."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        search = itemgetter(*SEARCH, "relative")
        # Each search's own files, and the cutoff that the study gives for it.
        self.of_searches = {
            search(shard.labels): (self._own(shard), EntryFacts.of(shard).cutoff) for shard in snapshot.shards("hits")
        }

    def of_board(self, truth_set: str, relative: str | None) -> dict[str, InputFile]:
        shards = self._snapshot.shards("strata", truth_set=truth_set, relative=relative)
        return {file.name: file for file in self._snapshot.inputs(shards)}

    def _own(self, hits: Shard) -> list[InputFile]:
        sources = tuple(name for name in hits.parents if name.startswith(("search_files/", "baseline_runs/")))
        return self._snapshot.inputs([replace(hits, parents=sources)])


class _Results:
    """The results table, with its texts turned into numbers once."""

    def __init__(self, snapshot: Snapshot) -> None:
        table = _read(snapshot, snapshot.shards("results"), (*BOARD, *SEARCH, *VIEW, "metric", "note", *NUMBERS))
        self.boards, self.searches, self.views = (_Labels(table, names) for names in (BOARD, SEARCH, VIEW))
        self.metrics, self.notes = _Labels(table, ["metric"]), _Labels(table, ["note"])
        self.numbers = {name: table[name].to_numpy() for name in NUMBERS}

    def columns(self, board: tuple[str, str | None], views: dict[Any, int], searches: dict[Any, int]) -> Row:
        """By metric and field, a value for each view and search. NaN is null, and so is a field that is left out."""
        rows = self.boards.rows_of(board)
        places = (
            self.metrics.codes[rows],
            self.views.positions(rows, views),
            self.searches.positions(rows, searches),
        )
        columns: Row = {metric: {} for (metric,) in self.metrics.keys}
        for field, values in (self.numbers | {"note": self.notes.codes}).items():
            grid = np.full((len(columns), len(views), len(searches)), np.nan, "<f4" if field == "note" else "<f8")
            grid[places] = values[rows]
            if field == "note" and (None,) in self.notes.keys:
                grid[grid == self.notes.keys.index((None,))] = np.nan
            for fields, cells in zip(columns.values(), grid, strict=True):
                if not np.isnan(cells).all():
                    fields[field] = _packed(cells)
        return columns


class _Labels:
    """The distinct combinations of some text columns, and which of them each row has."""

    def __init__(self, table: pa.Table, names: Sequence[str]) -> None:
        columns = [table[name].combine_chunks() for name in names]
        texts = [[*column.dictionary.to_pylist(), None] for column in columns]
        shape = [len(known) for known in texts]
        indices = [column.indices.fill_null(len(column.dictionary)).to_numpy() for column in columns]
        combined = pa.array(np.ravel_multi_index(indices, shape)).dictionary_encode()
        distinct = np.unravel_index(combined.dictionary.to_numpy(), shape)
        self.codes: np.ndarray = combined.indices.to_numpy()
        self.keys = list(zip(*([known[i] for i in at] for known, at in zip(texts, distinct, strict=True)), strict=True))

    def rows_of(self, key: tuple[str | None, ...]) -> np.ndarray:
        return np.flatnonzero(self.codes == (self.keys.index(key) if key in self.keys else -1))

    def positions(self, rows: np.ndarray, known: dict[Any, int]) -> np.ndarray:
        # Past the end, so that a key that should be known fails and lands in no other cell.
        return np.asarray(np.array([known.get(key, len(known)) for key in self.keys], int)[self.codes[rows]])


def _read(snapshot: Snapshot, shards: Sequence[Shard], columns: Sequence[str]) -> pa.Table:
    (table,) = snapshot.store.read_parts(snapshot.sound(shards), columns, True)
    return table.unify_dictionaries()


def _packed(numbers: np.ndarray) -> str:
    return b64encode(numbers.tobytes()).decode()
