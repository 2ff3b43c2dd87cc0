"""Where a bundle keeps each input, and the study that finds them there.

A place is a path from the bundled study's folder. An input within the study's folder keeps its own. The folders of
all others are numbered, so that their names stay private.
"""

import glob
import os
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from benchmark_assets.inputs.commands import PROGRAM, find_program
from benchmark_assets.inputs.patterns import Pattern
from benchmark_assets.store.privacy import Privacy, is_address, is_outside, public_name, scanned_files
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.section import Remote

STUDY_FOLDER = "inputs/study"
_PLACEHOLDER = re.compile(r"\{(relative|setting)\}")


class Places:
    def __init__(self, snapshot: Snapshot) -> None:
        self._study = snapshot.study
        self._files = {file.name: file for file in scanned_files(snapshot)}
        self.privacy = Privacy(snapshot, {name: self._bundled_name(name) for name in self._files})

    def of(self, name: str) -> str | None:
        """None for a baseline's output, which no key of the study names."""
        return self._places.get(name, name) if name in self._files else None

    @cached_property
    def installed_programs(self) -> set[str]:
        """The commands' programs that are found by their bare names, and so are not copied."""
        programs = (name for name, file in self._files.items() if file.labels.get("role") == PROGRAM)
        return {name for name in programs if os.sep in find_program(Path(name).name)}

    def study(self, keeps_addresses: bool) -> dict[str, Any]:
        """The study with every path rewritten. Without `keeps_addresses`, it reads its downloads from the bundle."""
        written: dict[str, Any] = self._rewritten(self._study.model_dump(mode="json"), keeps_addresses)
        return written

    def word(self, word: str) -> str:
        """A word of a command, or any other text of the study."""
        if (name := os.path.normpath(word)) in self.installed_programs:
            return Path(name).name
        return self._places.get(name) or self.privacy.text(word)

    def _rewritten(self, value: Any, keeps_addresses: bool) -> Any:
        if isinstance(value, dict):
            return {key: self._rewritten(inner, keeps_addresses) for key, inner in value.items()}
        if isinstance(value, list):
            return [new for item in value for new in self._items(item, keeps_addresses)]
        return self.word(value) if isinstance(value, str) else value

    def _items(self, item: Any, keeps_addresses: bool) -> list[Any]:
        """What stands for one item of a list. A pattern over several outside folders becomes several."""
        if isinstance(item, str) and self._splits.get(item):
            starts = {(glob.escape(self._moved(name, head)), tail) for name, (head, tail) in self._splits[item].items()}
            return [os.path.normpath(f"{start}/{tail}") for start, tail in sorted(starts)]
        if isinstance(item, dict) and item.keys() == Remote.model_fields.keys():
            name = "#".join(filter(None, [item["url"], item["member"]]))
            return [item if keeps_addresses and self._bundled_name(name) == name else self._places[name]]
        return [self._rewritten(item, keeps_addresses)]

    def _bundled_name(self, name: str) -> str:
        """What the bundle's tables call an input."""
        return name if public_name(name) == name else self._places[name]

    @cached_property
    def _places(self) -> dict[str, str]:
        addresses = sorted(filter(is_address, self._files))
        return {name: self._moved(name, PurePosixPath(name)) for name in self._roots} | {
            name: f"../downloads/{number}/{self._files[name].path.name}"
            for name, number in _numbered(addresses).items()
        }

    def _moved(self, name: str, path: PurePosixPath) -> str:
        """The place of an outside file, or of one of its folders."""
        root = self._roots[name]
        return str("../elsewhere" / PurePosixPath(self._numbers[root]) / path.relative_to(root))

    @cached_property
    def _numbers(self) -> dict[Any, str]:
        return _numbered(sorted(set(self._roots.values())))

    @cached_property
    def _roots(self) -> dict[str, PurePosixPath]:
        """For each outside file, the folder that gets a number: the deepest that lets all its patterns match."""
        roots = {name: PurePosixPath(name).parent for name in self._outside}
        for splits in self._splits.values():
            for name, (head, _) in splits.items():
                roots[name] = min(roots[name], head, key=lambda folder: len(folder.parts))
        return roots

    @cached_property
    def _outside(self) -> list[str]:
        return [name for name in self._files if is_outside(name)]

    @cached_property
    def _splits(self) -> dict[str, dict[str, tuple[PurePosixPath, str]]]:
        """By outside pattern and by file that it matches: a folder, and the pattern that finds the file from there."""
        study = self._study
        texts = [path for named in study.input_paths() for path in named.paths if isinstance(path, str)]
        texts += [pattern for search in study.all_searches for pattern in search.depends_on]
        relatives = study.relatives_and_decoys
        return {text: dict(_split(text, self._outside, relatives)) for text in texts if is_outside(text)}


def _split(
    text: str, names: Collection[str], relatives: Collection[str]
) -> Iterator[tuple[str, tuple[PurePosixPath, str]]]:
    """The pattern keeps its last part, and any folder from the first placeholder on, since those label the files."""
    # The home folder was that of whoever ran the study.
    pattern = PurePosixPath(os.path.normpath(re.sub(r"^~[^/]*", "/**", text)))
    parts = pattern.parts
    cut = next((at for at, part in enumerate(parts) if _PLACEHOLDER.search(part)), len(parts) - 1)
    head, tail = (str(PurePosixPath(*side)) for side in (parts[:cut], parts[cut:]))
    regexes = {each: Pattern(each, Path(), relatives).regex for each in (str(pattern), head, tail)}

    def matches(each: str, path: PurePosixPath) -> bool:
        return str(path) == each or bool(regexes[each].fullmatch(str(path)))

    for name in names:
        path = PurePosixPath(name)
        if matched := next((each for each in (path, *path.parents) if matches(str(pattern), each)), None):
            if matched != path and not _PLACEHOLDER.search(tail):
                yield name, (matched, "")
            else:
                folders = (each for each in matched.parents if matches(tail, matched.relative_to(each)))
                yield name, (next((each for each in folders if matches(head, each)), matched.parent), tail)


def _numbered(things: Collection[Any]) -> dict[Any, str]:
    """The numbers sort as the things do."""
    return {thing: f"{number:0{len(str(len(things)))}d}" for number, thing in enumerate(things, 1)}


def in_bundle(place: str) -> str:
    return os.path.normpath(f"{STUDY_FOLDER}/{place}")
