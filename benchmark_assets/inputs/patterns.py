"""Matching a study's path patterns against the disk."""

import fnmatch
import glob
import os
import re
from collections.abc import Collection
from pathlib import Path

from benchmark_assets.errors import UsageError, near_match

_PLACEHOLDER = re.compile(r"\{(relative|setting)\}")
_TOKEN = re.compile(r"(\{relative\}|\{setting\}|\*\*/|(?<![^/])\*\*$|\*|\?|\[[^]/]+\])")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*?", "?": "[^/]"}
_SHORTEST_SETTING, _LONGEST_SETTING = "(?P<setting>[^/]+?)", "(?P<setting>[^/]+)"
_WITHIN_WORD_OR_NUMBER = re.compile(r"(?<=[^\W_])[^\W_]|(?<=\d)\.\d")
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
        if not self.placeholders and os.path.lexists(self.folder / self.text):
            return {os.path.normpath(self.text): {}}
        wildcard = re.sub(r"\*?\{(relative|setting)\}\*?", "?*", self.text)
        names = glob.glob(wildcard, root_dir=self.folder, recursive=True)  # noqa: PTH207 (patterns may be absolute)
        found = ((name, self.regex.fullmatch(os.path.normpath(name))) for name in sorted(names))
        return {
            os.path.normpath(name): self._captured(match)
            for name, match in found
            if match and not name.endswith(_UNFINISHED)
        }

    def hint(self) -> str:
        """What the study may have meant, when nothing matches."""
        if re.search(r"\{\w+\}", _PLACEHOLDER.sub("", self.text)):
            return " (the only placeholders are {relative} and {setting})"
        path = self.folder / self.text
        while not os.path.isdir(path.parent) and path.parent != path:  # noqa: PTH112 (is_dir raises if it may not look)
            path = path.parent
        return near_match(path.name, (entry.name for entry in path.parent.glob("*")))

    def _captured(self, match: re.Match[str]) -> dict[str, str]:
        """The shortest setting is taken, unless that could pool 7.25 and 7.50 as chunks of 7."""
        if "setting" in self.placeholders and _WITHIN_WORD_OR_NUMBER.match(match.string, match.end("setting")):
            other = re.fullmatch(self.regex.pattern.replace(_SHORTEST_SETTING, _LONGEST_SETTING), match.string)
            if other and other["setting"] != match["setting"]:
                raise UsageError(
                    f"With the path {self.text!r}, the setting of {match.string} could be {match['setting']!r} or "
                    f"{other['setting']!r}. Spell out more of what follows {{setting}}."
                )
        return match.groupdict()

    def _compile(self, relatives: Collection[str]) -> re.Pattern[str]:
        tokens = ["", *filter(None, _TOKEN.split(os.path.normpath(self.text))), ""]
        regex = ""
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if _PLACEHOLDER.fullmatch(token) and f"(?P<{token[1:-1]}>" in regex:
                regex += f"(?P={token[1:-1]})"
            elif token == "{setting}":
                regex += _SHORTEST_SETTING
            elif token == "{relative}":
                regex += _relative(relatives, before in ("*", "{setting}"), after in ("*", "{setting}"))
            elif token.startswith("[") and _TOKEN.fullmatch(token):
                regex += fnmatch.translate(token)[:-2]
            else:
                regex += _WILDCARDS.get(token, re.escape(token))
        return re.compile(regex)


def _relative(relatives: Collection[str], follows_wildcard: bool, precedes_wildcard: bool) -> str:
    """Beside a wildcard a relative is a whole word or number, or it would find rat in strata and sp1 in sp10."""
    names = "|".join(map(re.escape, sorted(relatives, key=len, reverse=True)))
    not_within_number = r"(?!(?<=\d)\d)"
    start, end = f"(?<![A-Za-z]){not_within_number}", f"(?![a-z]){not_within_number}"
    return f"{start * follows_wildcard}(?P<relative>{names}){end * precedes_wildcard}"
