"""Projected calls: a target's whole annotation, carried along a hit to the query. Names are numbers, scores merits."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import packed, ranges, starts_run
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.calls.dedup import best_of_runs, survivors

# Of a call's hits with the best score, the first by these is cited.
_BEST_HIT = ("target", "tstart", "tend", "file", "line")
_ON_TARGET = ("annotation_start", "annotation_end")
# What each column of `projected_calls` is computed from.
_PLACING = ("hits.qstart", "hits.qend", "hits.tstart", "hits.tend", "annotations.start", "annotations.end")
LINEAGE = {
    "protein": ["hits.query"],
    "family": ["annotations.family", "hits.family"],
    "start": _PLACING,
    "end": [*_PLACING, "proteins.length"],
    "n_hits": ["hits.file", "hits.line"],
    **{name: [f"hits.{name}"] for name in ("score", *_BEST_HIT)},
    **{name: [f"annotations.{name.removeprefix('annotation_')}"] for name in _ON_TARGET},
}


class Carrier:
    """Carries the annotations of one relative."""

    def __init__(self, annotations: pa.Table) -> None:
        ordered = annotations.sort_by("protein")
        target, self._family, self._start, self._end = (
            ordered[name].to_numpy() for name in ("protein", "family", "start", "end")
        )
        # The extra, last entry is for the targets that come after every annotated one.
        self._n_annotations = np.bincount(target, minlength=target.max(initial=0) + 2)
        self._first = self._n_annotations.cumsum() - self._n_annotations

    def pairs(self, target: Integers, tstart: Integers, tend: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Each hit with each annotation that it carries: they share half of the annotation, or half of the hit."""
        for hit, annotation in ranges(
            self._first.take(target, mode="clip"), self._n_annotations.take(target, mode="clip")
        ):
            start, end, hit_start, hit_end = self._start[annotation], self._end[annotation], tstart[hit], tend[hit]
            shared = np.minimum(end, hit_end) - np.maximum(start, hit_start) + 1
            carries = np.flatnonzero(shared > np.minimum(end - start, hit_end - hit_start) // 2)
            yield hit[carries], annotation[carries]

    def carried(self, hits: pa.Table, query_lengths: Integers) -> pa.Table:
        """A row for each `hit` and annotation that it carries: the `family`, `start` and `end` of the call."""
        query, qstart, qend, target, tstart, tend = (
            hits[name].to_numpy() for name in ("query", "qstart", "qend", "target", "tstart", "tend")
        )
        slices = []
        for hit, annotation in self.pairs(target, tstart, tend):
            start, end = self._start[annotation], self._end[annotation]
            first, last = project(qstart[hit], qend[hit], tstart[hit], tend[hit], start, end)
            columns = {
                "family": self._family[annotation],
                "start": np.maximum(first, 1).astype(np.int32),
                "end": np.minimum(last, query_lengths[query[hit]]).astype(np.int32),
            }
            slices.append(pa.table({"hit": hit, **columns, "annotation_start": start, "annotation_end": end}))
        return pa.concat_tables(slices)


def project(
    qstart: Integers, qend: Integers, tstart: Integers, tend: Integers, start: Integers, end: Integers
) -> tuple[Integers, Integers]:
    """Where an annotation falls on the query: stretched as the hit is within it, and one to one beyond it."""
    on_query, on_target = qend.astype(np.int64) - qstart + 1, tend - tstart + 1
    first, last = np.maximum(start, tstart), np.minimum(end, tend)
    # Gaps move a single residue by about the difference of the two lengths.
    slack = np.abs(on_query - on_target) * (start == end)
    return (
        qstart + (first - tstart) * on_query // on_target - (first - start) - slack,
        qstart + ((last - tstart + 1) * on_query - 1) // on_target + (end - last) + slack,
    )


def as_carried(direct_hits: pa.Table) -> pa.Table:
    """A direct tool names the family and the place itself."""
    columns = {"family": direct_hits["family"], "start": direct_hits["qstart"], "end": direct_hits["qend"]}
    unknown = dict.fromkeys(_ON_TARGET, pa.nulls(len(direct_hits), pa.int32()))
    return pa.table({"hit": np.arange(len(direct_hits)), **columns, **unknown})


def projected_calls(hits: pa.Table, carried: pa.Table) -> pa.Table:
    """Merges equal calls, applies the dedup rule, and gives each call that stays its best hit."""
    hit, family, start, end = (carried[name].to_numpy() for name in ("hit", "family", "start", "end"))
    owner = packed(packed(hits["setting"].to_numpy(), hits["query"].to_numpy())[hit], family)
    call = packed(owner, start, end)
    order = np.argsort(call)
    is_first, merit = starts_run(call[order]), hits["score"].to_numpy()[hit[order]]
    distinct, best_merit = order[is_first], np.maximum.reduceat(merit, np.flatnonzero(is_first))
    stays = np.zeros(len(distinct), bool)
    stays[survivors(owner[distinct], start[distinct], end[distinct], best_merit)] = True

    behind = np.flatnonzero(stays[is_first.cumsum() - 1])
    rows, number = order[behind], is_first[behind].cumsum() - 1
    # A hit can carry two copies of a domain to one place.
    pairs = np.sort(number * len(hits) + hit[rows])
    n_hits = np.bincount(pairs[starts_run(pairs)] // max(1, len(hits)))
    best = best_of_runs(is_first[behind], merit[behind])
    calls = carried.take(rows[best])
    cited = (
        hits.select(["setting", "query", "score", *_BEST_HIT]).take(calls["hit"]).rename_columns({"query": "protein"})
    )
    calls = pa.table([*cited.columns, *calls.columns, number[best]], [*cited.column_names, *calls.column_names, "call"])
    calls = calls.sort_by([(name, "ascending") for name in ("call", *_BEST_HIT, *_ON_TARGET)])
    return (
        calls.filter(starts_run(calls["call"].to_numpy()))
        .drop_columns(["call", "hit"])
        .append_column("n_hits", [n_hits])
    )
