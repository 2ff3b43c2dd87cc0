"""The truth of SCOP: domains are related as closely as their classes say."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.homology.pairs.truth import ALL, UNRELATED, Kinships, Level, PairTruth

# A pair's kinship is the closest thing that its domains share.
FOLD, SUPERFAMILY, FAMILY = 1, 2, 3
_OTHERS = "It is false when they are of different folds, and otherwise ignored."
DEFINITIONS = {
    "family": f"A pair is true when its domains are of one family. {_OTHERS}",
    "superfamily": f"A pair is true when its domains are of one superfamily but different families. {_OTHERS}",
    "fold": f"A pair is true when its domains are of one fold but different superfamilies. {_OTHERS}",
    "homologues": "A pair is true when its domains are of one superfamily, and otherwise false.",
}


def scop_truth(classes: Mapping[str, str]) -> PairTruth:
    """From each domain's class, which is written class.fold.superfamily.family."""
    parts = [each.split(".") for each in classes.values()]
    letter = np.array([each[0] for each in parts])
    fold, superfamily, family = (
        np.unique([".".join(each[:depth]) for each in parts], return_inverse=True)[1].astype(np.int32)
        for depth in (2, 3, 4)
    )

    def kinship(query: Integers, target: Integers) -> Kinships:
        kin: Kinships = (fold.take(query) == fold.take(target)).view(np.int8)
        near = np.flatnonzero(kin)
        for closer in (superfamily, family):
            kin[near] += closer.take(query[near]) == closer.take(target[near])
        return kin

    in_fold, in_superfamily, in_family = (np.bincount(each)[each] - 1 for each in (fold, superfamily, family))
    possible = in_family, in_superfamily - in_family, in_fold - in_superfamily
    has_all_three = np.min(possible, axis=0) > 0
    rules = {
        "family": ((FAMILY,), (UNRELATED,), possible[0], has_all_three, 0),
        "superfamily": ((SUPERFAMILY,), (UNRELATED,), possible[1], has_all_three, 1),
        "fold": ((FOLD,), (UNRELATED,), possible[2], has_all_three, 1),
        "homologues": ((FAMILY, SUPERFAMILY), (UNRELATED, FOLD), in_superfamily, in_superfamily > 0, None),
    }
    levels = [Level(name, DEFINITIONS[name], *rule) for name, rule in rules.items()]
    strata = {ALL: np.ones(len(parts), bool)} | {("class", str(each)): letter == each for each in np.unique(letter)}
    names = pa.array(list(classes), pa.string())
    return PairTruth(names, names, kinship, levels, strata, superfamily)
