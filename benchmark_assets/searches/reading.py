"""Reading one search's files into the hits that fit the study's proteins, for any track."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats import names
from benchmark_assets.formats.hits.columns import BITS, EVALUE, score_name
from benchmark_assets.formats.hits.direction import STATE_DIRECTION, is_lower_better
from benchmark_assets.formats.hits.reading import read_hits
from benchmark_assets.searches.completeness import QueryOrder, require_some_bytes, require_whole_set
from benchmark_assets.searches.direction import DirectionCheck
from benchmark_assets.searches.protein_index import AMBIGUOUS, UNKNOWN, ProteinIndex
from benchmark_assets.store.records import InputFile
from benchmark_assets.study.layout import Layout

# Small chunks are fitted together, since a batch has a fixed cost here and in whoever takes it.
MIN_BATCH_ROWS = 50_000
MIN_BYTES_FOR_THREADS = 2_000_000
MAX_SHARE_PAST_THE_END = 0.05

_FOREIGN = "name a query outside the study"
_UNKNOWN_TARGET = "name a target that the relative lacks"
_TOO_LONG = "end past a sequence"
_EARLIER_ROUND = "look like PSI-BLAST's earlier rounds, so only each query's last round is kept"
_WRONG_FILE = "Either it is the wrong file for this search, or query and target are swapped"


@dataclass
class Dropped:
    """The hits that were left out for one reason, and the first of them."""

    reason: str
    count: int
    file: InputFile
    line: int | None = None
    query: str = ""
    target: str = ""

    @property
    def pair(self) -> str:
        return f"{self.query:.60} on {self.target:.60}"

    def warning(self, search: str) -> str:
        if not self.line:
            return f"hit(s) of {search} {self.reason} ({self.file.name})"
        return f"hit(s) of {search} {self.reason}, such as {self.pair} ({self.file.name}, line {self.line})"


class SearchReader:
    """Iterate it once, to its end: it may refuse the search with an InputError even after the last batch.

    A batch has `query`, `target` and `file` as int32 places in `queries`, `targets` and `files`, with `score` and
    `line`. A direct tool has no `targets`, and gives `family` as text. If the layout has positions there are
    `qstart` and `qend`, and with a target `tstart` and `tend`. `with_evalue` adds `evalue`, null if the file has none.
    """

    def __init__(
        self,
        files: Sequence[InputFile],
        layout: Layout,
        queries: ProteinIndex,
        targets: ProteinIndex | None,
        with_evalue: bool = False,
        threads: int = 1,
    ) -> None:
        self.files, self.layout, self.queries, self.targets = files, layout, queries, targets
        self.lower_is_better = is_lower_better(layout)
        self._threads = threads
        self.families: set[str] = set()
        is_guessed = layout.lower_is_better is None and layout.hit_format.is_tabular
        self._direction = DirectionCheck(queries, targets, self.lower_is_better) if is_guessed else None
        self._extras = [EVALUE] * with_evalue + [BITS] * is_guessed
        self._order = QueryOrder(queries, files)
        self._is_closed: list[bool] = []
        self._n_rows = 0
        self._dropped: dict[str, Dropped] = {}

    def __iter__(self) -> Iterator[pa.Table]:
        require_whole_set(self.files, self.layout)
        for batch, file in self._gathered():
            hits = self._fitting(batch, file)
            if self._direction:
                self._direction.add(hits)
                hits = hits.drop_columns("bits")
            yield hits
        self._refuse_misfits()
        if not self.layout.complete:
            if not self._n_rows:
                require_some_bytes(self.files)
            self._order.require_no_sudden_stop(self._is_closed)
        if self._direction and (contradiction := self._direction.contradiction()):
            way = "lower" if self.lower_is_better else "higher"
            cause = f"a {way} {score_name(self.layout) or 'score'} is taken to be better, but {contradiction}"
            raise InputError(self.files[0].path, cause, STATE_DIRECTION)

    @property
    def dropped(self) -> list[Dropped]:
        return list(self._dropped.values())

    @property
    def n_foreign_queries(self) -> int:
        """The rows whose query is not one of the study's."""
        return self._count(_FOREIGN)

    def _count(self, reason: str) -> int:
        return self._dropped[reason].count if reason in self._dropped else 0

    def _gathered(self) -> Iterator[tuple[pa.Table, NDArray[np.int32]]]:
        """Batches of a good size, with the file of each row."""
        batches, files, n_rows = [], [], 0
        for number, file in enumerate(self.files):
            for batch in filter(len, self._batches(file)):
                batches.append(batch)
                files.append(np.full(len(batch), number, np.int32))
                if (n_rows := n_rows + len(batch)) >= MIN_BATCH_ROWS:
                    yield pa.concat_tables(batches).combine_chunks(), np.concatenate(files)
                    batches, files, n_rows = [], [], 0
        if batches:
            yield pa.concat_tables(batches).combine_chunks(), np.concatenate(files)

    def _batches(self, file: InputFile) -> Iterator[pa.Table]:
        threads = self._threads if file.size >= MIN_BYTES_FOR_THREADS else 1
        remarks = yield from read_hits(file.path, self.layout, self._extras, threads)
        self._is_closed.append(remarks.is_closed)
        if remarks.hitless_queries:
            self._order.add_hitless(self.queries.numbers(remarks.hitless_queries))
        if count := remarks.n_unmarked_round_rows:
            self._dropped.setdefault(_EARLIER_ROUND, Dropped(_EARLIER_ROUND, 0, file)).count += count

    def _fitting(self, batch: pa.Table, file: NDArray[np.int32]) -> pa.Table:
        self._n_rows += len(batch)
        hits, is_too_long = self._placed(batch, file, "query", self.queries)
        self._order.add(hits["query"], file)
        keep = np.ones(len(batch), bool)
        misfits = {_FOREIGN: hits["query"] == UNKNOWN}
        if self.targets is None:
            hits["family"] = names.renamed(batch["family"], names.family)
            self.families.update(pc.unique(hits["family"]).to_pylist())
        else:
            on_target, is_past_target = self._placed(batch, file, "target", self.targets)
            hits, is_too_long = hits | on_target, is_too_long | is_past_target
            misfits[_UNKNOWN_TARGET] = hits["target"] == UNKNOWN
            keep = misfits[_FOREIGN] | (self._targets_as_queries(batch, hits["target"]) != hits["query"])
        for reason, is_misfit in (misfits | {_TOO_LONG: is_too_long}).items():
            if len(rows := np.flatnonzero(is_misfit & keep)):
                if reason not in self._dropped:
                    (row,) = batch.slice(rows[0], 1).to_pylist()
                    pair = row["query"], row.get("target") or row["family"]
                    self._dropped[reason] = Dropped(reason, 0, self.files[file[rows[0]]], row["line"], *pair)
                self._dropped[reason].count += len(rows)
                keep[rows] = False
        others = {name: batch[name] for name in ("score", "line", *(column.name for column in self._extras))}
        table = pa.table({**hits, **others, "file": file})
        return table if keep.all() else table.filter(keep)

    def _placed(
        self, batch: pa.Table, file: NDArray[np.int32], side: str, index: ProteinIndex
    ) -> tuple[dict[str, np.ndarray], NDArray[np.bool_]]:
        """One side's protein and positions, and whether they run past its end."""
        protein, shift = index.resolve(batch[side])
        if protein.min() == AMBIGUOUS:
            row = int(protein.argmin())
            name = batch[side][row].as_py()
            cause = f"the {side} {name!r} could be any of {listed(index.proteins_named(name))}"
            remedy = "Give those proteins names that the tool leaves as they are, and search again"
            raise InputError(self.files[file[row]].path, cause, remedy, batch["line"][row].as_py())
        if not self.layout.has_positions:
            return {side: protein}, np.zeros(len(batch), bool)
        start, end = (np.minimum(batch[f"{side[0]}{name}"].to_numpy(), 1 << 40) + shift for name in ("start", "end"))
        length = index.lengths[protein]
        if (is_too_long := end > length).any():
            # Tools align a final stop codon as they do a residue.
            is_on_stop = (end == length + 1) & (start <= length) & index.has_stop[protein]
            end, is_too_long = end - is_on_stop, is_too_long & ~is_on_stop
        positions = {f"{side[0]}start": start.astype(np.int32), f"{side[0]}end": end.astype(np.int32)}
        return {side: protein, **positions}, is_too_long

    def _targets_as_queries(self, batch: pa.Table, target: NDArray[np.int32]) -> NDArray[np.int32]:
        """A protein's hit on itself is no misfit, even if the relative lacks it."""
        assert self.targets is not None
        if self.targets is self.queries:
            return target
        as_query = self.targets.numbers_in(self.queries)[target]
        if (is_unknown := target == UNKNOWN).any():
            as_query[is_unknown] = self.queries.resolve(batch["target"])[0][is_unknown]
        return as_query

    def _refuse_misfits(self) -> None:
        n_known = self._n_rows - self.n_foreign_queries
        n_unknown, n_too_long = self._count(_UNKNOWN_TARGET), self._count(_TOO_LONG)
        if self._n_rows and not n_known:
            cause = f"none of the search's {self._n_rows:,} rows names a query of the study"
            raise self._other_names(cause, self._dropped[_FOREIGN], self._dropped[_FOREIGN].query, self.queries)
        if 2 * (n_unknown + n_too_long) > n_known and n_unknown >= n_too_long:
            assert self.targets is not None
            first = self._dropped[_UNKNOWN_TARGET]
            cause = f"{n_unknown + n_too_long:,} of {n_known:,} hits do not fit the study; most {_UNKNOWN_TARGET}"
            raise self._other_names(cause, first, first.target, self.targets)
        # One stray hit in a small file shows nothing.
        if n_too_long > max(1, MAX_SHARE_PAST_THE_END * n_known) or 2 * n_too_long > n_known:
            first = self._dropped[_TOO_LONG]
            cause = f"{n_too_long:,} of {n_known:,} hits ({n_too_long / n_known:.0%}) {_TOO_LONG}, such as {first.pair}"
            remedy = (
                "Either the query's and the target's positions are swapped, which `columns` can mend, "
                "or the search ran on other sequences than the study's, such as another release"
            )
            raise InputError(first.file.path, cause, remedy, first.line)

    def _other_names(self, cause: str, first: Dropped, name: str, index: ProteinIndex) -> InputError:
        ours = listed(index.accessions[:1].to_pylist())
        cause = f"{cause}: the file has names such as {name:.60}, and the study such as {ours:.60}"
        return InputError(first.file.path, cause, f"{_WRONG_FILE}, or the tool renamed the proteins", first.line)
