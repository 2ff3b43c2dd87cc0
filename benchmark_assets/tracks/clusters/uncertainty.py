"""The 95% intervals of a result's fractions. Clusters on one contig are not independent, so contigs are resampled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import LEVEL, MIN_GROUPS, effective_groups, interval
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.clusters.intervals import Integers
from benchmark_assets.tracks.clusters.matching import Matcher, contig_of

Reals = NDArray[np.float64]
WILSON = "Wilson interval"  # How the note of one begins.
DRAWS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Uncertainty:
    ci_low: float | None = None
    ci_high: float | None = None
    note: str | None = None  # None where contigs were resampled.


@dataclass(frozen=True)
class Share:
    """A fraction, as what each of its items adds to the numerator and to the denominator."""

    contig: Integers
    part: NDArray[np.bool_] | Integers
    whole: Integers | None = None  # None where the items are counted.

    @property
    def value(self) -> float:
        return float(self.part.sum() / (len(self.part) if self.whole is None else self.whole.sum()))

    @property
    def n_contigs(self) -> int:
        return int(np.count_nonzero(np.bincount(self.contig)))


def uncertainties(
    matcher: Matcher, clusters: pa.Table, predictions: pa.Table, values: Mapping[str, float], bootstrap: Bootstrap
) -> dict[str, Uncertainty]:
    """By metric. `clusters` and `predictions` are the matcher's judged tables, and `values` the result's figures."""
    of_clusters = contig_of(matcher.cluster_spans), clusters
    kept = predictions.select(["length_bp", "best_overlap_bp", "n_matches", "n_reciprocal_matches"])
    of_predictions = contig_of(matcher.heads)[matcher.is_kept], kept.filter(matcher.is_kept)
    shares = dict(_shares(matcher, of_clusters, of_predictions))
    coverages = {
        "boundary.median_cluster_coverage": _coverages(*of_clusters),
        "boundary.median_prediction_coverage": _coverages(*of_predictions),
    }
    for metric, (contig, coverage) in coverages.items():
        shares[metric] = Share(contig, coverage < values[metric])
        shares[f"{metric} or less"] = Share(contig, coverage <= values[metric])
    replicates = resampled({name: share for name, share in shares.items() if has_enough_contigs(share)}, bootstrap)

    found = {}
    for metric in shares.keys() & values.keys():
        share = shares[metric]
        if metric not in replicates:
            found[metric] = _with_few_contigs(share, is_count=share.whole is None and metric not in coverages)
        elif metric in coverages:
            sides = [(shares[name], replicates[name]) for name in (metric, f"{metric} or less")]
            found[metric] = _of_median(coverages[metric][1], sides)
        else:
            found[metric] = Uncertainty(*bounds(share, values[metric], replicates[metric]))
    for block in ("detection", "reciprocal"):
        pair = f"{block}.recall", f"{block}.matched_prediction_frac"
        fewer = min((shares[metric] for metric in pair), key=lambda share: share.n_contigs)
        if has_enough_contigs(fewer):
            recall, matched = (replicates[metric] for metric in pair)
            f1 = 2 * recall * matched / np.maximum(recall + matched, np.finfo(float).tiny)
            found[f"{block}.f1"] = Uncertainty(*bounds(fewer, values[f"{block}.f1"], f1))
        else:
            found[f"{block}.f1"] = _with_few_contigs(fewer, is_count=False)
    return found


def has_enough_contigs(share: Share) -> bool:
    """Only the contigs that add to a fraction count."""
    return share.n_contigs >= MIN_GROUPS


def resampled(shares: Mapping[str, Share], bootstrap: Bootstrap) -> dict[str, Reals]:
    """Each share's value in every resample of the contigs. One resampling serves them all."""
    if not shares:
        return {}
    contigs = np.flatnonzero(np.bincount(np.concatenate([share.contig for share in shares.values()])))
    sums = np.column_stack(
        [
            np.bincount(share.contig, weights, contigs[-1] + 1)[contigs]
            for share in shares.values()
            for weights in (share.part, share.whole)
        ]
    ).astype(float)
    # The sums are whole numbers, so their order, and with it the number of threads, changes no digit.
    totals = np.concatenate([weights @ sums for weights in _draws(bootstrap, len(contigs))])
    parts, wholes = totals[:, ::2], np.maximum(totals[:, 1::2], 1)
    ratios = parts / wholes
    return dict(zip(shares, ratios.T, strict=True))


