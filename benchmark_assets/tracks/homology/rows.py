"""Between the rows of tables, which have names, and the engine's arrays, which have numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.codes import encoded, row_codes
from benchmark_assets.formats.text.parallel import parse_ahead
from benchmark_assets.searches.protein_index import UNKNOWN
from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.store.records import Labels
from benchmark_assets.tracks.homology.pairs.sieve import Pairs, Sieve
from benchmark_assets.tracks.homology.pairs.truth import PairTruth

PAIR_COLUMNS = ("query", "target", "score")
SENSITIVITY_COLUMNS = ("tool", "setting", "level", "query", "sensitivity")


def numbers(names: pa.Array | pa.ChunkedArray, known: pa.Array) -> Integers:
    """Each name's place among the known ones, or UNKNOWN."""
    coded = (names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names).dictionary_encode()
    return np.asarray(pc.index_in(coded.dictionary, known).fill_null(UNKNOWN).to_numpy().take(coded.indices))


def merit_of(scores: Reals, lower_is_better: bool) -> Reals:
    """Also the scores of merits."""
    return 0.0 - scores if lower_is_better else scores


def judged(truth: PairTruth, query: Integers, target: Integers, merit: Reals) -> Pairs:
    """A pair with a protein that has no annotation is ignored."""
    known = np.flatnonzero((query != UNKNOWN) & (target != UNKNOWN))
    return Pairs.of_rows(truth, query.take(known), target.take(known), merit.take(known))


def sift(
    parts: Iterable[pa.Table], truths: Sequence[PairTruth], lower_is_better: bool, threads: int = 1
) -> list[Pairs]:
    """One search's stored rows, read once for all these truths."""

    def of_part(part: pa.Table) -> list[Pairs]:
        merit = merit_of(part["score"].to_numpy(), lower_is_better)
        return [
            judged(truth, numbers(part["query"], truth.queries), numbers(part["target"], truth.targets), merit)
            for truth in truths
        ]

    sieves = [Sieve(truth) for truth in truths]
    for found in parse_ahead(of_part, parts, threads):
        for sieve, rows in zip(sieves, found, strict=True):
            sieve.add(rows)
    return [sieve.pairs() for sieve in sieves]


def named(pairs: Pairs, truth: PairTruth, lower_is_better: bool) -> pa.Table:
    names = encoded(pairs.query, truth.queries), encoded(pairs.target, truth.targets)
    return pa.table([*names, merit_of(pairs.merit, lower_is_better)], list(PAIR_COLUMNS))


def with_labels(labels: Labels, rows: pa.Table) -> pa.Table:
    for name, label in labels.items():
        rows = rows.append_column(name, pa.repeat(pa.scalar(label, pa.string()), len(rows)))
    return rows


def split(rows: pa.Table, by: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], pa.Table]]:
    """The other columns, for each distinct value of some."""
    codes = row_codes(rows, by)
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    keys = rows.select(by).take(order[starts]).to_pylist()
    others = rows.drop_columns(by).take(order)
    for key, start, length in zip(keys, starts, np.diff(starts, append=len(rows)), strict=True):
        yield tuple(key.values()), others.slice(start, length)


def sensitivities_by_search(rows: pa.Table, truth: PairTruth) -> dict[tuple[Any, ...], Reals]:
    """From rows of `query_sensitivities`: each query's, or NaN if it is not asked, by tool, setting and level."""
    rows = rows.append_column("number", pa.array(numbers(rows["query"], truth.queries)))
    found = {}
    for search, own in split(rows, ["tool", "setting", "level"]):
        found[search] = np.full(len(truth.queries), np.nan)
        found[search][own["number"].to_numpy()] = own["sensitivity"].to_numpy()
    return found
