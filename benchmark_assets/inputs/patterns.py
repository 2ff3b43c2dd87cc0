"""Matching a study's path patterns against the disk."""

import fnmatch
import glob
import os
import re
from collections.abc import Collection
from pathlib import Path

from benchmark_assets.errors import near_match

_PLACEHOLDER = re.compile(r"\{(relative|setting)\}")
# What a copy or a download in progress is called. A pattern that ends in * would take it for a chunk.
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".filepart", "~")


class Pattern:
    """A file or a glob, in which `{relative}` and `{setting}` capture text."""

    def __init__(self, text: str, folder: Path, relatives: Collection[str] = ()) -> None:
        self.text, self.folder = os.path.expanduser(text), folder  # noqa: PTH111 (Path would drop a leading ./)
        self.placeholders = set(_PLACEHOLDER.findall(text))
        self.regex = self._compile(relatives)

    def matches(self) -> dict[str, dict[str, str]]:
        """Each matching file or folder, as written from the study's folder, with what was captured."""
        if not self.placeholders and (self.folder / self.text).exists():
            return {os.path.normpath(self.text): {}}
        wildcard = re.sub(r"\*?\{(relative|setting)\}\*?", "?*", self.text)
        names = glob.glob(wildcard, root_dir=self.folder, recursive=True)  # noqa: PTH207 (patterns may be absolute)
        found = ((name, self.regex.fullmatch(os.path.normpath(name))) for name in sorted(names))
        return {
            os.path.normpath(name): match.groupdict()
            for name, match in found
            if match and not name.endswith(_UNFINISHED)
        }

    def hint(self) -> str:
        """What the study may have meant, when nothing matches."""
        path = self.folder / self.text
        while not path.parent.is_dir() and path.parent != path:
            path = path.parent
        return near_match(path.name, (entry.name for entry in path.parent.glob("*")))

    def _compile(self, relatives: Collection[str]) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(relatives, key=len, reverse=True)))
        # A relative is a whole word, or `*{relative}*` would find rat in strata.
        groups = {"relative": f"(?<![A-Za-z])(?:{names})(?![a-z])", "setting": "[^/]+?"}
        regex = ""
        for token in re.split(r"(\{relative\}|\{setting\}|\*\*/|\*|\?|\[[^]/]+\])", os.path.normpath(self.text)):
            if placeholder := _PLACEHOLDER.fullmatch(token):
                name = placeholder[1]
                regex += f"(?P<{name}>{groups.pop(name)})" if name in groups else f"(?P={name})"
            elif token.startswith("[") and token.endswith("]"):
                regex += fnmatch.translate(token)[:-2]
            else:
                regex += {"**/": "(?:.*/)?", "*": "[^/]*?", "?": "[^/]"}.get(token, re.escape(token))
        return re.compile(regex)
