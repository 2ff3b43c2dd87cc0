"""The truth of the protein track: two annotated proteins are related when they share a family."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.homology.pairs.truth import ALL, UNRELATED, Kinships, Level, PairTruth

# A pair's kinship is the closest thing that its proteins share.
CLAN, FAMILY = 1, 2

DEFINITION = (
    "A pair is true when its proteins share a family. It is ignored when they share only a clan, or when either has no "
    "annotation. Any other pair is false."
)

Annotated = Iterable[tuple[str, str]]  # Proteins, each with one of its families.


class _Side:
    """The annotated proteins of one proteome. Those with the same families form a group, and have the same kin."""

    def __init__(self, annotations: Annotated) -> None:
        families = defaultdict(set)
        for protein, family in annotations:
            families[protein].add(family)
        of_protein = {protein: tuple(sorted(families[protein])) for protein in sorted(families)}
        self.families_of_group = sorted(set(of_protein.values()))
        number = {own: group for group, own in enumerate(self.families_of_group)}
        self.proteins = pa.array(list(of_protein), pa.string())
        self.group = np.array([number[own] for own in of_protein.values()], np.int32)


def family_truth(of_queries: Annotated, of_targets: Annotated, clans: Mapping[str, str]) -> PairTruth:
    """A protein without an annotation is in no pair."""
    queries, targets = _Side(of_queries), _Side(of_targets)
    share_family = _sharing(queries, targets, {})
    share_clan = _sharing(queries, targets, clans) if clans else share_family
    kinships = (share_family + share_clan).sorted_indices()

    def kinship(query: Integers, target: Integers) -> Kinships:
        if not len(query):
            return np.zeros(0, np.int8)
        return np.asarray(kinships[queries.group.take(query), targets.group.take(target)])

    n_possible = (share_family @ np.bincount(targets.group))[queries.group]
    # A relative may hold the queries themselves, and no protein is paired with itself.
    itself = pc.index_in(queries.proteins, targets.proteins)
    in_both = np.flatnonzero(itself.is_valid())
    n_possible[in_both] -= kinship(in_both, itself.drop_null().to_numpy()) == FAMILY
    level = Level("family", DEFINITION, (FAMILY,), (UNRELATED,), n_possible, n_possible > 0)
    strata = {ALL: np.ones(len(n_possible), bool)}
    return PairTruth(queries.proteins, targets.proteins, kinship, [level], strata, queries.group)


def _sharing(queries: _Side, targets: _Side, merged: Mapping[str, str]) -> Any:
    """A sparse matrix with 1 where two groups share a family, once each is renamed as `merged` says."""
    from scipy.sparse import csr_array

    renamed = [
        [merged.get(name, name) for own in side.families_of_group for name in own] for side in (queries, targets)
    ]
    columns = pa.array(renamed[0] + renamed[1], pa.string()).dictionary_encode()

    def has_family(side: _Side, own: Integers) -> Any:
        starts = np.cumsum([0, *map(len, side.families_of_group)])
        return csr_array((np.ones(len(own), bool), own, starts), (len(starts) - 1, len(columns.dictionary)))

    left, right = np.split(columns.indices.to_numpy(), [len(renamed[0])])
    return (has_family(queries, left) @ has_family(targets, right).T).astype(np.int8)
