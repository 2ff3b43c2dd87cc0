"""What the page of plots needs beyond the boards: the figures, each tool's setting in them, and its curves."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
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
    scores = grouped(experiment.overall_fmax, itemgetter(*_COMPARISON))
    return {key: lineup(every, scores[key]) for key in grouped(experiment.coverage, itemgetter(*_COMPARISON))}


def _add_curves(snapshot: Snapshot, lineups: Lineups, files: Files) -> Iterator[tuple[str, str | None, str]]:
    """Each truth set and relative, with the address of its curves."""
    shown = {(*key, entry.tool, entry.setting) for key, members in lineups.items() for entry in members}
    for relative in (None, *snapshot.study.relatives):
        shards = snapshot.shards("curves", relative=relative)
        # A shard has all truth sets, so it is read once.
        read = cache(partial(_curves, snapshot, shards, shown))
        for truth_set in snapshot.study.truth_sets if shards else ():
            own = sorted(key for key in shown if key[0] == truth_set)
            yield truth_set, relative, files.add_data_from(shards, own, partial(_of_truth_set, read, truth_set))


def _of_truth_set(read: Callable[[], dict[str, Row]], truth_set: str) -> Row:
    return read().get(truth_set, {})


def _curves(snapshot: Snapshot, shards: Sequence[Shard], shown: Collection[tuple[str, ...]]) -> dict[str, Row]:
    """Of one relative: by truth set, and then by call set, stratum and tool, pairs of recall and precision."""
    settings = {(tool, setting) for *_, tool, setting in shown}
    shards = [shard for shard in shards if itemgetter("tool", "setting")(shard.labels) in settings]
    curves: dict[str, Row] = defaultdict(dict)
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
                curves[truth_set][f"{calls} {axis}={bin}\n{tool}"] = b64encode(points[start:end].tobytes()).decode()
    return curves
