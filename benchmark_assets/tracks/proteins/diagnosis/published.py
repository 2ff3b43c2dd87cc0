"""What the stored outcomes of a truth set say about every tool, for the site and the export. No call is read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.explain.explanation import Row
from benchmark_assets.explain.versus import Comparison
from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.statistics.paired import Estimate, differences
from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.diagnosis.losses import ByFamily, OnlyFound
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, OUTCOMES
from benchmark_assets.tracks.proteins.diagnosis.pairings import PAIRED_CALLS, Pairing, Search, subject
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.reference.family_names import FamilyNames
from benchmark_assets.tracks.proteins.scores.truth import Truth, each_text

N_FAMILIES = 10
_RANKED = itemgetter("truth_set", "dedup_or_raw", "relative", "tool")
_SEARCH = ["tool", "setting", "relative"]


def tool_outcomes(experiment: Experiment) -> dict[tuple[str, str], list[Row]]:
    """By truth set and call set, a row for each relative and tool, the best tool first.

    `annotation`, `call` and `fmax_without` are lists, with an entry for each outcome.
    """
    found: dict[tuple[str, ...], dict[tuple[str, str], Row]] = defaultdict(dict)
    for row in experiment.snapshot.rows("outcomes"):
        found[_RANKED(row)][row["side"], row["outcome"]] = row
    views = defaultdict(list)
    for ranking in experiment.rankings:
        if ranking["stratum_axis"] == ALL[0] and (rows := found.get(_RANKED(ranking))):
            views[ranking["truth_set"], ranking["dedup_or_raw"]].append(
                {name: ranking[name] for name in ("tool", "relative", "n_settings", "fmax")}
                | {"setting": ranking["best_setting"]}
                | {side: [rows.get((side, one.name), {}).get("n", 0) for one in OUTCOMES[side]] for side in OUTCOMES}
                | {"fmax_without": [rows.get(("call", one.name), {}).get("fmax_without") for one in OUTCOMES["call"]]}
            )
    return dict(views)


class PublishedOutcomes:
    TABLES = ("strata", "families", "annotation_outcomes", "fmax_resamples")  # All that it reads.

    def __init__(self, snapshot: Snapshot, truth_set: str) -> None:
        self._snapshot, self._truth_set = snapshot, truth_set
        # The annotations and their groups are the same on every relative.
        relative = snapshot.shards("strata", truth_set=truth_set)[0].labels["relative"]
        self._truth = Truth(snapshot.table("strata", truth_set=truth_set, relative=relative, stratum_axis=ALL[0]))
        self._by_family = ByFamily(self._truth.annotations, FamilyNames.of(snapshot, truth_set))
        keys, size = [*_SEARCH, "dedup_or_raw"], len(self._truth.protein)
        self._outcomes = dict(self._blocks("annotation_outcomes", keys, size, "outcome", _outcome_numbers))

    def missed_families(self, search: Search, call_set: str) -> list[Row]:
        return self._by_family.missed(self._outcomes[*search, call_set], N_FAMILIES)

    def comparison(self, pairing: Pairing, fmax: Sequence[Sequence[float]]) -> Row:
        """What `versus` says of two tools, without its lists of annotations. `fmax` is that of each of the searches."""
        a, b = (
            [Estimate(value, self._resamples[search]) for search, value in zip(*side, strict=True)]
            for side in zip(pairing.searches, fmax, strict=True)
        )
        each, mean = differences(a, b, [self._truth.group_of_protein] * len(a))
        relatives = dict(zip(pairing.relatives, each, strict=True))
        forward = Comparison(pairing.a, pairing.b, {}, "Fmax", subject(self._truth_set, PAIRED_CALLS), relatives, mean)
        swapped = {relative: difference.swapped for relative, difference in relatives.items()}
        backward = replace(forward, a=pairing.b, b=pairing.a, relatives=swapped, mean=mean.swapped)
        of_a, of_b = ([self._outcomes[*search, PAIRED_CALLS] for search in side] for side in pairing.searches)
        every = [self._truth.members[ALL].annotations] * len(a)
        only_a, only_b = OnlyFound(of_a, of_b, every), OnlyFound(of_b, of_a, every)
        return {
            "n": len(every[0]),
            "sides": [
                comparison.to_dict()
                | {"only": own.counts(), "families": self._by_family.gained(own.pooled, other.pooled, N_FAMILIES)}
                for comparison, own, other in ((forward, only_a, only_b), (backward, only_b, only_a))
            ],
        }

    @cached_property
    def _resamples(self) -> dict[tuple[str | None, ...], Reals]:
        size = self._snapshot.study.bootstrap.resamples
        return dict(self._blocks("fmax_resamples", _SEARCH, size, "fmax", pa.ChunkedArray.to_numpy))

    def _blocks(
        self, asset: str, keys: list[str], size: int, column: str, as_array: Callable[[pa.ChunkedArray], np.ndarray]
    ) -> Iterator[tuple[tuple[str | None, ...], np.ndarray]]:
        """The rows of one search and call set are stored together, in the order of the annotations or resamples."""
        shards = self._snapshot.sound(self._snapshot.shards(asset, truth_set=self._truth_set))
        for part in self._snapshot.store.read_parts(shards, [*keys, column], True):
            values = as_array(part[column])
            for first in range(0, len(part), size):
                yield tuple(part[key][first].as_py() for key in keys), values[first : first + size]


def _outcome_numbers(outcomes: pa.ChunkedArray) -> Integers:
    return each_text(outcomes, lambda names: pc.index_in(names, pa.array(ANNOTATION_NUMBERS))).astype(np.int8)
