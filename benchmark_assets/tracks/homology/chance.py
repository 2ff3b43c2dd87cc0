"""Counting the pairs that can only be chance: those of a decoy, and those of two SCOP folds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.table import Table
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.study.layout import Layout
from benchmark_assets.tracks.homology.pairs.tally import CLAIMED_EVALUES, Tally
from benchmark_assets.tracks.homology.pairs.truth import Flags


@dataclass(frozen=True)
class Chance:
    """The pairs that pass one cutoff."""

    labels: Mapping[str, Any]
    by_query: Integers | None
    note: str | None = None


class EvalueTally(Tally):
    """By the E-value that the tool claims for them."""

    def __init__(self, layout: Layout, n_queries: int, n_targets: int) -> None:
        super().__init__(CLAIMED_EVALUES, True, n_queries, n_targets)
        # A file without rows shows no column, so the format must tell.
        is_standard_blast = layout.format == "blast" and not layout.columns
        self._has_evalues = is_standard_blast or "evalue" in [*layout.hit_format.fields, *(layout.columns or ())]

    def add_rows(self, rows: pa.Table, is_chance: Flags | bool = True) -> None:
        if rows["evalue"].null_count < len(rows):
            self._has_evalues = True
            query, target, evalue = (rows[name].to_numpy() for name in ("query", "target", "evalue"))
            self.add(query, target, evalue, is_chance)

    def found(self, column: str) -> Iterator[Chance]:
        """Nothing, if the files have no E-values."""
        highest = (
            f"the highest E-value in the files is {self.worst:.2g}" if self.worst >= 0 else "the files have no hit"
        )
        for evalue, by_query in zip(CLAIMED_EVALUES, self.counts(), strict=True) if self._has_evalues else ():
            # A tool that stops at an E-value of 10 reports its last pairs a little under it.
            is_cut_off = self.worst < evalue / 2
            yield Chance({column: evalue}, by_query, f"perhaps a lower bound: {highest}" if is_cut_off else None)


def write_chance(
    work: Work[Any], tables: tuple[type[Table], type[Table]], queries: pa.Array, found: Iterable[Chance]
) -> None:
    """Writes a table of rates, and one of the queries behind them."""
    names, rates, counts = queries.to_pylist(), [], []
    for chance in found:
        rates.append({**chance.labels, "note": chance.note})
        if chance.by_query is not None:
            rates[-1]["pairs_per_query"] = chance.by_query.mean()
            counts += [
                {**chance.labels, "query": q, "n_pairs": n} for q, n in zip(names, chance.by_query, strict=True) if n
            ]
    for table, rows in zip(tables, (rates, counts), strict=True):
        work.write(table, table.from_rows(rows))
