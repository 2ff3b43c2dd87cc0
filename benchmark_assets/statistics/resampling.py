"""The bootstrap over groups of related proteins. Draws depend on the seed and the stratum alone, never on the tool."""

from functools import cache, cached_property, lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from benchmark_assets.study.model import Bootstrap

Integers = NDArray[np.integer[Any]]
Reals = NDArray[np.floating[Any]]

MIN_GROUPS = 30
LEVEL = 0.95
# A maximum over cutoffs overshoots by n^(-2/3). Resamples carry twice the noise, so they overshoot 2^(2/3) times as far
# and show only the difference: the value's own overshoot is this multiple of what they show.
HIDDEN_OPTIMISM = 1 / (2 ** (2 / 3) - 1)
_NORMAL = NormalDist()


class Groups:
    """The members of a stratum, such as its queries, in the groups that are resampled together."""

    def __init__(self, labels: Integers) -> None:
        distinct, self.of_member, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self.count = len(distinct)
        self._weights: dict[Bootstrap, Reals] = {}

    @cached_property
    def effective(self) -> float:
        return effective_groups(self.of_member)

    def weights(self, bootstrap: Bootstrap) -> Reals:
        if bootstrap not in self._weights:
            self._weights[bootstrap] = resample_weights(bootstrap, self.count)
        return self._weights[bootstrap]

    def means(self, values: Reals, weights: Reals) -> Reals:
        """The mean of the members' values, for each row of weights on the groups."""
        sums = np.bincount(self.of_member, values, self.count).astype(weights.dtype)
        return np.asarray((weights @ sums) / (weights @ self.sizes.astype(weights.dtype)), float)


def too_few_groups(n_groups: int) -> str | None:
    if n_groups >= MIN_GROUPS:
        return None
    return f"no interval: {n_groups} protein group{'' if n_groups == 1 else 's'}, fewer than {MIN_GROUPS}"


@cache
def use_one_thread() -> None:
    """The last bits of a matrix product depend on how many threads share it."""
    ThreadpoolController().limit(limits=1, user_api="blas")


def resample_weights(bootstrap: Bootstrap, n_groups: int) -> Reals:
    """How often each group is drawn, a row per resample. Single precision is ample for an interval."""
    use_one_thread()
    return _draws(bootstrap, n_groups).astype(np.float32)


@lru_cache(maxsize=64)
def _draws(bootstrap: Bootstrap, n_groups: int) -> np.ndarray:
    drawn = np.random.default_rng([bootstrap.seed, n_groups]).integers(n_groups, size=(bootstrap.resamples, n_groups))
    drawn += n_groups * np.arange(bootstrap.resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8)


@lru_cache(maxsize=64)
def half_weights(bootstrap: Bootstrap, n_groups: int) -> Reals:
    """Two rows, each of which keeps one half of the groups."""
    is_first = np.random.default_rng([bootstrap.seed, n_groups, 2]).permutation(n_groups) % 2 == 0
    return np.array([is_first, ~is_first], float)


def interval(value: float, replicates: Reals, effective_groups: float, is_maximum: bool) -> tuple[float, float]:
    """The percentile interval, widened for few groups. That of a maximum over cutoffs is moved down by its optimism."""
    tail, ordered = _tail(effective_groups), np.sort(replicates)
    low, high = _quantile(ordered, tail), _quantile(ordered, 1 - tail)
    optimism = max(0.0, float(replicates.sum()) / len(replicates) - value) if is_maximum else 0.0
    # A tool that is right on no group, or on all, is the same in every resample. Groups this rare may just be absent.
    unseen = 1 - ((1 - LEVEL) / 2) ** (1 / effective_groups)
    low = min(low - (1 + HIDDEN_OPTIMISM) * optimism, value, 1 - unseen)
    high = max(high - optimism, value, unseen)
    return max(float(low), 0), min(float(high), 1)


def gap_margins(values: Reals, replicates: Reals, effective_groups: float) -> Reals:
    """The half-width of each tool's gap to the first. `replicates` has a row per tool.

    The leader was picked on these data, so the margin is the one that covers every pair of tools at once.
    """
    errors = replicates - values[:, None]
    largest = np.zeros(replicates.shape[1])
    for at, row in enumerate(errors[:-1]):
        differences = errors[at + 1 :] - row
        spread = _spread(differences)[:, None]
        largest = np.maximum(largest, (np.abs(differences) / np.where(spread, spread, np.inf)).max(0))
    return _widened(_quantile(np.sort(largest), LEVEL), effective_groups) * _spread(errors - errors[0])


def effective_groups(group: np.ndarray) -> float:
    """Kish's effective number of groups, which is lower when a few large families hold most proteins."""
    sizes = np.bincount(group)
    return max(3.0, float(sizes.sum() ** 2 / (sizes**2).sum()))


@lru_cache(maxsize=1024)
def _tail(effective_groups: float) -> float:
    return _NORMAL.cdf(-_widened(_NORMAL.inv_cdf((1 + LEVEL) / 2), effective_groups))


def _quantile(ordered: Reals, share: float) -> float:
    """As `np.quantile` gives it, in a twentieth of the time. A sweep takes tens of thousands."""
    below, fraction = divmod(share * (len(ordered) - 1), 1)
    neighbours = ordered[int(below) : int(below) + 2].tolist()
    return float(neighbours[0] + fraction * (neighbours[-1] - neighbours[0]))


def _spread(differences: Reals) -> Reals:
    # Rounding makes tools with the same scores in every resample exactly equal.
    return np.asarray(differences.std(1).round(5))


def _widened(z: float, n: float) -> float:
    """Student's quantile in place of the normal one, and n - 1 in place of n in the variance."""
    from scipy.special import stdtrit

    return float((n / (n - 1)) ** 0.5 * -stdtrit(n - 1, max(_NORMAL.cdf(-z), 1e-15)))
