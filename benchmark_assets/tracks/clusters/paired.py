"""Whether two finders' recalls differ, judged on the same known clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import LEVEL, MIN_GROUPS
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.clusters.intervals import Integers
from benchmark_assets.tracks.clusters.uncertainty import Reals, Share, bounds, has_enough_contigs, resampled, wilson

SMALLEST_P = 1e-300


@dataclass(frozen=True)
class PairedRecall:
    n_clusters: int
    n_contigs: int
    n_both: int
    n_only_a: int
    n_only_b: int
    ci_low: float  # Of the difference. It leaves out 0 only where the test agrees.
    ci_high: float
    p_value: float

    @property
    def a(self) -> float:
        return (self.n_both + self.n_only_a) / self.n_clusters

    @property
    def b(self) -> float:
        return (self.n_both + self.n_only_b) / self.n_clusters

    @property
    def difference(self) -> float:
        return (self.n_only_a - self.n_only_b) / self.n_clusters

    @property
    def swapped(self) -> Self:
        return replace(self, n_only_a=self.n_only_b, n_only_b=self.n_only_a, ci_low=-self.ci_high, ci_high=-self.ci_low)

    @property
    def test(self) -> str:
        return "exact sign-flip test over contigs" if self.n_contigs >= MIN_GROUPS else "exact McNemar test"

    @property
    def assumption(self) -> str | None:
        if self.n_contigs >= MIN_GROUPS:
            return None
        return f"The clusters lie on fewer than {MIN_GROUPS} contigs, so the test takes them as independent."


def paired_recall(
    contig: Integers, by_a: NDArray[np.bool_], by_b: NDArray[np.bool_], bootstrap: Bootstrap
) -> PairedRecall:
    """From each cluster's contig, and whether each finder recovered it."""
    lead = by_a.astype(np.int64) - by_b
    counts = int((by_a & by_b).sum()), int((lead > 0).sum()), int((lead < 0).sum())
    low, high = _newcombe(len(lead), *counts)
    # A difference from -1 to 1, as a fraction from 0 to 1.
    share = Share(contig, lead + 1, np.full(len(lead), 2))
    if has_enough_contigs(share):
        drawn = bounds(share, share.value, resampled({"": share}, bootstrap)[""])
        # Resamples cannot show a disagreement that is rare enough to be absent, so the wider limit counts.
        low, high = min(low, 2 * drawn[0] - 1), max(high, 2 * drawn[1] - 1)
        lead = np.bincount(contig, lead).astype(np.int64)
    if (p_value := _sign_flip_p(lead)) >= 1 - LEVEL:
        low, high = min(low, 0.0), max(high, 0.0)
    return PairedRecall(len(contig), share.n_contigs, *counts, low, high, p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, adjusted for being looked at together."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [float(p) for p in np.minimum(adjusted, 1)[np.argsort(order)]]


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def _sign_flip_p(leads: Integers) -> float:
    """The chance of a total this far from 0, if each lead were as likely to be the other finder's.

    With leads of one cluster each, this is McNemar's exact test.
    """
    chances = np.ones(1)
    for size, count in zip(*np.unique(np.abs(leads[leads != 0]), return_counts=True), strict=True):
        heads = _fair_coins(int(count))
        spread = np.zeros(size * (len(heads) - 1) + 1)
        spread[::size] = heads
        chances = np.trim_zeros(np.convolve(chances, spread))
    # The chances are symmetric about a total of 0, and a flip moves the total by twice the lead.
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return float(np.clip(chances[np.abs(totals) >= abs(leads.sum())].sum(), SMALLEST_P, 1))


def _fair_coins(count: int) -> Reals:
    """The chance of each number of heads, without the ends that are too small for a float."""
    from scipy.special import gammaln

    log_factorials = gammaln(np.arange(count + 1) + 1)
    chances: Reals = np.exp(log_factorials[-1] - (log_factorials + log_factorials[::-1]) - count * np.log(2))
    return np.trim_zeros(chances)


def _newcombe(n: int, both: int, only_a: int, only_b: int) -> tuple[float, float]:
    """Newcombe's interval for paired proportions: the two Wilson intervals, combined by their correlation."""
    n_a, n_b = both + only_a, both + only_b
    agreement = both * (n - n_a - only_b) - only_a * only_b
    scale = (n_a * (n - n_a) * n_b * (n - n_b)) ** 0.5
    correlation = (max(agreement - n / 2, 0) if agreement > 0 else agreement) / scale if scale else 0

    def combined(x: float, y: float) -> float:
        return float(max(0, x * x - 2 * correlation * x * y + y * y) ** 0.5)

    (low_a, high_a), (low_b, high_b) = wilson(n_a, n), wilson(n_b, n)
    a, b = n_a / n, n_b / n
    return a - b - combined(a - low_a, high_b - b), a - b + combined(high_a - a, b - low_b)
