"""What differs between two output folders: numbers, inputs and settings."""

from collections.abc import Iterator
from shlex import quote
from typing import Any

import numpy as np
import pandas as pd

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.explanation import TOLERANCE, Row, Section
from benchmark_assets.explain.versus import digits, signed
from benchmark_assets.inspection.comparing import comparers, versus
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.text_table import text_table

# Those of these columns that a published table has name its rows.
_SEARCH = ("track", "scope", "tool", "setting", "relative", "truth_set", "dedup_or_raw", "level", "stage")
_NAMING = (*_SEARCH, "stratum_axis", "stratum_bin", "side", "outcome", "metric", "cutoff", "cluster_class", "min_p_bgc")
_OPTIONS = {"truth_set": "truth_set", "dedup_or_raw": "calls", "level": "level", "scope": "scope"}
# An interval takes both searches' calls to be read again.
MAX_INTERVALS = 20
N_SHOWN = 10
# Resamples are summed in single precision, whose last digits differ from one machine to another.
INTERVAL_NOISE = 1e-6


def diff(a: Snapshot, b: Snapshot) -> list[Section]:
    """The differences only: those of the headline scores first, then their possible causes, then all the rest."""
    numbers = [section for table in dict.fromkeys([*_tables(a), *_tables(b)]) for section in _numbers(table, a, b)]
    sections = [
        _headlines(a, b, [row for section in numbers if section.name.endswith("_moved") for row in section.rows]),
        Section("inputs", "Inputs that differ", _changed("file", _checksums(a), _checksums(b))),
        Section("settings", "Settings that differ", _changed("setting", _settings(a), _settings(b))),
        *sorted(numbers, key=lambda section: not section.name.startswith("results")),
    ]
    return [section for section in sections if section.rows]


def _headlines(a: Snapshot, b: Snapshot, moved: list[Row]) -> Section:
    """The changes on `all` in the scores by which tools are compared, the default call set's first."""
    metrics = {comparer.metrics[0] for comparer in comparers(b)} if moved else set()
    changes = [
        row
        for row in moved
        if row.get("metric") in metrics
        and row["column"] == "value"
        and row["change"] is not None
        and row.get("stratum_axis", "all") == "all"
    ]
    changes.sort(key=lambda row: row.get("dedup_or_raw") in ("raw", "dedup"))
    names = [name for name in (*_SEARCH, "metric") if any(row.get(name) for row in changes)]
    rows = [
        {name: row.get(name) for name in (*names, "a", "b", "change")} | _interval(a, b, row, at < MAX_INTERVALS)
        for at, row in enumerate(changes)
    ]
    command = f"benchmark-assets versus {quote(str(b.store.out))} TOOL --before {quote(str(a.store.out))}"
    hint = f"For the mean over relatives, for a subset, and for what was won and lost:\n  {command}"
    title = "Changes on all annotations (B - A), with their paired 95% intervals"
    printed = text_table([_printed(row) for row in rows[:MAX_INTERVALS]])
    return Section("changes", title, rows, printed, hint.split("\n"), MAX_INTERVALS)


def _interval(a: Snapshot, b: Snapshot, row: Row, is_wanted: bool) -> Row:
    if not is_wanted:
        return {"ci_low": None, "ci_high": None, "note": f"no interval: not among the first {MAX_INTERVALS}"}
    options = {option: row[name] for name, option in _OPTIONS.items() if row.get(name)}
    typed = ":".join(filter(None, [row["tool"], row.get("setting")]))
    try:
        mean = versus(
            b, typed, None, a, row["metric"], relative=tuple(filter(None, [row.get("relative")])), **options
        ).mean
    except UsageError as error:
        return {"ci_low": None, "ci_high": None, "note": f"no interval: {str(error).partition(', so')[0]}"}
    return {"ci_low": mean.ci_low, "ci_high": mean.ci_high, "note": mean.note}


