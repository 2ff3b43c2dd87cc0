"""Telling cheaply which lines of a huge reference file are worth parsing."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.formats.names import accession, renamed
from benchmark_assets.formats.text.cells import Column, typed_table
from benchmark_assets.formats.text.lines import Lines, offsets_of

# So that about one in a hundred other names has to be looked up.
_SLOTS_PER_NAME = 64
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class NameSet:
    """A set that answers for a whole column. Arrow's `is_in` would index its 300,000 names anew for every block."""

    def __init__(self, names: pa.Array) -> None:
        self.array = names
        self.names: set[str] = set(names.to_pylist())
        self._bits = (_SLOTS_PER_NAME * (len(names) + 1)).bit_length()
        self._is_taken = np.zeros(1 << self._bits, bool)
        self._is_taken[_hashes(names, self._bits)] = True

    def includes(self, names: pa.Array) -> NDArray[np.bool_]:
        found = self._is_taken[_hashes(names, self._bits)]
        found[found] = [name in self.names for name in names.filter(found).to_pylist()]
        return found


class Wanted(NameSet):
    """The study's accessions."""

    @cached_property
    def _stems(self) -> NameSet:
        stems = _before(_before(self.array, "/"), ".")
        return self if stems is self.array else NameSet(stems.cast(pa.string()))

    def may_start(self, lines: Lines, texts: pa.Array, end: str = "/") -> NDArray[np.bool_]:
        """For each line, whether its text is a wanted protein's name, of any version, up to `end`."""
        cells = {"protein": _before(_before(texts, end), ".")}
        stems = typed_table(lines.file, cells, [Column("protein", may_be_blank=True)], lines.numbers)["protein"]
        return self._stems.includes(renamed(stems, accession))


def _hashes(names: pa.Array, bits: int) -> NDArray[np.int64]:
    """Of each name's last eight bytes."""
    bounds = offsets_of(names)
    padded = bytes(8) + (names.buffers()[2] or b"")
    last_bytes = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))[bounds[1:]]
    own = last_bytes >> (8 * np.clip(8 - np.diff(bounds), 0, 8)).astype(np.uint64)
    return np.asarray(own * _SPREAD >> np.uint64(64 - bits)).view(np.int64)


def _before(texts: pa.Array, mark: str) -> pa.Array:
    """Each text up to its first `mark`. Splitting would copy the rest, which is most of the file."""
    lengths = pc.find_substring(texts, mark).to_numpy()
    if not (lengths >= 0).any():
        return texts
    bounds = offsets_of(texts)
    cuts = np.repeat(bounds, 2)[:-1]
    cuts[1::2] = np.where(lengths < 0, bounds[1:], bounds[:-1] + lengths)
    halves = pa.Array.from_buffers(pa.binary(), 2 * len(texts), [None, pa.py_buffer(cuts), texts.buffers()[2]])
    return halves.take(np.arange(0, len(halves), 2))
