"""The rule for whatever is meant for others: it names no folder, user or host of the machine that made it.

A file within the study's folder keeps its name from there. Any other input keeps only its last part, and any other
path is withheld whole. An address stays, without its query, unless it has a login or a host that only insiders reach.
"""

import ipaddress
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from benchmark_assets.store.records import InputFile
from benchmark_assets.store.snapshot import Snapshot

WITHHELD = "[withheld]"

_ADDRESS = re.compile(r"(https?|ftp)://")
_LOCAL_HOST = re.compile(r"[^.]*|.*\.(local|localhost|localdomain|internal|intranet|lan|corp|home|home\.arpa)")
# Absolute (but for a stream, or a pattern such as /^#/), under a home folder, leading upwards, or on a host.
_OUTWARD = r"(?!/dev/(?:null|std\w+)\b)/+[^\s/^\\]|~[\w.-]*/|(?:[\w.-]+/)*\.\./|(?:[\w.-]+@)?[\w.+-]+:/"
# Such a path begins a word, or follows a separator or a flag, as in -t/tmp.
_UP_TO_PATH = re.compile(rf"""(?:^|(?<=[\s'"`=:,;(\[<>|@]))(?:-+[A-Za-z][\w-]*)?(?={_OUTWARD})""")
_REST_OF_PATH = re.compile(r"""(?:[^\s'"`]*[^\s'"`.,:;)])?""")
_REST_IN_QUOTES = {quote: re.compile(f"[^{quote}\n]*(?={quote})") for quote in "'\""}
_WITHIN_NAME = re.compile(r"[\w/-]|\.\w")


def is_address(name: str) -> bool:
    return bool(_ADDRESS.match(name))


def is_outside(name: str) -> bool:
    """Whether a path, as a study gives it, leaves the study's folder."""
    return os.path.normpath(os.path.expanduser(name)).split("/")[0] in ("", "..")  # noqa: PTH111 (it may not raise)


def public_name(name: str) -> str:
    """What an input is called in public."""
    if not is_address(name):
        return PurePosixPath(name).name if is_outside(name) else name
    address = urlsplit(name)
    if "@" in address.netloc or _is_local(address.hostname or ""):
        return PurePosixPath(address.fragment or address.path).name or WITHHELD
    return address._replace(query="").geturl()


class Privacy:
    """The rule, for the texts of one study. `renamed` gives some inputs other public names than their usual ones."""

    def __init__(self, snapshot: Snapshot, renamed: Mapping[str, str] = {}) -> None:
        self._snapshot, self._renamed = snapshot, renamed

    def text(self, text: str) -> str:
        """A file's name, a message, an option or a whole command."""
        if "/" not in text or text in self._names:
            return text
        pieces, done = [], 0
        while found := _UP_TO_PATH.search(text, done):
            shown, end = self._path_at(text, found.end())
            pieces += [text[done : found.end()], shown]
            done = end
        return "".join([*pieces, text[done:]])

    def within(self, value: Any) -> Any:
        """Rows, or any other nesting of dictionaries and lists, with the rule applied to every text in them."""
        if isinstance(value, Mapping):
            return {key: self.within(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self.within(inner) for inner in value]
        return self.text(value) if isinstance(value, str) else value

    def _path_at(self, text: str, start: int) -> tuple[str, int]:
        """What to show for the path that starts here, and where it ends."""
        end = start
        for length in self._lengths:
            if (path := text[start : start + length]) in self._paths:
                end = start + len(path)
                if (shown := self._paths[path]) is None:
                    break
                if path.endswith("/") or not _WITHIN_NAME.match(text, end):
                    return shown, end
        rest = _REST_IN_QUOTES.get(text[start - 1 : start], _REST_OF_PATH).match(text, end)
        rest = rest or _REST_OF_PATH.match(text, end)
        end = max(rest.end() if rest else end, start + 1)
        return public_name(text[start:end]) if is_address(text[start:end]) else WITHHELD, end

    @cached_property
    def _paths(self) -> dict[str, str | None]:
        """The paths that are known, and so may hold spaces. None marks the start of something to withhold."""
        study, out = self._snapshot.study, self._snapshot.store.out
        files = {file.name: file for file in scanned_files(self._snapshot)}.values()
        home = Path(self._snapshot.provenance.get("study_file", study.file)).parent
        folders = {out, home, *(file.path.parent for file in files)}
        paths: dict[str, str | None] = {}
        patterns = (path for named in study.input_paths() for path in named.paths if isinstance(path, str))
        for word in (*patterns, *_words(study.model_dump())):
            if found := _UP_TO_PATH.search(word):
                paths[word[found.end() :]] = paths[shlex.quote(word[found.end() :])[1:-1]] = None
        for folder in folders:
            paths |= {str(parent): None for parent in (folder, *folder.parents[:-1])}
        if home.name:
            paths[f"{home}/"] = ""
        paths |= {str(out): "OUT", f"{out}/": "OUT/"}
        for file in files:
            shown = self._renamed.get(file.name) or public_name(file.name)
            paths |= dict.fromkeys([file.name, str(file.path), os.path.normpath(file.path)], shown)
        return paths

    @cached_property
    def _lengths(self) -> list[int]:
        return sorted({len(path) for path in self._paths}, reverse=True)

    @cached_property
    def _names(self) -> set[str]:
        """The study's own names, conditions and regular expressions stay, even those that look like paths."""
        return set(_names(self._snapshot.study.model_dump()))


def scanned_files(snapshot: Snapshot) -> Iterator[InputFile]:
    """The inputs that the study names."""
    for asset in snapshot.assets:
        if asset.endswith("_files"):
            yield from (file for shard in snapshot.shards(asset) for file in shard.inputs)


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return bool(_LOCAL_HOST.fullmatch(host))


def _entries(value: Any) -> Iterator[tuple[str, Any]]:
    """Every key of a study, however deep, with its value."""
    if isinstance(value, dict):
        yield from value.items()
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _entries(inner)


def _words(study: dict[str, Any]) -> Iterator[str]:
    """The words of commands and of their options. A path in one runs to the word's end."""
    for key, value in _entries(study):
        if key in ("run", "depends_on") and isinstance(value, list):
            yield from value
        elif key == "settings" and isinstance(value, dict):
            yield from (word for words in value.values() if isinstance(words, list) for word in words)


def _names(study: dict[str, Any]) -> Iterator[str]:
    for key, value in _entries(study):
        yield key
        if key in ("name", "tool", "setting", "where", "match") and isinstance(value, str):
            yield value
