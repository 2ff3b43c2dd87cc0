"""One tool against another, on several relatives and on their mean, from one resampling that serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.statistics import resampling
from benchmark_assets.study.model import Bootstrap

HANDFUL = 10

# For one relative, the group of each protein (or other unit) that is scored. A group has one number on all relatives.
Groups = NDArray[np.integer]


@dataclass(frozen=True)
class Estimate:
    value: float
    replicates: NDArray[np.floating]  # The value under each row of its relative's `shared_weights`.


@dataclass(frozen=True)
class Difference:
    a: float
    b: float
    difference: float
    ci_low: float | None
    ci_high: float | None
    note: str | None  # Why there is no interval.

    @property
    def swapped(self) -> Difference:
        """B less A."""
        low, high = (None if end is None else 0.0 - end for end in (self.ci_high, self.ci_low))
        return Difference(self.b, self.a, 0.0 - self.difference, low, high, self.note)


def shared_weights(bootstrap: Bootstrap, groups: Sequence[Groups]) -> list[NDArray[np.floating]]:
    """For each relative, how often its groups are drawn: a row per resample, and the groups in ascending order."""
    every = np.unique(np.concatenate(groups))
    drawn = resampling.resample_weights(bootstrap, len(every))
    weights = [drawn[:, np.searchsorted(every, np.unique(own))] for own in groups]
    for own in weights:
        # A resample that misses all of a relative's few groups leaves that relative as it was observed.
        own[~own.any(axis=1)] = 1
    return weights


def differences(
    a: Sequence[Estimate], b: Sequence[Estimate], groups: Sequence[Groups]
) -> tuple[list[Difference], Difference]:
    """A less B on each relative, and on the mean over them."""
    each = [_difference(one, other, [own]) for one, other, own in zip(a, b, groups, strict=True)]
    return each, _difference(_mean(a), _mean(b), groups, _unseen_variance(a, b, groups))


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    values, replicates = zip(*((each.value, each.replicates) for each in estimates), strict=True)
    return Estimate(float(np.mean(values)), np.mean(replicates, axis=0))


def _unseen_variance(a: Sequence[Estimate], b: Sequence[Estimate], groups: Sequence[Groups]) -> float:
    """What the mean's resamples lack where a relative has a handful of groups. Those of a single group never vary.

    Such a relative's groups are taken to vary at least as much as those of all the relatives do on average.
    """
    sizes = [every[every > 0] for every in map(np.bincount, groups)]
    counts = np.array([len(own) for own in sizes])
    if counts.min() >= HANDFUL or counts.max() == 1:
        return 0.0
    effective = np.array([_kish(own) for own in sizes])
    seen = np.array([np.var(one.replicates - other.replicates) for one, other in zip(a, b, strict=True)])
    of_one_group = np.average(seen * effective, weights=counts - 1)
    return float(np.maximum(of_one_group / effective - seen, 0)[counts < HANDFUL].sum() / len(groups) ** 2)


def _difference(a: Estimate, b: Estimate, groups: Sequence[Groups], unseen_variance: float = 0) -> Difference:
    difference = a.value - b.value
    # Each relative weighs the same in the mean, so a group weighs most where its relative has few proteins.
    shares = np.bincount(np.concatenate(groups), np.concatenate([np.full(len(own), 1 / len(own)) for own in groups]))
    if note := resampling.too_few_groups(int(np.count_nonzero(shares))):
        return Difference(a.value, b.value, difference, None, None, note)
    values, replicates = np.array([a.value, b.value]), np.array([a.replicates, b.replicates])
    margin = float(resampling.gap_margins(values, replicates, max(3.0, _kish(shares)))[1])
    if margin and unseen_variance:
        margin *= float(np.sqrt(1 + unseen_variance / np.var(a.replicates - b.replicates)))
    return Difference(a.value, b.value, difference, max(difference - margin, -1), min(difference + margin, 1), None)


def _kish(weights: NDArray[Any]) -> float:
    """How many equal groups would be as informative."""
    return float(weights.sum() ** 2 / (weights**2).sum())
