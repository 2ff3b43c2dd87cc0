"""Turning the names in a tool's output into the numbers of a proteome's proteins."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.formats.names import abbreviations, locate, originals

UNKNOWN, AMBIGUOUS = -1, -2
MAX_REMEMBERED_NAMES = 500_000
MAX_POSITION = 2**31 - 1
INDEX_COLUMNS = ("protein", "length", "position", "has_stop")


class ProteinIndex:
    """One proteome, for any number of searches. A protein's number is its row in `proteins`.

    `proteins` has `protein` and, where they are known, the other INDEX_COLUMNS, as the table Sequences has them.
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
        # Indexed by UNKNOWN, these give their last entry: a protein that nothing fits.
        self.lengths = np.append(_column(proteins, "length", MAX_POSITION), np.int64(0))
        self.has_stop = np.append(_column(proteins, "has_stop", False), False)
        positions = _column(proteins, "position", UNKNOWN)
        self.fasta_ranks = None if (positions == UNKNOWN).any() else np.argsort(np.argsort(positions))
        self._families, self._rewritings = families, rewritings
        own = {name: number for number, name in enumerate(self.accessions.to_pylist())}
        self._records = dict.fromkeys(others, UNKNOWN) | own
        self._numbers = dict(self._records)
        self._shifts: dict[str, int] = {}
        self._numbers_in: dict[ProteinIndex, NDArray[np.int32]] = {}

    def resolve(self, names: pa.ChunkedArray) -> tuple[NDArray[np.int32], NDArray[np.int32] | int]:
        """Each name's protein, UNKNOWN or AMBIGUOUS, and the shift from a fragment's positions to the protein's."""
        encoded = pc.dictionary_encode(names).combine_chunks()
        distinct, rows = encoded.dictionary.to_numpy(zero_copy_only=False).tolist(), encoded.indices.to_numpy()
        numbers = self.numbers(distinct).take(rows)
        if not self._shifts:
            return numbers, 0
        return numbers, np.array([self._shifts.get(name, 0) for name in distinct], np.int32).take(rows)

    def numbers(self, names: Sequence[str]) -> NDArray[np.int32]:
        if len(self._numbers) > len(self._records) + MAX_REMEMBERED_NAMES:
            self._numbers, self._shifts = dict(self._records), {}
        try:
            return np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))
        except KeyError:
            self._numbers |= {name: self._number(name) for name in names if name not in self._numbers}
            return np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))

    def numbers_of(self, accessions: pa.Array | pa.ChunkedArray) -> NDArray[np.int32]:
        """For exact names only."""
        return np.asarray(pc.index_in(accessions, self.accessions).fill_null(UNKNOWN).to_numpy())

    def numbers_in(self, other: ProteinIndex) -> NDArray[np.int32]:
        """For each protein, and for UNKNOWN, the number of the protein that has its name in another index."""
        if other not in self._numbers_in:
            self._numbers_in[other] = np.append(other.numbers_of(self.accessions), np.int32(UNKNOWN))
        return self._numbers_in[other]

    def proteins_named(self, name: str) -> list[str]:
        """The records that a name may stand for: the one that has it, or else all that a tool may have so renamed."""
        if self._rewritings:
            return [meant for meant in self._rewritings(name) if meant in self._records][:1]
        if (accession := locate(name)[0]) in self._records:
            return [accession]
        meant = {accession, *originals(name)}
        return sorted((meant & self._records.keys()).union(*(self._abbreviated.get(one, ()) for one in meant)))

    @cached_property
    def memberships(self) -> NDArray[np.int64]:
        """Each protein's families, sorted: its number in the high half, and the family's code in the low."""
        if self._families is None:
            return np.zeros(0, np.int64)
        numbers = self.numbers_of(self._families["protein"])
        keys = numbers.astype(np.int64) << 32 | family_codes(self._families["family"])
        return np.unique(keys[numbers != UNKNOWN])

    @cached_property
    def membership_starts(self) -> NDArray[np.int64]:
        """Where each protein's memberships start, and where the last one's end."""
        return np.searchsorted(self.memberships, np.arange(len(self.accessions) + 1, dtype=np.int64) << 32)

    @cached_property
    def _abbreviated(self) -> dict[str, list[str]]:
        records = defaultdict(list)
        for name in self._records:
            for short in abbreviations(name):
                records[short].append(name)
        return records

    def _number(self, name: str) -> int:
        numbers = [self._records[protein] for protein in self.proteins_named(name)]
        if max(numbers, default=UNKNOWN) == UNKNOWN:
            return UNKNOWN
        if not self._rewritings and (shift := locate(name)[1]):
            self._shifts[name] = shift
        return numbers[0] if len(numbers) == 1 else AMBIGUOUS


def family_codes(families: pa.ChunkedArray) -> NDArray[np.int64]:
    """The same for a name in every index, so that two need no dictionary in common."""
    encoded = pc.dictionary_encode(families).combine_chunks()
    codes = np.array([zlib.crc32(name.encode()) for name in encoded.dictionary.to_pylist()], np.int64)
    return np.asarray(codes.take(encoded.indices.to_numpy()))


def _column(proteins: pa.Table, name: str, unknown: int) -> np.ndarray:
    if name not in proteins.column_names or proteins[name].null_count == len(proteins):
        return np.full(len(proteins), unknown)
    return np.asarray(proteins[name].fill_null(unknown).to_numpy())
