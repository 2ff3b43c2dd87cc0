"""Reading one search's files into the hits that fit the study's proteins, for any track."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats import names
from benchmark_assets.formats.hits.reading import is_lower_better, read_hits
from benchmark_assets.formats.text.lines import COMPRESSIONS
from benchmark_assets.searches.protein_index import UNKNOWN, ProteinIndex
from benchmark_assets.store.records import InputFile
from benchmark_assets.study.layout import Layout

_FOREIGN = "name a query outside the study"
_UNKNOWN_TARGET = "name a target that the relative lacks"
_TOO_LONG = "end past a sequence"


@dataclass
class Dropped:
    """The hits that were left out for one reason, and the first of them."""

    reason: str
    count: int
    pair: str
    file: InputFile
    line: int

    def warning(self, search: str) -> str:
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
    ) -> None:
        self.files, self.layout, self.queries, self.targets = files, layout, queries, targets
        self.lower_is_better = is_lower_better(layout)
        self.families: set[str] = set()
        self._with_evalue = with_evalue
        self._n_rows = 0
        self._dropped: dict[str, Dropped] = {}

    def __iter__(self) -> Iterator[pa.Table]:
        self._require_whole_search()
        for number, file in enumerate(self.files):
            for batch in read_hits(file.path, self.layout, self._with_evalue):
                yield self._fitting(number, batch)
        self._refuse_misfits()

    @property
    def dropped(self) -> list[Dropped]:
        return list(self._dropped.values())

    @property
    def n_foreign_queries(self) -> int:
        """The rows whose query is not one of the study's."""
        return self._count(_FOREIGN)

    def _count(self, reason: str) -> int:
        return self._dropped[reason].count if reason in self._dropped else 0

    def _require_whole_search(self) -> None:
        files, chunks = self.files, self.layout.chunks
        if chunks not in (None, len(files)):
            cause = f"the search has {len(files)} files, and the study says `chunks: {chunks}`"
            raise InputError(listed((file.name for file in files), 2), cause, "Add or remove files, or correct that")
        stems = Counter(file.path.with_suffix("") if file.path.suffix in COMPRESSIONS else file.path for file in files)
        if (twice := stems.most_common(1)[0])[1] > 1:
            raise InputError(twice[0], "it is there both compressed and not", "Keep one, once it is complete")

    def _fitting(self, file: int, batch: pa.Table) -> pa.Table:
        query, shift = self.queries.resolve(batch["query"])
        hits = {"query": query}
        keep, too_long = np.ones(len(batch), bool), np.zeros(len(batch), bool)
        if self.layout.has_positions:
            hits |= {end: batch[end].to_numpy() + shift for end in ("qstart", "qend")}
            too_long = hits["qend"] > self.queries.lengths[query]
        misfits = {_FOREIGN: query == UNKNOWN}
        if self.targets:
            hits["target"], shift = self.targets.resolve(batch["target"])
            keep = (self.queries.resolve(batch["target"])[0] != query) | (query == UNKNOWN)
            misfits[_UNKNOWN_TARGET] = hits["target"] == UNKNOWN
            if self.layout.has_positions:
                hits |= {end: batch[end].to_numpy() + shift for end in ("tstart", "tend")}
                too_long |= hits["tend"] > self.targets.lengths[hits["target"]]
        self._n_rows += len(batch)
        for reason, is_misfit in (misfits | {_TOO_LONG: too_long}).items():
            if len(rows := np.flatnonzero(is_misfit & keep)):
                row = batch.slice(rows[0], 1).to_pylist()[0]
                pair = f"{row['query']:.40} on {row.get('target') or row['family']:.40}"
                first = Dropped(reason, 0, pair, self.files[file], row["line"])
                self._dropped.setdefault(reason, first).count += len(rows)
                keep[rows] = False
        columns = {name: values.astype(np.int32, copy=False) for name, values in hits.items()}
        columns |= {name: batch[name] for name in ("score", "line", *["evalue"] * self._with_evalue)}
        if not self.targets:
            columns["family"] = names.renamed(batch["family"], names.family)
            self.families.update(pc.unique(columns["family"]).to_pylist())
        table = pa.table({**columns, "file": np.full(len(batch), file, np.int32)})
        return table if keep.all() else table.filter(keep)

    def _refuse_misfits(self) -> None:
        n_known = self._n_rows - self.n_foreign_queries
        n_misfits = self._count(_UNKNOWN_TARGET) + self._count(_TOO_LONG)
        if self._n_rows and not n_known:
            raise self._wrong_file(_FOREIGN, f"none of the search's {self._n_rows:,} rows names a query of the study")
        if 2 * n_misfits > n_known:
            reason = max((_UNKNOWN_TARGET, _TOO_LONG), key=self._count)
            raise self._wrong_file(reason, f"{n_misfits:,} of {n_known:,} hits do not fit the study; most {reason}")

    def _wrong_file(self, reason: str, cause: str) -> InputError:
        first = self._dropped[reason]
        remedy = "Either it is the wrong file for this search, or query and target are swapped"
        return InputError(first.file.path, f"{cause}, such as {first.pair}", remedy, first.line)
