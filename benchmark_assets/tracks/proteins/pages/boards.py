"""The scores of one truth set and relative, packed as columns for a page to load when it needs them.

A board is a grid of views (a call set and a stratum) by searches (a tool and a setting). Numbers travel as the base64
of their bytes, which is exact, holds an infinite cutoff, and is quick to write and to read.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from benchmark_assets.pages.experiment import Experiment, Row, cited, grouped
from benchmark_assets.pages.page import Files
from benchmark_assets.store.records import InputFile, Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.calls.facts import EntryFacts
from benchmark_assets.tracks.proteins.reference.axes import stratum_order
from benchmark_assets.tracks.proteins.scores.judged import Scoring
from benchmark_assets.tracks.proteins.scores.metrics import METRICS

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
# A saved board has these columns even where nothing was scored.
_ALWAYS_MEASURED = [name for name, metric in METRICS.items() if metric.applies(Scoring())]


def add_boards(experiment: Experiment, files: Files) -> Iterator[Row]:
    """One for each truth set and relative that the study could have scored. Direct tools have their own."""
    snapshot, sources = experiment.snapshot, _Sources(experiment.snapshot)
    rankings = grouped(experiment.rankings, itemgetter(*BOARD))
    # A shard has all truth sets, so it is read once.
    scores_of = lru_cache(1)(lambda relative: _Scores(snapshot, relative))

    def with_scores(board: Row, truth_set: str, relative: str | None) -> Row:
        if not board["views"]:
            return board | {"notes": [], "columns": {name: {} for name in _ALWAYS_MEASURED}}
        return board | scores_of(relative).of_board(truth_set, board["views"], board["searches"])

    by_board = grouped(experiment.coverage, itemgetter(*BOARD))
    for (truth_set, relative), coverage in sorted(by_board.items(), key=lambda board: board[0][1] or ""):
        labels = {"truth_set": truth_set, "relative": relative}
        searches = _numbered(sorted(set(map(itemgetter(*SEARCH), coverage))))
        ranked = grouped(rankings[truth_set, relative], itemgetter(*VIEW))
        views = sorted(ranked, key=lambda view: stratum_order(*view[1:]))
        board = {
            "views": views,
            "rankings": [[_ranking(row, searches) for row in ranked[view]] for view in views],
            **_searches(coverage, searches, sources, labels),
        }
        shards = snapshot.shards("scores", relative=relative)
        yield labels | {"scores": files.add_data_from(shards, [labels, board], partial(with_scores, board, **labels))}


def _numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: index for index, key in enumerate(keys)}


def _ranking(row: Row, searches: dict[Any, int]) -> Row:
    return {"search": searches[row["tool"], row["best_setting"]], **{name: row[name] for name in RANKING}}


def _searches(coverage: list[Row], searches: dict[Any, int], sources: _Sources, labels: Row) -> Row:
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


class _Scores:
    """One relative's scores, with their texts turned into numbers once."""

    def __init__(self, snapshot: Snapshot, relative: str | None) -> None:
        names = ("truth_set", *SEARCH, *VIEW, "metric", "note", *NUMBERS)
        parts = snapshot.store.read_parts(snapshot.sound(snapshot.shards("scores", relative=relative)), names, True)
        table = pa.concat_tables(parts).unify_dictionaries()
        self.searches, self.views = _Labels(table, SEARCH), _Labels(table, VIEW)
        self.truth_sets, self.metrics, self.notes = (_Labels(table, [name]) for name in ("truth_set", "metric", "note"))
        self.numbers = {name: table[name].to_numpy() for name in NUMBERS}

    def of_board(self, truth_set: str, views: Sequence[Any], searches: Sequence[Row]) -> Row:
        """By metric and field, a value for each view and search. NaN is null, and so is a field that is left out."""
        rows = self.truth_sets.rows_of((truth_set,))
        places = (
            self.metrics.codes[rows],
            self.views.positions(rows, _numbered(views)),
            self.searches.positions(rows, _numbered(map(itemgetter(*SEARCH), searches))),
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
        shown = {name: columns.get(name, {}) for name in METRICS if name in columns or name in _ALWAYS_MEASURED}
        return {"notes": [note for (note,) in self.notes.keys], "columns": shown}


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
        places = np.array([known.get(key, len(known)) for key in self.keys], int)
        return np.asarray(places.take(self.codes[rows]))


def _packed(numbers: np.ndarray) -> str:
    return b64encode(numbers.tobytes()).decode()
