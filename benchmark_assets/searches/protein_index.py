"""Turning the names in a tool's output into the numbers of a proteome's proteins."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.formats.names import locate

UNKNOWN = -1
MAX_REMEMBERED_NAMES = 500_000
MAX_POSITION = 2**31 - 1
INDEX_COLUMNS = ("protein", "length", "position", "has_stop")


class ProteinIndex:
    """One proteome, for any number of searches. A protein's number is its row in `proteins`.

    `proteins` has `protein` and, where they are known, `length` and `position`, the record's place in the FASTA file.
    `families` has `protein` and `family`, and lets a reader see whether related proteins score better than others.
    `others` are the names of the FASTA file's records, when `proteins` are only some of them.
    `rewritings` gives what a name may stand for, the likeliest first, in place of the usual rules.
    """

    def __init__(
        self,
        proteins: pa.Table,
        families: pa.Table | None = None,
        others: Iterable[str] = (),
        rewritings: Callable[[str], Iterable[str]] | None = None,
    ) -> None:
        self.accessions = proteins["protein"].combine_chunks()
        lengths = proteins["length"] if "length" in proteins.column_names else pa.nulls(len(proteins), pa.int32())
        # The last entry is the length of UNKNOWN, which nothing fits.
        self.lengths = np.append(lengths.fill_null(MAX_POSITION).to_numpy(), 0)
        self._known = {name: number for number, name in enumerate(self.accessions.to_pylist())}
        self._rewritings = rewritings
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
        return np.asarray(pc.index_in(accessions, self.accessions).fill_null(UNKNOWN).to_numpy())

    def _forget(self) -> None:
        """Starts from the accessions themselves, which most tools write."""
        self._names = self.accessions
        self._numbers = np.arange(len(self.accessions), dtype=np.int32)
        self._shifts = np.zeros(len(self.accessions), np.int32)

    def _learn(self, names: pa.Array) -> None:
        accessions, shifts = zip(*map(self._locate, names.to_pylist()), strict=True)
        self._names = pa.concat_arrays([self._names, names])
        self._numbers = np.append(self._numbers, self.numbers_of(pa.array(accessions)))
        self._shifts = np.append(self._shifts, np.array(shifts, np.int32))

    def _locate(self, name: str) -> tuple[str, int]:
        if self._rewritings:
            return next((meant for meant in self._rewritings(name) if meant in self._known), name), 0
        return locate(name)
