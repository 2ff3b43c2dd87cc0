"""The fields of a Nextflow task record that cost needs, in either of the two ways that Nextflow writes them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.formats.nextflow.statuses import STATUSES
from benchmark_assets.formats.text.cells import INTEGER, NUMBER, TEXT, Column, refuse_rows, typed_table

_OPTIONAL = ("name", "process", "tag", "hash", "submit", "cpus", "accelerator", "realtime", "peak_rss", "cpu_model")
FIELDS = (Column("status"), *(Column(name, is_optional=True) for name in _OPTIONAL))

MILLISECONDS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
BYTES = {unit: 1024**power for power, unit in enumerate(("B", "KB", "MB", "GB", "TB", "PB"))}
MAX_COUNT, MAX_AMOUNT = 1e7, 1e16
_AS_WRITTEN = "Give the file as Nextflow wrote it"


def task_records(file: Path, fields: pa.Table) -> pa.Table:
    """The columns of `tasks`, from the text of FIELDS and its `line`."""
    status = pc.utf8_upper(fields["status"])
    is_unknown = pc.invert(pc.is_in(status, pa.array(STATUSES)))
    refuse_rows(file, fields, is_unknown, "{status!r:.60} is not a status of Nextflow's", _AS_WRITTEN)
    process, tag = _text(fields["process"]), _text(fields["tag"])
    name = pc.coalesce(_text(fields["name"]), pc.binary_join_element_wise(process, " (", tag, ")", ""), process)
    refuse_rows(file, fields, name.is_null(), "the task has no name", "Add `name` to trace.fields")
    submit_ms, is_local_time = _submit(file, fields)
    return pa.table(
        {
            "name": name,
            "hash": pc.utf8_lower(_text(fields["hash"], "NA")),
            "status": status,
            "cpus": _positive(_amount(file, fields, "cpus", INTEGER, MAX_COUNT)),
            "gpus": _amount(file, fields, "accelerator", NUMBER, MAX_COUNT),
            "realtime_s": pc.divide(_amount(file, fields, "realtime", INTEGER, MAX_AMOUNT, MILLISECONDS), 1000),
            # A task that ends before the first sample reads 0.
            "peak_rss_bytes": _positive(_amount(file, fields, "peak_rss", NUMBER, MAX_AMOUNT, BYTES)),
            "hardware": _text(fields["cpu_model"], "NA"),
            "line": fields["line"],
            "submit_ms": submit_ms,
            "is_local_time": is_local_time,
        }
    )


def _text(cells: pa.ChunkedArray, *also_missing: str) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(cells, pa.array(["-", *also_missing])), None, cells)


def _positive(amounts: pa.ChunkedArray) -> pa.ChunkedArray:
    whole = pc.round(amounts).cast(INTEGER)
    return pc.if_else(pc.greater(whole, 0), whole, None)


def _numbers(file: Path, fields: pa.Table, name: str, kind: pa.DataType, is_other: pa.Array) -> pa.ChunkedArray:
    """A field's plain numbers, and null where it is written some other way."""
    cells = {name: pc.if_else(is_other, None, fields[name]).combine_chunks()}
    return typed_table(file, cells, [Column(name, kind, may_be_blank=True)], fields["line"].to_numpy())[name]


def _amount(
    file: Path, fields: pa.Table, name: str, kind: pa.DataType, most: float, units: Mapping[str, int] = {}
) -> pa.ChunkedArray:
    """Decided value by value: `1m 8s` and `3.4 GB` are converted, and a bare number is in the smallest unit."""
    terms = "".join(rf"(?:(?P<{unit}>\d{{1,9}}(?:\.\d+|,\d\d?)?) ?{unit} ?)?" for unit in units)
    parts = pc.extract_regex(fields[name], f"(?i)^{terms}$")
    amounts = _numbers(file, fields, name, kind, parts.is_valid()).cast(NUMBER, safe=False)
    if parts.null_count < len(parts):
        total = np.zeros(len(fields))
        for unit, size in units.items():
            digits = pc.replace_substring(pc.struct_field(parts, unit).fill_null(""), ",", ".")
            total += size * pc.utf8_lpad(digits, 1, "0").cast(NUMBER).to_numpy()
        amounts = pc.if_else(parts.is_valid(), total.round(), amounts)
    is_absurd = pc.or_(pc.less(amounts, 0), pc.greater(amounts, most))
    refuse_rows(file, fields, is_absurd, f"{name} cannot be {{{name}:.60}}", "Correct it, or write - for unknown")
    return amounts


def _submit(file: Path, fields: pa.Table) -> tuple[pa.ChunkedArray, pa.Array]:
    is_date = pc.match_substring_regex(fields["submit"], r"\d[-/:]\d").fill_null(False)
    dates = [_date(text) for text in pc.if_else(is_date, fields["submit"], pa.scalar(None, TEXT)).to_pylist()]
    stamps = pa.array([date and round(date.replace(tzinfo=date.tzinfo or UTC).timestamp() * 1000) for date in dates])
    cause = "submit {submit!r:.60} is not written like 2021-02-17 17:10:44.480"
    refuse_rows(file, fields, pc.and_(is_date, stamps.is_null()), cause, _AS_WRITTEN)
    is_local_time = pa.array([bool(date and not date.tzinfo) for date in dates], pa.bool_())
    return pc.coalesce(_numbers(file, fields, "submit", INTEGER, is_date), stamps.cast(INTEGER)), is_local_time


def _date(text: str | None) -> datetime | None:
    """Without its time of day, a date could not tell two executions apart."""
    with suppress(ValueError):
        return datetime.fromisoformat(text) if text and ":" in text else None
    return None
