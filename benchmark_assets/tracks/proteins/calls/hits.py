"""Reading each search's files into hits that fit the study."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats import names
from benchmark_assets.formats.hits.reading import is_lower_better, read_hits
from benchmark_assets.formats.text.lines import COMPRESSIONS
from benchmark_assets.formats.text.tables import PARQUET_SUFFIXES
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.searches.finding import find_searches
from benchmark_assets.searches.protein_index import UNKNOWN, ProteinIndex
from benchmark_assets.store.records import Facts, InputFile, describe
from benchmark_assets.tracks.proteins.calls.tables import Hits
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Proteins
from benchmark_assets.tracks.proteins.searching import SPACE

# Later steps hold one part of a search in memory at a time. All hits of a query are in the same part.
PART_BYTES = 16_000_000
MAX_PARTS = 200
TYPICAL_COMPRESSION = 5
ROWS_PER_WRITE = 125_000
MAX_HELD_ROWS = 3_000_000

WITHIN_SEQUENCES = Check("hits_fit_sequences", "Every stored hit lies within its query and its target.")
ALL_KEPT = Check(
    "hits_fit_study", "No hit was dropped for an unknown protein or an end past its sequence.", is_blocking=False
)
_FOREIGN = "name a query outside the study"
_UNKNOWN_TARGET = "name a target that the relative lacks"
_TOO_LONG = "end past a sequence"


class Loose(Facts, frozen=True, extra="allow"):
    pass


def plan(planner: Planner) -> Iterator[Task]:
    for search in find_searches(planner, SPACE):
        entry = search.entry
        uses = [planner.select(Proteins, relative=side) for side in dict.fromkeys([None, search.labels["relative"]])]
        yield Task(
            search.labels,
            [*uses, planner.select(Annotations)] if entry.is_direct else uses,
            search.files,
            {"layout": entry.layout, "chunks": entry.chunks},
            refused=search.refusal,
            facts=Loose(
                format=entry.format,
                version=search.version,
                dedup=entry.dedup,
                lower_is_better=is_lower_better(entry.layout),
            ),
        )


def build(work: Work) -> pa.Table:
    return pa.concat_tables(Hits.conform(part, work.labels) for _, part in _parts(work))


def _parts(work: Work) -> Iterator[tuple[int, pa.Table]]:
    _require_whole_search(work)
    fitter = _Fitter(work)
    n_parts = min(MAX_PARTS, math.ceil(sum(map(_text_bytes, work.files)) / PART_BYTES) or 1)
    unwritten = set(range(n_parts))
    for file in work.files:
        fitting = (fitter.fitting(file, batch) for batch in read_hits(file.path, work.params["layout"]))
        for part, hits in _by_part(fitting, n_parts):
            unwritten.discard(part)
            yield part, fitter.named(file, hits)
    yield from ((part, Hits.from_rows([])) for part in unwritten)
    fitter.conclude()


def _require_whole_search(work: Work) -> None:
    if work.params["chunks"] not in (None, len(work.files)):
        cause = f"the search has {len(work.files)} files, and the study says `chunks: {work.params['chunks']}`"
        raise InputError(listed((file.name for file in work.files), 2), cause, "Add or remove files, or correct that")
    stems = Counter(file.path.with_suffix("") if file.path.suffix in COMPRESSIONS else file.path for file in work.files)
    if (twice := stems.most_common(1)[0])[1] > 1:
        raise InputError(twice[0], "it is there both compressed and not", "Keep one, once it is complete")


def _text_bytes(file: InputFile) -> int:
    return file.size * (TYPICAL_COMPRESSION if file.path.suffix in (*COMPRESSIONS, *PARQUET_SUFFIXES) else 1)


def _by_part(batches: Iterable[pa.Table], n_parts: int) -> Iterator[tuple[int, pa.Table]]:
    """Gathers batches first, so that a shuffled file is not written a few rows at a time."""
    held: list[pa.Table] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= min(MAX_HELD_ROWS, ROWS_PER_WRITE * n_parts):
            yield from _split(held, n_parts)
            held = []
    if held:
        yield from _split(held, n_parts)


def _split(batches: list[pa.Table], n_parts: int) -> Iterator[tuple[int, pa.Table]]:
    hits = pa.concat_tables(batches).combine_chunks()
    parts = (hits["query"].to_numpy() % n_parts).astype(np.uint8)
    rows = np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts))[:-1])
    return ((part, hits.take(chosen)) for part, chosen in enumerate(rows) if len(chosen))


class _Fitter:
    """Keeps the hits that fit the study's proteins, and counts the others."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.relative = work.labels["relative"]
        self.queries = ProteinIndex(work.table(Proteins, ["protein", "length"], relative=None))
        self.targets = ProteinIndex(work.table(Proteins, ["protein", "length"], relative=self.relative))
        self.n_rows = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, tuple[InputFile, int, str]] = {}
        self.families: set[str] = set()

    def fitting(self, file: InputFile, batch: pa.Table) -> pa.Table:
        """The batch's fitting hits, with proteins as numbers."""
        query, shift = self.queries.resolve(batch["query"])
        hits = {"query": query, **{end: batch[end].to_numpy() + shift for end in ("qstart", "qend")}}
        keep = np.ones(len(batch), bool)
        misfits = {_FOREIGN: query == UNKNOWN, _TOO_LONG: hits["qend"] > self.queries.lengths[query]}
        if self.relative:
            target, shift = self.targets.resolve(batch["target"])
            hits |= {"target": target, **{end: batch[end].to_numpy() + shift for end in ("tstart", "tend")}}
            keep = ~self._is_self_hit(batch, query, target)
            too_long = misfits.pop(_TOO_LONG) | (hits["tend"] > self.targets.lengths[target])
            misfits |= {_UNKNOWN_TARGET: target == UNKNOWN, _TOO_LONG: too_long}
        else:
            hits["family"] = names.renamed(batch["family"], names.family)
            self.families.update(pc.unique(hits["family"]).to_pylist())
        self.n_rows += len(batch)
        for reason, is_misfit in misfits.items():
            if len(rows := np.flatnonzero(is_misfit & keep)):
                self.dropped[reason] += len(rows)
                row = batch.slice(rows[0], 1).to_pylist()[0]
                pair = f"{row['query']:.40} on {row.get('target') or row['family']:.40}"
                self.examples.setdefault(reason, (file, row["line"], pair))
                keep[rows] = False
        table = pa.table({**hits, "score": batch["score"], "line": batch["line"]})
        return table if keep.all() else table.filter(keep)

    def named(self, file: InputFile, hits: pa.Table) -> pa.Table:
        absent = ("family",) if self.relative else ("target", "tstart", "tend")
        columns = {name: pa.nulls(len(hits), Hits.arrow_schema().field(name).type) for name in absent}
        columns |= dict(zip(hits.column_names, hits.columns, strict=True))
        columns |= {"query": self.queries.accessions.take(hits["query"]), "file": pa.repeat(file.name, len(hits))}
        if self.relative:
            columns["target"] = self.targets.accessions.take(hits["target"])
        return pa.table(columns)

    def conclude(self) -> None:
        """Refuses a search that is not of this study, and otherwise reports what was dropped."""
        n_known = self.n_rows - self.dropped[_FOREIGN]
        n_misfits = self.dropped[_UNKNOWN_TARGET] + self.dropped[_TOO_LONG]
        if self.n_rows and not n_known:
            raise self._wrong_file(_FOREIGN, f"none of the search's {self.n_rows:,} rows names a query of the study")
        if 2 * n_misfits > n_known:
            reason = max((_UNKNOWN_TARGET, _TOO_LONG), key=self.dropped.__getitem__)
            raise self._wrong_file(reason, f"{n_misfits:,} of {n_known:,} hits do not fit the study; most {reason}")
        if self.families and self.families.isdisjoint(self.work.table(Annotations, ["family"])["family"].to_pylist()):
            cause = f"none of its families ({listed(sorted(self.families), 3)}) is in any truth set"
            raise InputError(self.work.files[0].path, cause, "Name families as the truth sets do, by accession")
        self.work.note(Loose(n_foreign_queries=self.dropped[_FOREIGN]))
        for reason, (file, line, pair) in self.examples.items():
            detail = f"hit(s) of {describe(self.work.labels)} {reason}, such as {pair} ({file.name}, line {line})"
            self.work.warn(ALL_KEPT, self.dropped[reason], detail)

    def _is_self_hit(self, batch: pa.Table, query: np.ndarray, target: np.ndarray) -> np.ndarray:
        if (target == UNKNOWN).any():
            target_as_query = self.queries.resolve(batch["target"])[0]
        else:
            target_as_query = self.queries.numbers_of(self.targets.accessions)[target]
        return np.asarray((target_as_query == query) & (query != UNKNOWN))

    def _wrong_file(self, reason: str, cause: str) -> InputError:
        file, line, pair = self.examples[reason]
        remedy = "Either it is the wrong file for this search, or query and target are swapped"
        return InputError(file.path, f"{cause}, such as {pair}", remedy, line)


STEP = Step(
    [
        Asset(
            Hits,
            reads=[SearchFiles, BaselineRuns, Proteins, Annotations],
            checks=[WITHIN_SEQUENCES, ALL_KEPT],
            storage=Storage.BULKY,
        )
    ],
    "searches",
    plan,
    build,
    lambda study: study.has_domains,
    survives_refusals=True,
    on_workers=True,
)
