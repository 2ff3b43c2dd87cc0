"""Whether a search's hits bear out the way in which its score is taken to rank."""

import math

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.searches.protein_index import ProteinIndex, family_codes

MAX_SAMPLED_HITS = 4000
# The chance that a related pair outscores an unrelated one, and its standard errors below a half, that are clear.
MAX_BACKWARD_CHANCE = 0.4
MIN_STANDARD_ERRORS = 3.5
MAX_BACKWARD_CORRELATION = -0.7
MIN_HITS_TO_CORRELATE = 8


class DirectionCheck:
    """Keeps every n-th hit, with n doubling as the search goes on."""

    def __init__(self, queries: ProteinIndex, targets: ProteinIndex | None, lower_is_better: bool) -> None:
        self._queries, self._targets, self._sign = queries, targets, -1 if lower_is_better else 1
        self._sample: dict[str, np.ndarray] = {}
        self._n_hits, self._stride = 0, 1

    def add(self, hits: pa.Table) -> None:
        first, self._n_hits = self._n_hits, self._n_hits + len(hits)
        while self._n_hits > MAX_SAMPLED_HITS * self._stride:
            self._sample = {name: values[::2] for name, values in self._sample.items()}
            self._stride *= 2
        names = {"query", "target", "score", "bits"}.intersection(hits.column_names)
        columns = {name: hits[name].to_numpy() for name in names}
        if self._targets is None:
            columns["family"] = family_codes(hits["family"])
        for name, values in columns.items():
            chosen = values[-first % self._stride :: self._stride]
            self._sample[name] = np.concatenate([self._sample.get(name, chosen[:0]), chosen])

    def contradiction(self) -> str | None:
        if not self._n_hits:
            return None
        merit = self._sign * self._sample["score"]
        has_bits = ~np.isnan(self._sample["bits"])
        if _is_reversed(merit[has_bits], self._sample["bits"][has_bits]):
            return "that is the reverse of the order by bits"
        is_judged, is_related = self._kinship()
        related, unrelated = np.sort(merit[is_judged & is_related]), np.sort(merit[is_judged & ~is_related])
        n_contests = len(related) * len(unrelated)
        if not n_contests:
            return None
        n_wins = (unrelated.searchsorted(related, "left").sum() + unrelated.searchsorted(related, "right").sum()) / 2
        chance = n_wins / n_contests
        standard_error = math.sqrt((len(related) + len(unrelated) + 1) / (12 * n_contests))
        if chance < min(MAX_BACKWARD_CHANCE, 0.5 - MIN_STANDARD_ERRORS * standard_error):
            return f"a hit that shares a family then ranks below one that does not {1 - chance:.0%} of the time"
        return None

    def _kinship(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each hit: whether both sides have families, and whether they have one in common."""
        query, queries, targets = self._sample["query"], self._queries, self._targets
        starts = queries.membership_starts[query]
        counts = queries.membership_starts[query + 1] - starts
        if targets is None:
            return counts > 0, _is_in(query.astype(np.int64) << 32 | self._sample["family"], queries.memberships)
        target = self._sample["target"]
        hit = np.repeat(np.arange(len(query)), counts)
        families = queries.memberships[np.arange(len(hit)) + (starts - np.cumsum(counts) + counts)[hit]] & 0xFFFFFFFF
        is_shared = _is_in(target[hit].astype(np.int64) << 32 | families, targets.memberships)
        has_families = targets.membership_starts[target + 1] > targets.membership_starts[target]
        return (counts > 0) & has_families, np.bincount(hit[is_shared], minlength=len(query)) > 0


def _is_in(keys: NDArray[np.int64], ordered: NDArray[np.int64]) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(keys), bool)
    return np.asarray(ordered.take(ordered.searchsorted(keys), mode="clip") == keys)


def _is_reversed(scores: NDArray[np.float64], others: NDArray[np.float64]) -> bool:
    """By Spearman's correlation."""
    if len(scores) < MIN_HITS_TO_CORRELATE or np.array_equal(scores, others):
        return False
    ranks = [np.sort(values).searchsorted(values) for values in (scores, others)]
    return all(rank.any() for rank in ranks) and bool(np.asarray(np.corrcoef(ranks))[0, 1] < MAX_BACKWARD_CORRELATION)
