"""The data of the Errors and Versus pages."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from benchmark_assets.figures.charts import COLOURS
from benchmark_assets.pages.experiment import Experiment, Row, grouped
from benchmark_assets.pages.page import Files
from benchmark_assets.tracks.proteins.diagnosis.outcomes import OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.pairings import PAIRED_CALLS, Pairing, pairings
from benchmark_assets.tracks.proteins.diagnosis.paper import figures, in_order
from benchmark_assets.tracks.proteins.diagnosis.published import PublishedOutcomes, tool_outcomes
from benchmark_assets.tracks.proteins.scores.overall import fmax_rows, overall_results

_Pair = tuple[Pairing, list[list[float]]]  # With the Fmax of each of its searches.
_COMPARISON = itemgetter("truth_set", "dedup_or_raw")
_OUTCOMES = {
    side: [vars(outcome) | {"colour": colour} for outcome, colour in zip(outcomes, COLOURS, strict=False)]
    for side, outcomes in OUTCOMES.items()
}
# Both pages need them, at the same time.
_READING = Lock()
_READ: WeakKeyDictionary[Experiment, dict[str, PublishedOutcomes]] = WeakKeyDictionary()


def has_outcomes(experiment: Experiment) -> bool:
    return bool(experiment.snapshot.shards("outcomes"))


def has_pairs(experiment: Experiment) -> bool:
    return any(shard.rows for shard in experiment.snapshot.shards("fmax_resamples"))


def errors_context(experiments: Sequence[Experiment], files: Files) -> Row:
    """The address of the data of each experiment, truth set and call set."""
    views = [
        {"experiment": experiment.name, "truth_set": truth_set, "calls": calls}
        | {"data": _add(files, _errors, experiment, truth_set, calls, rows)}
        for experiment in experiments
        for (truth_set, calls), rows in tool_outcomes(experiment).items()
    ]
    return {"outcomes": _OUTCOMES, "views": views}


def versus_context(experiments: Sequence[Experiment], files: Files) -> Row:
    views = [
        {
            "experiment": experiment.name,
            "truth_set": truth_set,
            "data": _add(files, _versus, experiment, truth_set, pairs),
        }
        for experiment in experiments
        if has_pairs(experiment)
        for (truth_set, calls), scores in grouped(fmax_rows(overall_results(experiment.snapshot)), _COMPARISON).items()
        if calls == PAIRED_CALLS and (pairs := _pairs(experiment, scores))
    ]
    return {"outcomes": _OUTCOMES, "views": views}


def _add(files: Files, make: Callable[..., Row], experiment: Experiment, truth_set: str, *choices: Any) -> str:
    """For data that is made from one truth set's published outcomes."""
    snapshot = experiment.snapshot
    shards = [shard for table in PublishedOutcomes.TABLES for shard in snapshot.shards(table, truth_set=truth_set)]
    return files.add_data_from(
        shards, [experiment.study, truth_set, choices], partial(make, experiment, truth_set, *choices)
    )


def _pairs(experiment: Experiment, scores: Sequence[Row]) -> list[_Pair]:
    fmax = {(row["tool"], row["setting"], row["relative"]): row["value"] for row in scores}
    return [
        (pairing, [[fmax[search] for search in side] for side in pairing.searches])
        for pairing in pairings(scores, experiment.study.relatives)
    ]


def _versus(experiment: Experiment, truth_set: str, pairs: Sequence[_Pair]) -> Row:
    return {"pairs": [_published(experiment, truth_set).comparison(*pair) for pair in pairs]}


def _errors(experiment: Experiment, truth_set: str, calls: str, tools: Sequence[Row]) -> Row:
    rows = in_order(tools, list(experiment.study.relatives))
    missed = _published(experiment, truth_set).missed_families
    return {
        "tools": [row | {"families": missed((row["tool"], row["setting"], row["relative"]), calls)} for row in rows],
        "figures": [figure.for_page() for figure in figures(experiment, truth_set, calls, rows)],
    }


def _published(experiment: Experiment, truth_set: str) -> PublishedOutcomes:
    with _READING:
        read = _READ.setdefault(experiment, {})
        if truth_set not in read:
            read[truth_set] = PublishedOutcomes(experiment.snapshot, truth_set)
        return read[truth_set]
