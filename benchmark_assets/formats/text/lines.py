"""A text file, compressed or not, as blocks of numbered lines."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.errors import InputError

BLOCK_BYTES = 8 << 20
MAX_LINE_BYTES = 16 << 20
MAX_EXPANSION = 500
# Small files of repeated text compress far better than any real input.
EXPANSION_ALLOWANCE_BYTES = 1 << 30
COMPRESSIONS = {".gz": "gzip", ".bgz": "gzip", ".zst": "zstd", ".zstd": "zstd", ".bz2": "bz2"}

_NOT_TEXT = {
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): ("it is UTF-16 text", "Save it as UTF-8"),
    (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"BZh91AY"): ("it is compressed", "End its name in .gz, .zst or .bz2"),
    (b"\xfd7zXZ",): ("it is compressed with xz", "Decompress it, or use gzip, zstd or bzip2"),
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): ("it is a workbook or a zip archive", "Save the table as CSV or TSV"),
    (b"PAR1",): ("it is a Parquet file", "End its name in .parquet, and use format table"),
}
_MAY_START_BLANK_LINE = np.isin(np.arange(256), list(b' \t\n,;|"'))


@dataclass(frozen=True)
class Lines:
    """Whole lines of a file, each with its line break, and their 1-based numbers."""

    file: Path
    text: pa.BinaryArray
    numbers: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(self.file, self.text[rows], self.numbers[rows])

    @property
    def offsets(self) -> NDArray[np.int32]:
        """Where each line starts in the underlying buffer, and where the last one ends."""
        return offsets_of(self.text)

    @property
    def data(self) -> pa.Buffer:
        """The lines' bytes, without a copy."""
        return self.text.buffers()[2][self.offsets[0] : self.offsets[-1]]

    @cached_property
    def first_bytes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.text.buffers()[2], np.uint8)[self.offsets[:-1]]

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return self if keep.all() else type(self)(self.file, self.text.filter(keep), self.numbers[keep])

    def without_blanks(self) -> Self:
        """Without empty lines, and without the rows of bare separators that spreadsheets leave."""
        suspects = np.flatnonzero(_MAY_START_BLANK_LINE[self.first_bytes])
        if not len(suspects):
            return self
        keep = np.ones(len(self), bool)
        keep[suspects] = pc.match_substring_regex(self.text.take(suspects), r'[^\s,;|"]')
        return self.where(keep)

    def comments(self) -> Self:
        is_comment = self.first_bytes == ord("#")
        return self.where(is_comment) if is_comment.any() else self[:0]

    def without_comments(self) -> Self:
        return self.where(self.first_bytes != ord("#"))


def offsets_of(texts: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def read_chunks(file: Path, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The file's bytes, decompressed according to its extension."""
    total = 0
    try:
        stored_bytes, compression = file.stat().st_size, COMPRESSIONS.get(file.suffix.lower())
        if compression and not stored_bytes:
            raise OSError("it has no bytes, not even a header")
        limit = max(EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION * stored_bytes)
        with pa.input_stream(file, compression=compression) as stream:
            while chunk := stream.read(size):
                total += len(chunk)
                if total > limit:
                    raise InputError(file, f"it expands over {MAX_EXPANSION} times", "If it is sound, decompress it")
                yield chunk
    except OSError as error:
        if error.errno or file.is_dir():
            raise InputError(file, f"it cannot be read ({error.strerror or error})", "Check the path") from error
        cause = f"the compressed stream is truncated or damaged ({error})"
        raise InputError(file, cause, "Copy or write the file again") from error


def read_blocks(file: Path) -> Iterator[bytes]:
    """Runs of whole lines, each line ended by one line feed, without a byte-order mark."""
    rest = b""
    for index, chunk in enumerate(read_chunks(file)):
        data = rest + (chunk if index else _text_start(file, chunk))
        if b"\r" in data:
            held = b"\r" if data.endswith(b"\r") else b""  # It may be the first half of a pair.
            data = data.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n") + held
        end = data.rfind(b"\n") + 1
        if end:
            yield data[:end]
        rest = data[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise InputError(file, f"a line is longer than {MAX_LINE_BYTES >> 20} MB", "Check that it is a text file")
    if rest:
        yield rest.removesuffix(b"\r") + b"\n"


def read_lines(file: Path) -> Iterator[Lines]:
    first = 1
    for block in read_blocks(file):
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1
        offsets = np.concatenate([[0], ends]).astype(np.int32)
        text = pa.Array.from_buffers(pa.binary(), len(ends), [None, pa.py_buffer(offsets), pa.py_buffer(block)])
        yield Lines(file, text, np.arange(first, first + len(ends)))
        first += len(ends)


def read_text(file: Path) -> str:
    """A whole file that is small enough to hold as one string."""
    data = b"".join(read_blocks(file))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(file, "this is not UTF-8 text", "Save it as UTF-8", line) from error


def _text_start(file: Path, chunk: bytes) -> bytes:
    for signatures, (cause, remedy) in _NOT_TEXT.items():
        if chunk.startswith(signatures):
            raise InputError(file, cause, remedy)
    if b"\0" in chunk[:4096]:
        raise InputError(file, "it is binary or UTF-16, not UTF-8 text", "Check the path, or save it as UTF-8")
    return chunk.removeprefix(codecs.BOM_UTF8)
