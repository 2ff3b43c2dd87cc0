"""One file of a tool's hits, in any format."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.hits import blast, hmmer
from benchmark_assets.formats.hits.columns import score_name, wanted_columns
from benchmark_assets.formats.hits.direction import STATE_DIRECTION, is_lower_better, is_name_in_doubt
from benchmark_assets.formats.hits.remarks import HitBatches, Remarks
from benchmark_assets.formats.text.cells import Column, refuse_rows
from benchmark_assets.formats.text.intervals import refuse_bad_intervals
from benchmark_assets.formats.text.tables import MissingColumnsError, RaggedRowError, read_batches
from benchmark_assets.formats.truth.interproscan import read_interproscan
from benchmark_assets.study.layout import Layout

# Ranked as if they were bits, E-values give scores that look plausible.
TINY_SCORE = 1e-6
MAX_TINY_SHARE = 0.01

_NEEDS_COORDINATES = (
    "If the file has positions on the query and the target, and a score, name them with `columns` and `score`. "
    "A file with no coordinates is scored on its pairs: use `format: pairs`, or list its `columns`"
)


def _read_table(file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> HitBatches:
    yield from read_batches(file, columns, threads)
    return Remarks()


def _read_interproscan(file: Path, layout: Layout, columns: Sequence[Column], threads: int) -> HitBatches:
    fields = layout.hit_format.fields
    yield from read_interproscan(file, {**fields, "score": fields["evalue"]}, columns)
    return Remarks()


_READERS: dict[str, Callable[[Path, Layout, Sequence[Column], int], HitBatches]] = {
    "blast": blast.read_blast,
    "table": _read_table,
    "hmmer": hmmer.read_domain_table,
    "pfam_scan": hmmer.read_pfam_scan,
    "interproscan": _read_interproscan,
}


def read_hits(file: Path, layout: Layout, extras: Sequence[Column] = (), threads: int = 1) -> HitBatches:
    """Batches of query, target or family, any positions (from 1), score, line, and the `extras` (null if absent)."""
    if is_name_in_doubt(layout):
        cause = f"the name {score_name(layout)!r} does not tell whether a higher or a lower score is better"
        raise InputError(file, cause, STATE_DIRECTION)
    columns = [*wanted_columns(file, layout), *extras]
    kept = [*(column.name for column in columns), "line"]
    batches = _READERS[layout.hit_format.syntax](file, layout, columns, threads)
    n_rows = n_tiny = 0
    while True:
        try:
            batch = next(batches).select(kept)
        except StopIteration as end:
            remarks: Remarks = end.value
            break
        except (MissingColumnsError, RaggedRowError) as error:
            raise _explained(error, layout) from error
        scores = batch["score"].to_numpy()
        n_rows += len(batch)
        n_tiny += int(np.count_nonzero((scores > 0) & (scores < TINY_SCORE)))
        _require_sound_scores(file, batch, layout)
        yield _with_sound_intervals(file, batch, layout)
    if n_tiny > MAX_TINY_SHARE * n_rows and layout.lower_is_better is None and not is_lower_better(layout):
        cause = f"{n_tiny:,} of its {n_rows:,} scores lie between 0 and {TINY_SCORE:g}, as E-values do"
        raise InputError(file, cause, STATE_DIRECTION)
    return remarks


def _require_sound_scores(file: Path, batch: pa.Table, layout: Layout) -> None:
    scores = batch["score"]
    if (values := scores.to_numpy()).min(initial=0) >= 0 and values.max(initial=0) < np.inf:
        return
    is_infinite = pc.equal(scores, -float("inf")) if is_lower_better(layout) else pc.is_inf(scores)
    refuse_rows(file, batch, is_infinite, "the score is {score}", "For E-values, set `lower_is_better: true`")
    if layout.lower_is_better is None and is_lower_better(layout):
        refuse_rows(file, batch, pc.less(scores, 0), "the score is {score}, so it is not an E-value", STATE_DIRECTION)


def _with_sound_intervals(file: Path, batch: pa.Table, layout: Layout) -> pa.Table:
    for start, end in (("qstart", "qend"), ("tstart", "tend")):
        if start in batch.column_names:
            if layout.zero_based:
                batch = batch.set_column(batch.column_names.index(start), start, pc.add(batch[start], 1))
            refuse_bad_intervals(file, batch, start, end, "If the file counts from 0, set `zero_based: true`")
    return batch


def _explained(error: InputError, layout: Layout) -> InputError:
    """A table reader's refusal, with a remedy in the study's terms."""
    remedy = error.remedy
    if isinstance(error, MissingColumnsError):
        has_sides = layout.has_positions and not layout.hit_format.is_direct
        remedy = _NEEDS_COORDINATES if has_sides else "Name the file's columns with `columns`"
        if error.missing == ["score"]:
            remedy = "Name the column to rank by with `score`"
        elif {"query", "target", "score"} <= {*error.missing} and layout.format != "blast":
            remedy = f"A table without a header is `format: blast`. {remedy}"
    elif layout.format == "blast" and not layout.columns and error.line == 1:
        remedy = f"These are not BLAST's standard columns. {_NEEDS_COORDINATES}"
    return InputError(error.file, error.cause, remedy, error.line)
