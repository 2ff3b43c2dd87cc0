"""What the page of plots needs beyond the boards: the figures, each tool's setting in them, and its curves."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from operator import itemgetter

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import row_codes
from benchmark_assets.pages.experiment import Experiment, Row, grouped
from benchmark_assets.pages.page import Files
from benchmark_assets.store.records import Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.paper.figures import FIGURES, axis_words
from benchmark_assets.tracks.proteins.paper.lineup import CHOSEN, Entry, entries, lineup
from benchmark_assets.tracks.proteins.reference.axes import AXES
from benchmark_assets.tracks.proteins.scores.overall import fmax_rows, overall_results

# Recall and precision travel as 16-bit fractions of this, which is far finer than a pixel.
CURVE_STEPS = 65535

_COMPARISON = ("truth_set", "dedup_or_raw")
_CURVE = (*_COMPARISON, "tool", "setting", "stratum_axis", "stratum_bin")

Lineups = dict[tuple[str, str], list[Entry]]


def context(experiments: Sequence[Experiment], files: Files) -> Row:
    return {
        "plots": {
            "figures": {figure.name: figure.for_page() for figure in FIGURES},
            "axis_words": {name: axis_words(axis) for name, axis in AXES.items()},
            "chosen": CHOSEN,
            "curve_steps": CURVE_STEPS,
            "experiments": [_index(experiment, files) for experiment in experiments],
        }
    }


def _index(experiment: Experiment, files: Files) -> Row:
    every = entries(experiment.coverage)
    lineups = _lineups(experiment, every)
    places = {entry: place for place, entry in enumerate(every)}
    return {
        "name": experiment.name,
        "entries": list(map(vars, every)),
        "lineups": [[*key, [places[entry] for entry in shown]] for key, shown in lineups.items()],
        "curves": list(_add_curves(experiment.snapshot, lineups, files)),
    }


def _lineups(experiment: Experiment, every: Sequence[Entry]) -> Lineups:
    scores = grouped(fmax_rows(overall_results(experiment.snapshot)), itemgetter(*_COMPARISON))
    return {key: lineup(every, scores[key]) for key in grouped(experiment.coverage, itemgetter(*_COMPARISON))}


def _add_curves(snapshot: Snapshot, lineups: Lineups, files: Files) -> Iterator[tuple[str, str | None, str]]:
    """Each tool and relative, with the address of its curves."""
    shown = defaultdict(list)
    for key, members in lineups.items():
        for entry in members:
            shown[entry.tool].append((*key, entry.tool, entry.setting))
    settings = {key[2:] for own in shown.values() for key in own}
    by_search = defaultdict(list)
    for shard in snapshot.shards("curves"):
        if (shard.labels["tool"], shard.labels["setting"]) in settings:
            by_search[str(shard.labels["tool"]), shard.labels["relative"]].append(shard)
    for (tool, relative), shards in by_search.items():
        yield tool, relative, files.add_data_from(shards, shown[tool], partial(_curves, snapshot, shards, shown[tool]))


def _curves(snapshot: Snapshot, shards: Sequence[Shard], shown: Collection[tuple[str, ...]]) -> Row:
    """By truth set, call set and stratum: pairs of recall and precision."""
    curves: Row = {}
    for part in snapshot.store.read_parts(snapshot.sound(shards), (*_CURVE, "recall", "precision"), True):
        codes = row_codes(part, _CURVE)
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        pairs = np.column_stack([part["recall"].to_numpy(), part["precision"].to_numpy()])[order]
        points = (pairs * CURVE_STEPS).round().astype("<u2")
        labels = [column.take(order[starts]).cast(pa.string()).to_pylist() for column in part.select(_CURVE).columns]
        for start, end, truth_set, calls, tool, setting, axis, bin in zip(
            starts, [*starts[1:], None], *labels, strict=False
        ):
            if (truth_set, calls, tool, setting) in shown:
                curves[f"{truth_set}\n{calls} {axis}={bin}"] = b64encode(points[start:end].tobytes()).decode()
    return curves
