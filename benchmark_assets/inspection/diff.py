"""What differs between two output folders: numbers, inputs and settings."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmark_assets.explain.explanation import TOLERANCE, Row, Section
from benchmark_assets.store.snapshot import Snapshot

_SEARCH = ["tool", "setting", "relative", "truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin"]
# The published tables, and the columns that name a row in each.
TABLES = {
    "results": [*_SEARCH, "metric"],
    "rankings": [name for name in _SEARCH if name != "setting"],
    "compute": ["tool", "setting", "stage"],
    "cluster_results": ["scope", "tool", "metric"],
}


def diff(a: Snapshot, b: Snapshot) -> list[Section]:
    """The differences only. Numbers that moved most come first."""
    sections = [
        Section("inputs", "Inputs that differ", _changed("file", _checksums(a), _checksums(b))),
        Section("settings", "Settings that differ", _changed("setting", _settings(a), _settings(b))),
    ]
    for table, keys in TABLES.items():
        sections += _numbers(table, keys, *(_frame(snapshot, table, keys) for snapshot in (a, b)))
    return [section for section in sections if section.rows]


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


def _frame(snapshot: Snapshot, table: str, keys: list[str]) -> pd.DataFrame:
    if table not in snapshot.assets:
        return pd.DataFrame(columns=keys, dtype=str)
    return snapshot.published_table(table).to_pandas()


def _numbers(table: str, keys: list[str], a: pd.DataFrame, b: pd.DataFrame) -> list[Section]:
    both = a.merge(b, on=keys, how="outer", suffixes=("_a", "_b"), indicator="side")
    shared = both[both["side"] == "both"]
    moves = [pd.DataFrame(columns=[*keys, "column", "a", "b"])]
    for column in a.select_dtypes("number").columns.intersection(b.columns):
        old, new = (shared[f"{column}_{side}"].astype(float) for side in "ab")
        has_moved = ~np.isclose(old, new, rtol=TOLERANCE, atol=0, equal_nan=True)
        moves.append(shared[keys].assign(column=column, a=old, b=new)[has_moved])
    moved = pd.concat(moves).astype({"a": float, "b": float}).assign(change=lambda rows: rows["b"] - rows["a"])
    # Counts and cutoffs move by far more than the fractions that people quote.
    is_fraction = (moved[["a", "b"]].abs().max(axis=1) <= 1) & ~moved["column"].str.contains("ci_")
    moved = moved.iloc[np.lexsort((-moved["change"].abs().fillna(np.inf), ~is_fraction))]
    sections = [Section(f"{table}_moved", f"{table}: {len(moved):,} numbers moved", _rows(moved))]
    searches = [key for key in keys if key not in ("stratum_axis", "stratum_bin", "metric")]
    for side, name in (("left_only", "a"), ("right_only", "b")):
        alone = both[both["side"] == side].groupby(searches, dropna=False).size().reset_index(name="rows")
        sections.append(Section(f"{table}_only_in_{name}", f"{table}: rows only in {name.upper()}", _rows(alone)))
    return sections


def _rows(frame: pd.DataFrame) -> list[Row]:
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
