"""How close a domain is to the nearest of its family in a relative."""

from collections.abc import Collection
from functools import cache
from string import ascii_uppercase

import pyopal
from Bio.Align import PairwiseAligner, substitution_matrices

# BLAST's 11/1 charges 11 + k for a gap of k. Both libraries count the first position in the opening.
GAP_OPEN, GAP_EXTEND = 12, 1
# BLOSUM62 has no selenocysteine, pyrrolysine or J.
_SCORED_AS = str.maketrans("UOJ", "CKX")
# A power of two, so that sums are exact, and too small to outweigh one point of score in any protein.
_IDENTITY_BONUS = 2**-24


def closest_identities(queries: Collection[str], targets: Collection[str]) -> dict[str, float]:
    """For each query, the highest percentage of identical positions among its best-scoring local alignments."""
    # Similar lengths side by side keep the SIMD lanes full.
    candidates = sorted(set(targets), key=len)
    database = pyopal.Database([target.translate(_SCORED_AS) for target in candidates])
    aligner = pyopal.Aligner("BLOSUM62", GAP_OPEN, GAP_EXTEND)
    identities = {}
    for query in set(queries):
        scores = [result.score for result in aligner.align(query.translate(_SCORED_AS), database, algorithm="sw")]
        best = max(scores)
        closest = (target for target, score in zip(candidates, scores, strict=True) if score == best)
        n_identical = max(_identity_counter().score(query, target) % 1 for target in closest) / _IDENTITY_BONUS
        identities[query] = 100 * n_identical / len(query)
    return identities


@cache
def _identity_counter() -> PairwiseAligner:
    """An aligner whose score has the identical positions as its fraction.

    A traceback would follow one of the co-optimal alignments, by the library's whim. This finds the best of them.
    """
    blosum = substitution_matrices.load("BLOSUM62")
    matrix = substitution_matrices.Array(ascii_uppercase + "*", dims=2)
    for a in matrix.alphabet:
        for b in matrix.alphabet:
            matrix[a, b] = blosum[a.translate(_SCORED_AS), b.translate(_SCORED_AS)] + _IDENTITY_BONUS * (a == b != "X")
    return PairwiseAligner(
        mode="local", substitution_matrix=matrix, open_gap_score=-GAP_OPEN, extend_gap_score=-GAP_EXTEND
    )
