"""The failures that users can act on. Each is shown as a message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class BenchmarkError(Exception):
    """Something stopped the work, and the message says what to do about it."""

    exit_status = 1


class UsageError(BenchmarkError):
    """A command's arguments or the study file are wrong."""

    exit_status = 2


class InputError(BenchmarkError):
    """A file was refused."""

    def __init__(self, file: Path | str, cause: str, remedy: str, line: int | None = None) -> None:
        super().__init__(file, cause, remedy, line)
        self.file, self.cause, self.remedy, self.line = file, cause, remedy, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}. {self.remedy}."


class CheckError(BenchmarkError):
    """A table failed a blocking check, so it was not stored."""

    def __init__(self, table: str, check: str, detail: str) -> None:
        super().__init__(table, check, detail)
        self.table, self.check, self.detail = table, check, detail

    def __str__(self) -> str:
        return f"The table {self.table} failed its check {self.check}: {self.detail}"


def near_match(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing when no known word is close."""
    matches = get_close_matches(word, list(known), n=1)
    return f" (did you mean {matches[0]!r}?)" if matches else ""


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