def bounds(share: Share, value: float, replicates: Reals) -> tuple[float, float]:
    return interval(value, replicates, effective_groups(share.contig), is_maximum=False)


def wilson(part: int, whole: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + LEVEL) / 2)
    centre, margin = part + z * z / 2, z * (part * (whole - part) / whole + z * z / 4) ** 0.5
    low, high = ((centre + sign * margin) / (whole + z * z) for sign in (-1, 1))
    return (low if part else 0.0), (high if part < whole else 1.0)


def too_few_contigs(share: Share) -> str:
    return f"{share.n_contigs} contig{'s' * (share.n_contigs != 1)}, fewer than the {MIN_GROUPS} that resampling needs"


def _shares(
    matcher: Matcher, of_clusters: tuple[Integers, pa.Table], of_predictions: tuple[Integers, pa.Table]
) -> Iterator[tuple[str, Share]]:
    for block, matches in (("detection", "n_matches"), ("reciprocal", "n_reciprocal_matches")):
        for name, (contig, judged) in (("recall", of_clusters), ("matched_prediction_frac", of_predictions)):
            yield f"{block}.{name}", Share(contig, np.asarray(judged[matches]) > 0)
    known, predicted = matcher.cluster_spans.fused(), matcher.predicted
    recall = Share(contig_of(known), known.covered_by(predicted), known.length)
    precision = Share(contig_of(predicted), predicted.covered_by(known), predicted.length)
    yield "nucleotide.recall", recall
    yield "nucleotide.precision", precision
    # The bases in either are the known ones, and the predicted ones that are not known.
    shared = np.append(recall.part, np.zeros(len(predicted))).astype(np.int64)
    in_either = np.append(known.length, predicted.length - precision.part)
    yield "nucleotide.jaccard", Share(np.append(recall.contig, precision.contig), shared, in_either)


def _coverages(contig: Integers, judged: pa.Table) -> tuple[Integers, Reals]:
    is_matched = np.asarray(judged["n_matches"]) > 0
    return contig[is_matched], (np.asarray(judged["best_overlap_bp"]) / np.asarray(judged["length_bp"]))[is_matched]


def _of_median(values: Reals, sides: list[tuple[Share, Reals]]) -> Uncertainty:
    """Woodruff's interval: the quantiles as far from the middle as the share below the median is uncertain."""
    limits = [(share.value, *bounds(share, share.value, replicates)) for share, replicates in sides]
    margin = min(0.5, max((high - low) / 2 for _, low, high in limits))
    low, high = np.quantile(values, [0.5 - margin, 0.5 + margin])
    return Uncertainty(float(low), float(high))


def _with_few_contigs(share: Share, is_count: bool) -> Uncertainty:
    if not len(share.part):
        return Uncertainty(note="no interval: there is nothing to count")
    if not is_count:
        return Uncertainty(note=f"no interval: {too_few_contigs(share)}")
    note = f"{WILSON}, which takes all that it counts as independent: {too_few_contigs(share)}"
    return Uncertainty(*wilson(int(share.part.sum()), len(share.part)), note)


def _draws(bootstrap: Bootstrap, n_contigs: int) -> Iterator[Reals]:
    """How often each contig is drawn, a row per resample. They come in batches, since a scope may have a million."""
    random = np.random.default_rng([bootstrap.seed, n_contigs])
    at_once = max(1, DRAWS_AT_ONCE // n_contigs)
    for done in range(0, bootstrap.resamples, at_once):
        drawn = random.integers(n_contigs, size=(min(at_once, bootstrap.resamples - done), n_contigs))
        yield np.array([np.bincount(row, minlength=n_contigs) for row in drawn], float)
