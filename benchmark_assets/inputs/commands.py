"""The files that a user's own command is made of. They are inputs, so that editing one runs the command again."""

import glob
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmark_assets.store.folder import PRIVATE
from benchmark_assets.study.search import Search

# Their roles: a program outside the study, a file that a word names, and one that `depends_on` lists.
PROGRAM, ARGUMENT, DEPENDENCY = "program", "argument", "dependency"
# /dev/stdout, for one, is a plain file whenever our own output goes to one.
_STREAMS = ("/dev/", "/proc/")


def command_files(search: Search, folder: Path) -> dict[str, list[str]]:
    """Paths and patterns, by role. Other searches than commands have none."""
    if not isinstance(search.run, list):
        return {}
    program = find_program(search.run[0])
    arguments = (word for words in search.commands.values() for word in words if word != program)
    roles: dict[str, Iterable[str]] = {
        PROGRAM: _files([program], folder) if Path(program).is_absolute() else [],
        ARGUMENT: _files(arguments if Path(program).is_absolute() else [program, *arguments], folder),
        DEPENDENCY: (path for pattern in search.depends_on for path in _expanded(pattern, folder)),
    }
    return {role: paths for role, found in roles.items() if (paths := list(dict.fromkeys(found)))}


def find_program(word: str) -> str:
    """A bare name is looked for on the PATH, and then beside the Python that runs us. Anything else stays as it is."""
    places = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
    found = None if os.sep in word else shutil.which(word, path=places)
    return str(Path(found).absolute()) if found else word


def _files(words: Iterable[str], folder: Path) -> list[str]:
    # Path.is_file would raise on a word that is too long to be a name.
    return [word for word in words if not word.startswith(_STREAMS) and os.path.isfile(folder / word)]  # noqa: PTH113


def _expanded(pattern: str, folder: Path) -> list[str]:
    """The files that match, or lie in a folder that does. With none, the pattern stays, for the scan to refuse."""
    wanted = os.path.expanduser(pattern)  # noqa: PTH111 (it is text for glob)
    matches = [wanted] if os.path.lexists(folder / wanted) else _glob(wanted, folder)
    return sorted(_files((name for match in matches for name in _within(Path(match), folder)), folder)) or [pattern]


def _within(path: Path, folder: Path) -> Iterator[str]:
    """Without Python's caches and our own output folders, which every run changes."""
    if "__pycache__" not in path.parts and not os.path.lexists(folder / path / PRIVATE):
        yield str(path)
        for name in _glob("*", folder / path):
            yield from _within(path / name, folder)


def _glob(pattern: str, folder: Path) -> list[str]:
    return glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (patterns may be absolute)
