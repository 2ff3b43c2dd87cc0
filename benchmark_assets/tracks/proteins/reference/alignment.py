"""How close a domain is to the nearest of its family in a relative."""

from collections.abc import Collection
from itertools import islice, pairwise

import pyopal
from Bio.Align import PairwiseAligner, substitution_matrices

# BLAST's 11/1 charges 11 + k for a gap of k. Both libraries count the first position in the opening.
GAP_OPEN, GAP_EXTEND = 12, 1
# Low-complexity sequences can have millions.
MAX_CO_OPTIMAL = 10_000
# BLOSUM62 has no selenocysteine, pyrrolysine or J, and pyopal takes no stop.
_SCORED_AS = str.maketrans("UOJ*", "CKXX")
_TRACER = PairwiseAligner(
    mode="local",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-GAP_OPEN,
    extend_gap_score=-GAP_EXTEND,
)


def closest_identities(queries: Collection[str], targets: Collection[str]) -> dict[str, float]:
    """For each query, the highest percentage of identical positions among its best-scoring local alignments."""
    # Similar lengths side by side keep the SIMD lanes full.
    candidates = sorted(set(targets), key=len)
    database = pyopal.Database([target.translate(_SCORED_AS) for target in candidates])
    aligner = pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN, gap_extend=GAP_EXTEND)
    identities = {}
    for query in set(queries):
        scores = [result.score for result in aligner.align(query.translate(_SCORED_AS), database, algorithm="sw")]
        best = max(scores)
        closest = (target for target, score in zip(candidates, scores, strict=True) if score == best)
        identities[query] = 100 * max(_most_identical(query, target) for target in closest) / len(query)
    return identities


def _most_identical(query: str, target: str) -> int:
    """pyopal would trace just one of the co-optimal alignments, which can differ by several points of identity."""
    alignments = _TRACER.align(query.translate(_SCORED_AS), target.translate(_SCORED_AS))
    paths = (alignment.coordinates.T.tolist() for alignment in islice(alignments, MAX_CO_OPTIMAL))
    return max((_n_identical(query, target, path) for path in paths), default=0)


def _n_identical(query: str, target: str, path: list[list[int]]) -> int:
    # Along a gap one of the two slices is empty.
    blocks = (zip(query[q:q_end], target[t:t_end], strict=False) for (q, t), (q_end, t_end) in pairwise(path))
    return sum(a == b and a not in "X*" for block in blocks for a, b in block)
