"""One study's tables as the pages need them: each read once, and with no folder of the user's machine in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any, TypeVar
from urllib.parse import urlsplit

from benchmark_assets.store.records import InputFile
from benchmark_assets.store.snapshot import Snapshot

Row = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)

# pLDDT alone may come from 20,000 models.
MAX_CITED_FILES = 40


class Experiment:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.study, self.name = snapshot, snapshot.study, snapshot.study.name

    @cached_property
    def coverage(self) -> list[Row]:
        return self.rows("coverage", "reason")

    @cached_property
    def rankings(self) -> list[Row]:
        return self.snapshot.rows("rankings")

    @cached_property
    def costs(self) -> list[Row]:
        return self.rows("compute", "note")

    def rows(self, asset: str, message: str) -> list[Row]:
        """A table that has a column of messages, which may name files."""
        return [row | {message: row[message] and self.public(row[message])} for row in self.snapshot.rows(asset)]

    def sizes(self, asset: str, *labels: str) -> dict[tuple[str | None, ...], int]:
        """The rows of a table, by these labels of its shards."""
        return {tuple(shard.labels[name] for name in labels): shard.rows for shard in self.snapshot.shards(asset)}

    def public(self, message: str) -> str:
        """The message with every input in it named as the site cites it."""
        if "/" in message:
            for private, shown in self._private_names:
                message = message.replace(private, shown)
        return message

    @cached_property
    def _private_names(self) -> list[tuple[str, str]]:
        sources = (asset for asset in self.snapshot.assets if asset.endswith("_files"))
        files = [file for asset in sources for shard in self.snapshot.shards(asset) for file in shard.inputs]
        names = {f"{file.path.parent}/": "" for file in files if len(file.path.parents) > 1}
        names |= {file.name: shown_name(file.name) for file in files if "://" in file.name}
        names[str(self.snapshot.store.out)] = "OUT"
        return sorted(names.items(), key=lambda pair: -len(pair[0]))


def shown_name(name: str) -> str:
    """An absolute path loses its folders, and an address its password and query."""
    if re.match(r"(https?|ftp)://", name):
        address = urlsplit(name)
        return address._replace(netloc=address.netloc.rpartition("@")[2], query="").geturl()
    return PurePath(name).name if PurePath(name).is_absolute() else name


def cited(files: Sequence[InputFile]) -> Row:
    return {"files": [[shown_name(file.name), file.sha256] for file in files[:MAX_CITED_FILES]], "count": len(files)}


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> defaultdict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