def _printed(row: Row) -> Row:
    numbers = {"a": digits(row["a"]), "b": digits(row["b"]), "change": signed(row["change"])}
    interval = row["note"] or f"{signed(row['ci_low'])} to {signed(row['ci_high'])}"
    return {name: row[name] for name in row if name in _NAMING} | numbers | {"95% interval": interval}


def _checksums(snapshot: Snapshot) -> dict[str, str]:
    return {file["name"]: file["sha256"] for file in snapshot.provenance["inputs"]}


def _settings(snapshot: Snapshot) -> dict[str, Any]:
    provenance = snapshot.provenance
    code = {asset["name"]: asset["code_version"] for asset in provenance["assets"]}
    return dict(_flat({**provenance["study"], "packages": provenance["packages"], "code": code}))


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        # By tool where there is one, so that an added entry does not shift all the others.
        tools = [item.get("tool") if isinstance(item, dict) else None for item in value]
        value = {tool if tool and tools.count(tool) == 1 else at: value[at] for at, tool in enumerate(tools)}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name}.{key}" if name else key)
    else:
        yield name, value


def _changed(kind: str, a: dict[str, Any], b: dict[str, Any]) -> list[Row]:
    return [{kind: key, "a": a.get(key), "b": b.get(key)} for key in a | b if a.get(key) != b.get(key)]


def _tables(snapshot: Snapshot) -> list[str]:
    published = {output["path"] for output in snapshot.provenance["outputs"]}
    return [name for name in snapshot.assets if f"{name}.parquet" in published]


def _numbers(table: str, one: Snapshot, other: Snapshot) -> list[Section]:
    frames = [each.published_table(table).to_pandas() if table in _tables(each) else None for each in (one, other)]
    keys = [name for name in _NAMING if all(name in frame for frame in frames if frame is not None)]
    present = next(frame for frame in frames if frame is not None)
    a, b = (present[:0] if frame is None else frame for frame in frames)
    if a.empty and b.empty:
        return []  # pandas cannot merge them.
    # Should these not name a table's rows, equal ones are paired in their order.
    a, b = (frame.assign(nth=frame.groupby(keys, dropna=False).cumcount().astype(str)) for frame in (a, b))
    both = a.merge(b, on=[*keys, "nth"], how="outer", suffixes=("_a", "_b"), indicator="found_in")
    shared = both[both["found_in"] == "both"]
    moves = [pd.DataFrame(columns=[*keys, "column", "a", "b"])]
    for column in a.select_dtypes("number").columns.intersection(b.columns).difference(keys, sort=False):
        old, new = (shared[f"{column}_{side}"].astype(float) for side in "ab")
        has_moved = ~np.isclose(old, new, rtol=TOLERANCE, atol=INTERVAL_NOISE * ("ci_" in column), equal_nan=True)
        moves.append(shared[keys].assign(column=column, a=old, b=new)[has_moved])
    moved = pd.concat(moves).astype({"a": float, "b": float}).assign(change=lambda rows: rows["b"] - rows["a"])
    # Counts and cutoffs move by far more than the fractions that people quote.
    is_fraction = (moved[["a", "b"]].abs().max(axis=1) <= 1) & ~moved["column"].str.contains("ci_")
    # And a small stratum moves further than `all` does, by chance alone.
    is_subset = moved["stratum_axis"] != "all" if "stratum_axis" in keys else np.zeros(len(moved), bool)
    moved = moved.iloc[np.lexsort((-moved["change"].abs().fillna(np.inf), ~is_fraction, is_subset))]
    sections = [Section(f"{table}_moved", f"{table}: {len(moved):,} numbers moved", _rows(moved), n_shown=N_SHOWN)]
    searches = [key for key in keys if key in _SEARCH]
    for side, name in (("left_only", "a"), ("right_only", "b")):
        alone = both[both["found_in"] == side].groupby(searches, dropna=False).size().reset_index(name="rows")
        sections.append(
            Section(f"{table}_only_in_{name}", f"{table}: rows only in {name.upper()}", _rows(alone), n_shown=N_SHOWN)
        )
    return sections


def _rows(frame: pd.DataFrame) -> list[Row]:
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
