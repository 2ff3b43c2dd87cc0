"""The curves and scores of some searches, in every stratum."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from benchmark_assets.statistics import resampling
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.scores.judged import JudgedSearch
from benchmark_assets.tracks.proteins.scores.metrics import METRICS, Value
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.truth import Members

HALVES = ("fmax_first_half", "fmax_second_half")
_LABELS = ("setting", "truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin")
_POINT = ("cutoff", "n_kept", "precision", "recall", "f")


@dataclass(frozen=True)
class Scored:
    setting: str
    truth_set: str
    call_set: str
    search: JudgedSearch


class Score(NamedTuple):
    metric: str
    value: float | None
    ci_low: float | None = None
    ci_high: float | None = None
    note: str | None = None


class StratumScores(NamedTuple):
    labels: tuple[str, ...]
    points: tuple[np.ndarray, ...]
    scores: list[Score]


class Resampler:
    """The bootstrap of one stratum, which all searches share."""

    def __init__(self, bootstrap: Bootstrap, members: Members) -> None:
        self.why_not = resampling.too_few_groups(members.n_groups)
        if not self.why_not:
            # Group by group in memory, as the curves read them.
            self._weights = np.asfortranarray(resampling.resample_weights(bootstrap, members.n_groups))
            self._effective_groups = resampling.effective_groups(members.group)
            self.is_second_half = members.is_second_half(bootstrap)

    def score(self, metric: str, measured: Value) -> Score:
        if not measured.weighted or measured.value is None:
            return Score(metric, measured.value, note=measured.note)
        if self.why_not:
            return Score(metric, measured.value, note=self.why_not)
        replicates = measured.weighted(self._weights)
        low, high = resampling.interval(measured.value, replicates, self._effective_groups, measured.is_maximum)
        return Score(metric, measured.value, low, high)


def curves_and_scores(searches: Sequence[Scored], bootstrap: Bootstrap, threads: Executor) -> tuple[pa.Table, pa.Table]:
    by_stratum = defaultdict(list)
    for scored in searches:
        for axis, bin in scored.search.truth.members:
            by_stratum[scored.truth_set, axis, bin].append(scored)
    found = threads.map(partial(_score_stratum, bootstrap), by_stratum, by_stratum.values())
    strata = sorted(chain.from_iterable(found), key=lambda stratum: stratum.labels)
    points = (np.concatenate([[], *(stratum.points[at] for stratum in strata)]) for at in range(len(_POINT)))
    scores = [score for stratum in strata for score in stratum.scores]
    return (
        pa.table(
            _labels(strata, [len(stratum.points[0]) for stratum in strata]) | dict(zip(_POINT, points, strict=True))
        ),
        pa.table(
            _labels(strata, [len(stratum.scores) for stratum in strata])
            | {name: [score[at] for score in scores] for at, name in enumerate(Score._fields)}
        ),
    )


def _score_stratum(
    bootstrap: Bootstrap, place: tuple[str, str, str], searches: Sequence[Scored]
) -> list[StratumScores]:
    truth_set, axis, bin = place
    resampler = Resampler(bootstrap, searches[0].search.truth.members[axis, bin])
    found = []
    for scored in searches:
        stratum = Stratum(scored.search, axis, bin)
        curve = stratum.curve
        points = curve.cutoffs * scored.search.direction + 0.0, curve.n_kept, curve.precision, curve.recall, curve.f
        labels = scored.setting, truth_set, scored.call_set, axis, bin
        found.append(StratumScores(labels, points, sorted(_scores(stratum, resampler))))
    return found


def _scores(stratum: Stratum, resampler: Resampler) -> Iterator[Score]:
    for metric in METRICS.values():
        if metric.applies(stratum.search.scoring):
            yield resampler.score(metric.name, metric.measure(stratum))
    if not resampler.why_not:
        yield from map(Score, HALVES, stratum.curve.fmax_of_halves(resampler.is_second_half), strict=True)


def _labels(strata: Sequence[StratumScores], n_rows: Sequence[int]) -> dict[str, pa.Array]:
    rows = np.repeat(np.arange(len(strata)), n_rows)
    columns = (pa.array([stratum.labels[at] for stratum in strata], pa.string()) for at in range(len(_LABELS)))
    return {name: column.dictionary_encode().take(rows) for name, column in zip(_LABELS, columns, strict=True)}
