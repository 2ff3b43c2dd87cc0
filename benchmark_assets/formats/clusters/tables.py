"""The tables of the cluster track: known clusters, predictions, aliases and record lengths.

Intervals are 0-based and half-open once they leave this module.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.cells import INTEGER, NUMBER, Column, refuse_rows
from benchmark_assets.formats.text.tables import MissingColumnsError, empty_table, read_table

# Longer than any chromosome that has been assembled.
MAX_POSITION = 10**10

_INTERVAL = [Column("contig"), Column("start", INTEGER), Column("end", INTEGER)]
_CLUSTERS = [Column("cluster_id"), *_INTERVAL, Column("cluster_class", headers=["class"], is_optional=True)]
_PREDICTIONS = [Column("region_id"), *_INTERVAL, Column("p_bgc", NUMBER), Column("predicted_class", is_optional=True)]
_GECCO = [
    Column("region_id", headers=["cluster_id", "bgc_id"]),
    Column("contig", headers=["sequence_id"]),
    *_INTERVAL[1:],
    Column("p_bgc", NUMBER, ["average_p"]),
    Column("predicted_class", headers=["type"], is_optional=True),
]
_DEEPBGC = [
    Column("region_id", headers=["bgc_candidate_id"]),
    Column("contig", headers=["sequence_id"]),
    Column("start", INTEGER, ["nucl_start"]),
    Column("end", INTEGER, ["nucl_end"]),
    Column("predicted_class", headers=["product_class"], is_optional=True),
    Column("detector"),
    Column("detector_label", is_optional=True),
]

CLUSTER_SCHEMA = empty_table(_CLUSTERS).schema
PREDICTION_SCHEMA = empty_table([*_PREDICTIONS, Column("record_length", INTEGER)]).schema


def read_cluster_table(file: Path) -> pa.Table:
    table = _read_as(file, _CLUSTERS, "a table of known clusters")
    _refuse_bad_intervals(file, table)
    return table


def read_prediction_table(file: Path) -> pa.Table:
    return _predictions(file, _read_as(file, _PREDICTIONS, "a table of predictions"))


def read_gecco(file: Path) -> pa.Table:
    table = _read_as(file, _GECCO, "GECCO's clusters.tsv")
    refuse_rows(file, table, pc.less(table["start"], 1), "start is {start}, but GECCO counts from 1", "Correct the row")
    return _predictions(file, _with(table, "start", pc.subtract(table["start"], 1)))


def read_deepbgc(file: Path) -> pa.Table:
    """Predictions with their `detector`, each of which has a score column of its own."""
    table = _read_as(file, _DEEPBGC, "DeepBGC's bgc.tsv")
    table = _with(table, "detector_label", pc.coalesce(table["detector_label"], table["detector"]))
    scores = pa.nulls(len(table), NUMBER)
    for label in pc.unique(table["detector_label"]):
        is_own = pc.equal(table["detector_label"], label)
        headers = [f"{table['detector'].filter(is_own)[0]}_score", f"{label}_score"]
        column = read_table(file, [_DEEPBGC[0], Column("score", NUMBER, headers, may_be_blank=True)])["score"]
        scores = pc.if_else(is_own, column, scores)
    table = _with(table, "p_bgc", scores)
    refuse_rows(file, table, table["p_bgc"].is_null(), "the score has no value (blank, NA or NaN)", "Correct the row")
    return _predictions(file, table).append_column("detector", table["detector_label"])


def read_aliases(files: Sequence[Path]) -> dict[str, str]:
    aliases, places = _read_mapping(files, Column("alias"), Column("canonical"))
    for alias, canonical in aliases.items():
        if (further := aliases.get(canonical, canonical)) != canonical:
            file, line = places[alias]
            cause = f"{alias} is an alias of {canonical}, which is itself an alias of {further}"
            raise InputError(file, cause, "Give both the same canonical name", line)
    return aliases


def read_record_lengths(files: Sequence[Path]) -> dict[str, int]:
    lengths, places = _read_mapping(files, Column("contig"), Column("length", INTEGER))
    for contig, length in lengths.items():
        if not 0 < length <= MAX_POSITION:
            file, line = places[contig]
            raise InputError(file, f"the length {length} is not from 1 to {MAX_POSITION:,}", "Correct the row", line)
    return lengths


def _read_mapping(
    files: Sequence[Path], key: Column, value: Column
) -> tuple[dict[str, Any], dict[str, tuple[Path, int]]]:
    values: dict[str, Any] = {}
    places: dict[str, tuple[Path, int]] = {}
    for file in files:
        for name, given, line in zip(*read_table(file, [key, value]).to_pydict().values(), strict=True):
            places.setdefault(name, (file, line))
            if values.setdefault(name, given) != given:
                cause = f"{name} has two values of {value.name}, {values[name]} and {given}"
                raise InputError(file, cause, "Keep one", line)
    return values, places


def _read_as(file: Path, columns: Sequence[Column], kind: str) -> pa.Table:
    try:
        return read_table(file, columns)
    except MissingColumnsError as error:
        remedy = "Check the file and its format, or rename the columns"
        raise InputError(file, f"it is not {kind}: {error.cause}", remedy, error.line) from error


def _predictions(file: Path, table: pa.Table) -> pa.Table:
    _refuse_bad_intervals(file, table)
    refuse_rows(file, table, pc.is_inf(table["p_bgc"]), "the score is {p_bgc}", "Give a finite number")
    return _with(table, "record_length", pa.nulls(len(table), INTEGER)).select(PREDICTION_SCHEMA.names)


def _refuse_bad_intervals(file: Path, table: pa.Table) -> None:
    start, end = table["start"], table["end"]
    remedy = "Give 0-based positions, with the end excluded"
    refuse_rows(file, table, pc.less(start, 0), "start is {start}", remedy)
    refuse_rows(file, table, pc.less_equal(end, start), "end {end} is not after start {start}", remedy)
    refuse_rows(file, table, pc.greater(end, MAX_POSITION), f"end {{end}} is past {MAX_POSITION:,}", "Correct the row")


def _with(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), name: values})
