"""Narrowing a table down to the one number that a user means."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, fields
from typing import Any

from benchmark_assets.errors import UsageError, listed, near_match


def choose(rows: Sequence[dict[str, Any]], wanted: Mapping[str, str | None]) -> dict[str, Any]:
    """The row with the wanted values. One that is left out must have a single possible value."""
    for name, value in wanted.items():
        if value is not None:
            known = _values(rows, name)
            rows = [row for row in rows if row[name] == value]
            if not rows:
                choices = f"The choices are: {listed(known, 20)}" if known else f"Leave {_option(name)} out"
                raise UsageError(f"There is no {_option(name)} {value!r} here{near_match(value, known)}. {choices}.")
    for name in wanted:
        if len({row[name] for row in rows}) > 1:
            # A null cannot be typed, so leaving the option out asks for it.
            if not (unnamed := [row for row in rows if row[name] is None]):
                raise UsageError(f"Say which {_option(name)}: {listed(_values(rows, name), 20)}.")
            rows = unnamed
    if not rows:
        raise UsageError("These results hold no such number.")
    return rows[0]


def _values(rows: Sequence[dict[str, Any]], name: str) -> list[str]:
    return sorted({row[name] for row in rows} - {None})


def _option(name: str) -> str:
    return "--" + {"dedup_or_raw": "calls"}.get(name, name).replace("_", "-")


def other_options(question: Any, options: Collection[str]) -> list[str]:
    """The options that were given in a question or a matchup, and are not among these."""
    given = (field.name for field in fields(question) if field.default not in (MISSING, getattr(question, field.name)))
    return [name for name in given if name not in options]


def refuse_other_options(question: Any, options: Collection[str]) -> None:
    """They would be ignored."""
    for name in other_options(question, options):
        taken = ", ".join(map(_option, options))
        raise UsageError(f"{_option(name)} does not go with {question.metric}, which takes: {taken}.")
