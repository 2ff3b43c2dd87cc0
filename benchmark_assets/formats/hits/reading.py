"""The formats of a tool's hits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits import hmmer
from benchmark_assets.formats.hits.columns import BLAST_COLUMNS, EVALUE, score_name, wanted_columns
from benchmark_assets.formats.text.cells import refuse_rows
from benchmark_assets.formats.text.intervals import refuse_bad_intervals
from benchmark_assets.formats.text.tables import (
    MissingColumnsError,
    RaggedRowError,
    plain,
    read_batches,
    read_headerless,
)
from benchmark_assets.formats.truth.interproscan import read_interproscan
from benchmark_assets.study.layout import Layout

# Ranked as if they were bits, E-values give scores that look plausible.
TINY_SCORE = 1e-6
MAX_TINY_SHARE = 0.01

_NEEDS_COORDINATES = (
    "A file with no coordinates on the query and the target cannot be scored. If it has them, and a score, "
    "name them with `columns` and `score`"
)


def read_hits(file: Path, layout: Layout, with_evalue: bool = False) -> Iterator[pa.Table]:
    """Batches of query, qstart, qend, score and line, with target, tstart and tend, or with family. All 1-based."""
    n_rows = n_tiny = 0
    for batch in _batches(file, layout, with_evalue):
        n_rows += len(batch)
        scores = batch["score"].to_numpy()
        n_tiny += int(((scores > 0) & (scores < TINY_SCORE)).sum())
        for start, end in (("qstart", "qend"), ("tstart", "tend")):
            if start in batch.column_names:
                if layout.zero_based:
                    batch = batch.set_column(batch.column_names.index(start), start, pc.add(batch[start], 1))
                refuse_bad_intervals(file, batch, start, end, "If the file counts from 0, set `zero_based: true`")
        is_infinite = pc.equal(batch["score"], -float("inf")) if is_lower_better(layout) else pc.is_inf(batch["score"])
        refuse_rows(file, batch, is_infinite, "the score is {score}", "For E-values, set `lower_is_better: true`")
        yield batch
    if n_tiny > MAX_TINY_SHARE * n_rows and layout.lower_is_better is None and not is_lower_better(layout):
        cause = f"{n_tiny:,} of its {n_rows:,} scores lie between 0 and {TINY_SCORE:g}, as E-values do"
        raise InputError(file, cause, "Say which way they rank, with `lower_is_better: true` or `false`")


def is_lower_better(layout: Layout) -> bool:
    if layout.lower_is_better is not None:
        return layout.lower_is_better
    score = plain(score_name(layout) or "")
    return "evalue" in score or "pvalue" in score


def _batches(file: Path, layout: Layout, with_evalue: bool) -> Iterator[pa.Table]:
    columns = wanted_columns(file, layout) + [EVALUE] * with_evalue
    try:
        if layout.hit_format.syntax == "hmmer":
            yield from hmmer.read_domain_table(file, layout, columns)
        elif layout.format == "interproscan":
            named = [replace(column, name=column.headers[0] if column.headers else column.name) for column in columns]
            ours = [*(column.name for column in columns), "line"]
            yield from (batch.rename_columns(ours) for batch in read_interproscan(file, named))
        elif layout.format == "blast":
            yield from read_headerless(file, list(layout.columns or BLAST_COLUMNS), columns)
        else:
            yield from read_batches(file, columns)
    except MissingColumnsError as error:
        remedy = "Name the file's columns with `columns`" if layout.format == "calls" else _NEEDS_COORDINATES
        if error.missing == ["score"]:
            remedy = "Name the column to rank by with `score`"
        elif len(error.missing) == len(columns) and layout.format == "table":
            remedy = f"A table without a header is `format: blast`. {remedy}"
        raise InputError(file, error.cause, remedy, error.line) from error
    except RaggedRowError as error:
        if layout.format == "blast" and not layout.columns and error.line == 1:
            remedy = f"These are not BLAST's standard columns. {_NEEDS_COORDINATES}"
            raise InputError(file, error.cause, remedy, error.line) from error
        raise
