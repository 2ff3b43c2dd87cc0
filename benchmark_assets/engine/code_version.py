"""Versions of code, so that a shard is rebuilt when the code that made it has changed, and only then."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

from benchmark_assets.store.records import digest

PACKAGE = Path(__file__).parents[1]
# These only carry values, which are hashed themselves.
_PLUMBING = ("store", "engine", "study", "errors")
_IMPORT = re.compile(r"^\s*from benchmark_assets\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def code_version(module: str, sql: Iterable[str]) -> str:
    """A hash of a module of this package, of what it imports from the package, and of some SQL."""
    seen: set[str] = set()
    pending = [module.removeprefix("benchmark_assets.")]
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            pending += _imports(name)
    return digest([_source(name) for name in sorted(seen)], list(sql))[:12]


@cache
def package_version() -> str:
    """A hash of every source file."""
    roots = PACKAGE, Path(str(files("dbt_like_sql")))
    paths = sorted(path for root in roots for path in root.rglob("*.*") if path.suffix != ".pyc")
    return digest([path.read_bytes().hex() for path in paths])


@cache
def _source(module: str) -> str:
    """A module's text, with that of the templates and scripts in the folder named after it."""
    path = PACKAGE / f"{module.replace('.', '/')}.py"
    if not path.exists():
        return ""
    resources = sorted(file for file in path.with_suffix("").rglob("*.*") if file.suffix != ".pyc")
    return "".join(file.read_text("utf-8") for file in [path, *resources])


@cache
def _imports(module: str) -> list[str]:
    return [
        name
        for parent, members in _IMPORT.findall(_source(module))
        if not parent.startswith(_PLUMBING)
        for name in [parent, *(f"{parent}.{member}" for member in re.findall(r"\b[a-z_]+\b", members))]
    ]
