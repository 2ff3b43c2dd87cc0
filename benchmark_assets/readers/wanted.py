"""Telling cheaply which lines of a huge reference file are worth parsing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.readers.cells import Column, typed_table
from benchmark_assets.readers.lines import Lines
from benchmark_assets.readers.names import accession, renamed


class Wanted:
    """A sieve for the study's accessions. It passes other versions of them too, which its callers sort out."""

    def __init__(self, accessions: pa.Array) -> None:
        self.stems = _before(_before(accessions.cast(pa.binary()), "/"), ".").view(pa.string())

    def may_include(self, lines: Lines, texts: pa.Array, end: str = "/") -> NDArray[np.bool_]:
        """For each line, whether its text starts with a wanted protein's name, which stops at `end`."""
        cells = {"protein": _before(_before(texts, end), ".")}
        stems = typed_table(lines.file, cells, [Column("protein", may_be_blank=True)], lines.numbers)["protein"]
        return np.array(pc.is_in(renamed(stems, accession), self.stems))


def _before(texts: pa.Array, mark: str) -> pa.Array:
    """Each text up to its first `mark`. Splitting would copy the rest, which is most of the file."""
    lengths = pc.find_substring(texts, mark).to_numpy()
    if not (lengths >= 0).any():
        return texts
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    cuts = np.repeat(bounds, 2)[:-1]
    cuts[1::2] = np.where(lengths < 0, bounds[1:], bounds[:-1] + lengths)
    halves = pa.Array.from_buffers(pa.binary(), 2 * len(texts), [None, pa.py_buffer(cuts), data])
    return halves.take(np.arange(0, len(halves), 2))
