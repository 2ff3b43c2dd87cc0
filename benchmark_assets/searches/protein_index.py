"""Turning the names in a tool's output into the numbers of a proteome's proteins."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.formats.names import locate

UNKNOWN = -1
MAX_REMEMBERED_NAMES = 500_000


class ProteinIndex:
    def __init__(self, proteins: pa.Table) -> None:
        self.accessions = proteins["protein"].combine_chunks()
        # The last entry is the length of UNKNOWN, which nothing fits.
        self.lengths = np.append(proteins["length"].to_numpy(), 0)
        self._forget()

    def resolve(self, names: pa.ChunkedArray) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each name's protein, or UNKNOWN, and the shift from a fragment's positions to the protein's."""
        if len(self._names) > MAX_REMEMBERED_NAMES:
            self._forget()
        rows = pc.index_in(names, self._names)
        if rows.null_count:
            self._learn(pc.unique(names.filter(rows.is_null())))
            rows = pc.index_in(names, self._names)
        rows = rows.to_numpy()
        return self._numbers[rows], self._shifts[rows]

    def numbers_of(self, accessions: pa.Array) -> NDArray[np.int32]:
        return np.asarray(pc.index_in(accessions, self.accessions).fill_null(UNKNOWN))

    def _forget(self) -> None:
        """Starts from the accessions themselves, which most tools write."""
        self._names = self.accessions
        self._numbers = np.arange(len(self.accessions), dtype=np.int32)
        self._shifts = np.zeros(len(self.accessions), np.int32)

    def _learn(self, names: pa.Array) -> None:
        accessions, shifts = zip(*map(locate, names.to_pylist()), strict=True)
        self._names = pa.concat_arrays([self._names, names])
        self._numbers = np.append(self._numbers, self.numbers_of(pa.array(accessions)))
        self._shifts = np.append(self._shifts, np.array(shifts, np.int32))
