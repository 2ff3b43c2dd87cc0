"""Signs that a search did not finish, or that its files are not the chunks of one run."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.hits.remarks import FINISH_OR_VOUCH, UNLESS_COMPLETE
from benchmark_assets.formats.text.lines import COMPRESSIONS, read_chunks
from benchmark_assets.searches.protein_index import ProteinIndex
from benchmark_assets.store.records import InputFile
from benchmark_assets.study.layout import Layout

MIN_QUERIES_LEFT = 30
MIN_TIMES_LONGER = 3
MIN_QUERIES_IN_ORDER = 3
# With fewer, as in a file for each query, a chunk's end is where any run without hits would start.
MIN_QUERIES_IN_CHUNK = 10
# Numbers this far apart count queries, not chunks: 0, 1000, 2000.
MIN_STRIDE = 10

_COPY_WORD = r"(?:bak|bk|bkp|backups?|old|orig|original|copy|prev|previous|saved?|tmp|temp)[ _-]?\d*"
_COPY_MARKS = re.compile(
    rf"[._ -]+{_COPY_WORD}(?=[./]|$)| ?\(\d+\)(?=[./]|$)|(?<![^/])(?:copy of |{_COPY_WORD}[._/-])", re.IGNORECASE
)
_DIGITS = re.compile(r"\d{1,15}")
_PART_OF = re.compile(r"\d[._-]?of[._-]?(\d{1,6})(?!\d)")


def require_whole_set(files: Sequence[InputFile], layout: Layout) -> None:
    """Judges the files by their names alone."""
    if layout.chunks not in (None, len(files)):
        cause = f"the search has {len(files)} files, and the study says `chunks: {layout.chunks}`"
        raise InputError(listed((file.name for file in files), 2), cause, "Add or remove files, or correct that")
    if len(files) == 1:
        return
    by_name: dict[str, InputFile] = {}
    for file in files:
        name = file.name.removesuffix(file.path.suffix) if file.path.suffix in COMPRESSIONS else file.name
        if by_name.setdefault(name, file) is not file:
            raise InputError(file.path, "it is there both compressed and not", "Keep one, once it is complete")
    if layout.complete:
        return
    for name, file in by_name.items():
        if original := next((by_name[one] for one in _originals(name) if one in by_name and one != name), None):
            cause = f"it looks like a copy of {original.name}, and the two would be pooled as chunks of one search"
            raise InputError(file.path, cause, f"Move it away, or narrow the `path`. {UNLESS_COMPLETE}")
    if not layout.chunks and (missing := _missing_chunks(list(by_name))):
        cause = f"a chunk of the search is missing: {missing}"
        raise InputError(files[0].path, cause, FINISH_OR_VOUCH)


def require_some_bytes(files: Sequence[InputFile]) -> None:
    """A job that dies before it writes leaves what a search that found nothing may leave too."""
    if not any(next(read_chunks(file.path, 1), b"") for file in files):
        remedy = "If the job failed, run it again. If it finished and found nothing, say so with `complete: true`"
        raise InputError(files[0].path, "the search's output is empty: it has no bytes", remedy)


def _originals(name: str) -> Iterator[str]:
    """What a file of this name would be a copy of: hits.tsv, for hits.tsv.bak, hits_old.tsv or backup/hits.tsv."""
    yield _COPY_MARKS.sub("", name)
    folder, slash, base = name.rpartition("/")
    yield from (
        folder + slash + base[: mark.start()] for mark in re.finditer(r"[._ -]", base) if "." in base[1 : mark.start()]
    )


def _missing_chunks(names: Sequence[str]) -> str | None:
    totals = Counter(int(match[1]) for name in names if (match := _PART_OF.search(name)))
    for total, count in totals.items():
        if count < total:
            return f"the names count {total:,} chunks, and there are {count:,}"
    series = defaultdict(list)
    for name in names:
        series[_DIGITS.sub("0", name)].append([int(digits) for digits in _DIGITS.findall(name)])
    for members in series.values():
        for numbers in map(set, zip(*members, strict=True)):
            if gaps := _gaps(numbers, must_start_at_one=len(series) == 1):
                return f"the files are numbered up to {max(numbers)}, with no {listed(gaps)}"
    return None


def _gaps(numbers: set[int], must_start_at_one: bool) -> list[int]:
    """What a count lacks. Numbers that are too scattered to be one, such as accessions, lack nothing."""
    low, high = min(numbers), max(numbers)
    stride = math.gcd(*(number - low for number in numbers))
    if not stride:
        return []
    if stride < MIN_STRIDE or len(numbers) < 3:
        stride = 1
    counts_from_one = low <= len(numbers)
    expected = range(min(low, 1) if counts_from_one and must_start_at_one and stride == 1 else low, high + 1, stride)
    most = 4 * len(numbers) if counts_from_one else 2 * len(numbers) - 3
    return [number for number in expected if number not in numbers] if len(expected) <= most else []


class QueryOrder:
    """Follows whether each file goes through the queries in their FASTA file's order, and how far it gets."""

    def __init__(self, queries: ProteinIndex, files: Sequence[InputFile]) -> None:
        self._queries, self._files = queries, files
        self._ranks = queries.fasta_ranks
        self._is_searched = np.zeros(len(queries.accessions), bool)
        self._last = np.full(len(files), -1)
        self._n_queries = np.zeros(len(files), int)

    def add(self, query: NDArray[np.int32], file: NDArray[np.int32]) -> None:
        if self._ranks is None:
            return
        is_new = np.append(True, (query[1:] != query[:-1]) | (file[1:] != file[:-1])) & (query >= 0)
        rank, file = self._ranks[query[is_new]], file[is_new]
        before = np.where(np.diff(file, prepend=-1) == 0, np.roll(rank, 1), self._last[file])
        if (rank < before).any():
            self._ranks = None
            return
        self._is_searched[rank] = True
        np.maximum.at(self._last, file, rank)
        self._n_queries += np.bincount(file[rank > before], minlength=len(self._files))

    def add_hitless(self, query: NDArray[np.int32]) -> None:
        if self._ranks is not None:
            self._is_searched[self._ranks[query[query >= 0]]] = True

    def require_no_sudden_stop(self, is_closed: Sequence[bool]) -> None:
        """Refuses a file with no closing mark that is followed by a run without hits far longer than any other."""
        if self._ranks is None or self._n_queries.sum() < MIN_QUERIES_IN_ORDER:
            return
        searched = np.flatnonzero(self._is_searched)
        runs = np.diff(searched, append=len(self._ranks)) - 1
        ends = np.searchsorted(searched, self._last)
        ends[self._last.argmax()] = len(searched) - 1
        may_be_cut = ~np.array(is_closed) & ((self._n_queries >= MIN_QUERIES_IN_CHUNK) | (ends == len(searched) - 1))
        may_be_cut &= self._last >= 0
        left = np.where(may_be_cut, runs[ends], 0)
        usual = int(np.delete(runs, ends[may_be_cut]).max(initial=0))
        file = int(left.argmax())
        # Numbers cannot show that chunk 0 is missing, since they may start at 1.
        if may_be_cut.sum() > 1 and _is_too_long(int(searched[0]), usual):
            cause = f"the first chunk seems to be missing: the first {searched[0]:,} queries have no hit in any"
            raise InputError(self._files[0].path, cause, FINISH_OR_VOUCH)
        if _is_too_long(left[file], usual := max(usual, int(searched[0]))):
            last = self._queries.accessions[int(np.flatnonzero(self._ranks == searched[ends[file]])[0])]
            raise InputError(
                self._files[file].path,
                f"the table seems cut short: it follows the order of the queries' FASTA file as far as {last}, and "
                f"the next {left[file]:,} queries have no hit, against at most {usual:,} in a row elsewhere",
                FINISH_OR_VOUCH,
            )


def _is_too_long(run: int, usual: int) -> bool:
    return run >= MIN_QUERIES_LEFT and run > MIN_TIMES_LONGER * usual
