"""Versions of code, so that a shard is rebuilt when anything that could change its numbers has changed.

A step's version covers the syntax of the modules that it imports, directly or not, its SQL, and the libraries that
those modules compute with. Comments, docstrings and layout do not count.
"""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from benchmark_assets.store.records import digest

PACKAGE = "benchmark_assets"
SQL_PACKAGE = "dbt_like_sql"
# The libraries whose work ends up in a table or a page: their distributions, by the name that is imported.
LIBRARIES = {
    "Bio": "biopython",
    "vl_convert": "vl-convert-python",
    **{
        name: name for name in ("duckdb", "gemmi", "jinja2", "numpy", "pandas", "pyarrow", "pyhmmer", "pyopal", "scipy")
    },
}
# Every shard passes through this.
_ENGINE = f"{PACKAGE}.engine.building"
# These decide what is built, or carry values that are hashed themselves. They compute nothing that is stored.
_BYSTANDERS = {
    f"{PACKAGE}.{name}"
    for name in (
        *("engine.chain", "engine.code_version", "engine.graph", "engine.planner"),
        *("errors", "publishing.generations", "study.model"),
    )
}
_SQL_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|('[^']*'|"[^"]*"|\w+|\S)""", re.DOTALL)


def _read_package(package: str) -> dict[str, bytes]:
    root = Path(find_spec(package).submodule_search_locations[0])  # type: ignore[union-attr, index]
    return {
        f"{package}{folder.removeprefix(str(root))}/{name}": Path(folder, name).read_bytes()
        for folder, _, names in sorted(os.walk(root))
        for name in sorted(names)
        if not (folder.endswith("__pycache__") or name.startswith("."))
    }


def _installed() -> dict[str, str]:
    found = {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for library in LIBRARIES.values():
        try:
            found[library] = version(library)
        except PackageNotFoundError:
            continue
    return found


# Read at import, because a long-lived worker goes on running the code that it loaded, whatever is installed later.
_FILES = _read_package(PACKAGE) | _read_package(SQL_PACKAGE)
_INSTALLED = _installed()


@dataclass(frozen=True)
class Module:
    syntax: str  # A hash.
    imports: frozenset[str]


# By their source. A process that is busy with something else can fill it from another's `parse_package`.
PARSED: dict[bytes, Module] = {}


def parse_package() -> dict[bytes, Module]:
    return {source: _parse(source) for name, source in _FILES.items() if name.endswith(".py")}


def code_version(module: str, table_modules: Iterable[str], sql: Iterable[str]) -> str:
    """The version of a step that is built by a module of this package, into these modules' tables, with this SQL."""
    syntax = [_parsed(name).syntax for name in sorted({*modules_behind(module), *filter(_file_of, table_modules)})]
    libraries = libraries_behind(module)
    # Templates, scripts and styles are not imported. Whatever renders pages is taken to use them all.
    pages = [name for name in _FILES if not name.endswith((".py", ".sql", ".yaml"))] if "jinja2" in libraries else []
    return digest(syntax, libraries, [_sql_tokens(text) for text in sql], _hash_of_files(pages))[:12]


@cache
def modules_behind(module: str) -> list[str]:
    """The modules of this package that run when this one builds a shard."""
    found: set[str] = set()
    pending = {module, _ENGINE}
    while pending:
        if _file_of(name := pending.pop()) and name not in _BYSTANDERS:
            found.add(name)
            pending |= _parsed(name).imports - found
    return sorted(found)


def imported_by(module: str) -> set[str]:
    """The top-level packages that `modules_behind` import."""
    return {imported.partition(".")[0] for name in modules_behind(module) for imported in _parsed(name).imports}


def libraries_behind(module: str) -> dict[str, str]:
    """The versions of Python and of the libraries with which this module builds a shard."""
    used = {"python", *(LIBRARIES[name] for name in imported_by(module) & LIBRARIES.keys())}
    return {library: installed for library, installed in _INSTALLED.items() if library in used}


@cache
def package_version() -> str:
    """A hash of every source file and library version. It parses nothing, so it is quick, and comments count."""
    return digest(_hash_of_files(_FILES), _INSTALLED)


@cache
def environment() -> dict[str, str]:
    """What two processes must agree on, for one to build shards for the other."""
    python = [(name, _parse(text).syntax) for name, text in _FILES.items() if name.endswith(".py")]
    sql = [_sql_tokens(text.decode()) for name, text in _FILES.items() if name.endswith(".sql")]
    return {"benchmark-assets code": digest(python, sql)[:12], **_INSTALLED}


def _hash_of_files(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, hashlib.sha256(_FILES[name]).hexdigest()) for name in names]


def _sql_tokens(sql: str) -> list[str]:
    return [token for token in _SQL_TOKEN.findall(sql) if token]


@cache
def _file_of(module: str) -> str | None:
    path = module.replace(".", "/")
    return next((name for name in (f"{path}.py", f"{path}/__init__.py") if name in _FILES), None)


def _parsed(module: str) -> Module:
    return _parse(_FILES[str(_file_of(module))])


def _parse(source: bytes) -> Module:
    if source not in PARSED:
        PARSED[source] = _walk(ast.parse(source))
    return PARSED[source]


def _walk(tree: ast.Module) -> Module:
    """One walk finds both, in a third of the time that `ast.dump` and `ast.walk` take."""
    words: list[object] = []
    imports: set[str] = set()
    pending: list[object] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.AST):
            words.append(type(node).__name__)
            pending += [getattr(node, field) for field in node._fields]
            if isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imports.update([str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, list):
            kept = [child for child in node if not _is_docstring(child)]
            words.append(len(kept))
            pending += kept
        else:
            words.append(node)
    return Module(hashlib.sha256(repr(words).encode()).hexdigest(), frozenset(imports))


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
