"""One truth set on the queries as arrays, and the annotations that each stratum holds."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Integers, half_weights
from benchmark_assets.study.model import Bootstrap

UNMATCHED = -1


class Truth:
    """The `strata` of one truth set and relative, with proteins and annotations numbered."""

    def __init__(self, strata: pa.Table) -> None:
        every = strata.filter(pc.equal(strata["stratum_axis"], "all"))
        self.annotations = every.sort_by([(name, "ascending") for name in ("protein", "family", "start", "end")])
        self.name: str = every["truth_set"][0].as_py()
        self.proteins, self._families = pc.unique(self.annotations["protein"]), pc.unique(self.annotations["family"])
        self.protein = _numbers(self.annotations["protein"], self.proteins)
        self.is_reachable = self.annotations["is_reachable"].to_numpy()
        self.group_of_protein = np.zeros(len(self.proteins), np.int64)
        self.group_of_protein[self.protein] = self.annotations["protein_group"].to_numpy()
        codes = (
            _numbers(self.annotations["family"], self._families).astype(np.int64) * len(self.proteins) + self.protein
        )
        self._pair_codes, self.pair = np.unique(codes, return_inverse=True)
        self.n_pairs = len(self._pair_codes)
        self._names = joined(self.annotations, "protein", "family", "start", "end")
        numbered = strata.append_column("number", pa.array(self.number(strata, "start", "end")))
        members = numbered.group_by(["stratum_axis", "stratum_bin"], use_threads=False).aggregate([("number", "list")])
        self.members = {
            (row["stratum_axis"], row["stratum_bin"]): Members(self, np.sort(row["number_list"]))
            for row in members.to_pylist()
        }

    def number(self, rows: pa.Table, start: str, end: str) -> Integers:
        return _numbers(joined(rows, "protein", "family", start, end), self._names)

    def pairs_of(self, protein: Integers, families: pa.ChunkedArray, search: Integers) -> Integers:
        """Numbers the (protein, family) pairs of calls, which come by search: the true ones, then its others."""

        def numbered(names: pa.Array) -> Integers:
            known = pc.index_in(names, self._families).fill_null(-1).to_numpy()
            return np.where(known >= 0, known, len(self._families) + np.arange(len(names)))

        codes = each_text(families, numbered) * len(self.proteins) + protein
        of_searches = np.split(codes, np.flatnonzero(np.diff(search)) + 1)
        encoded = (pa.array(np.concatenate([self._pair_codes, own])).dictionary_encode() for own in of_searches)
        return np.concatenate([each.indices.to_numpy()[self.n_pairs :] for each in encoded])


class Members:
    """The annotations of one stratum, and their proteins."""

    def __init__(self, truth: Truth, annotations: Integers) -> None:
        self.annotations = annotations
        self.reachable = annotations[truth.is_reachable[annotations]]
        self.proteins, self.n_true = np.unique(truth.protein[annotations], return_counts=True)
        self.position = np.full(len(truth.proteins), -1, np.int32)
        self.position[self.proteins] = np.arange(len(self.proteins))
        # Each protein's group, numbered from 0 within the stratum.
        groups, self.group = np.unique(truth.group_of_protein[self.proteins], return_inverse=True)
        self.n_groups = len(groups)
        self.has_protein = self.position >= 0
        # In these two, the extra, last entry is for the calls that match nothing, and for false pairs.
        self.counts_here, self.has_pair = np.zeros(len(truth.protein) + 1, bool), np.zeros(truth.n_pairs + 1, bool)
        self.counts_here[annotations] = self.counts_here[UNMATCHED] = True
        self.has_pair[truth.pair[annotations]] = True
        first_of_pair = annotations[np.unique(truth.pair[annotations], return_index=True)[1]]
        self.n_true_pairs = np.bincount(self.position[truth.protein[first_of_pair]])
        self.n_reachable = np.bincount(self.position[truth.protein[self.reachable]], minlength=len(self.proteins))

    def is_second_half(self, bootstrap: Bootstrap) -> NDArray[np.bool_]:
        """For each protein, which half of the groups it is in."""
        return np.asarray(half_weights(bootstrap, self.n_groups)[1, self.group] > 0)


def each_text(texts: pa.ChunkedArray, function: Callable[[pa.Array], Any]) -> NDArray[Any]:
    """A function of each text, worked out once for each distinct one."""
    encoded = texts.dictionary_encode().combine_chunks()
    return np.asarray(np.asarray(function(encoded.dictionary)).take(encoded.indices.to_numpy()))


def _numbers(names: pa.ChunkedArray, known: pa.Array) -> Integers:
    return np.asarray(pc.index_in(names, known))


def joined(table: pa.Table, *columns: str) -> pa.Array:
    """One text for each row, which is the same where these columns are."""
    return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in columns), "\0").combine_chunks()
