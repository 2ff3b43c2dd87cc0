"""The task records inside Nextflow's HTML execution report. Its scripts, paths and environments are not kept."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from benchmark_assets.errors import InputError
from benchmark_assets.formats.nextflow.fields import FIELDS, task_records
from benchmark_assets.formats.text.cells import typed_table
from benchmark_assets.formats.text.lines import read_chunks

_PAGE_START = re.compile(rb"\W*<(!doctype html|html)", re.IGNORECASE)
_DATA_START = re.compile(r'window\.data\s*=\s*\{\s*"trace"\s*:\s*(\[|null)')
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
# JavaScript's \' is not JSON. Escaped backslashes are matched too, so that \\' keeps its backslash.
_ESCAPED_APOSTROPHE = re.compile(r"(\\\\)|\\(')")


def is_report(file: Path) -> bool:
    return ".html" in file.suffixes or bool(_PAGE_START.match(next(read_chunks(file, 1024), b"")))


def read_report(file: Path) -> pa.Table:
    records = list(_records(file, b"".join(read_chunks(file)).decode(errors="replace")))
    cells = {
        field.name: pa.array([_cell(record.get(field.name)) for _, record in records], pa.binary()) for field in FIELDS
    }
    return task_records(file, typed_table(file, cells, FIELDS, np.array([line for line, _ in records], np.int64)))


def _cell(value: object) -> bytes | None:
    return None if value is None else str(value).encode(errors="replace")


def _records(file: Path, page: str) -> Iterator[tuple[int, dict[str, Any]]]:
    if not (start := _DATA_START.search(page)):
        raise InputError(file, "the page has no task records", "Give the report that -with-report writes, or a trace")
    line = page.count("\n", 0, start.end()) + 1
    if start[1] == "null":
        cause = "Nextflow left the tasks out, as it does above report.maxTasks"
        raise InputError(file, cause, "Raise that setting, or give a trace that has cpus in trace.fields", line)
    data, at = _ESCAPED_APOSTROPHE.sub(r"\1\2", page[start.end() :]), 0
    decoder = json.JSONDecoder(strict=False)
    while (gap := _BETWEEN_RECORDS.match(data, at)) and not data.startswith("]", gap.end()):
        line += gap[0].count("\n")
        try:
            record, at = decoder.raw_decode(data, gap.end())
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict):
            raise InputError(file, "its task records are cut short or damaged", "Copy the report again", line)
        yield line, record
        line += data.count("\n", gap.end(), at)
