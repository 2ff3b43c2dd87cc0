"""Reading a study file, with errors that name the line and the key."""

import re
from collections import ChainMap
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from benchmark_assets.errors import UsageError
from benchmark_assets.study.model import Study

MAX_BYTES = 10_000_000
MAX_DEPTH = 20
MAX_VALUES = 500_000
_MERGE = "tag:yaml.org,2002:merge"
_NULL = "tag:yaml.org,2002:null"

Keys = tuple[str | int, ...]


def load_study(file: Path) -> Study:
    file = file.absolute()
    document = _Document(file)
    try:
        study = Study.model_validate(document.read())
    except ValidationError as error:
        raise UsageError("\n".join(document.describe(problem) for problem in error.errors()[:10])) from error
    study._file = file
    return study


class _Document:
    """YAML in which every scalar is text, so that a setting called 7.50 or a relative called NO keeps its name."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.lines: dict[Keys, int] = {}
        self.n_values = 0

    def read(self) -> Any:
        try:
            if self.file.stat().st_size > MAX_BYTES:
                raise UsageError(f"{self.file}: a study may be {MAX_BYTES:,} bytes at most. Name files with globs.")
            text = self.file.read_bytes()
            self._limit_depth(text)
            root = yaml.compose(text, yaml.CSafeLoader)
        except OSError as error:
            raise UsageError(f"{self.file}: {error.strerror}. Give the path of a study file.") from error
        except yaml.MarkedYAMLError as error:
            raise self._refusal(
                error.problem_mark,
                f"not valid YAML: {error.problem}. Indent with spaces, and put quotes around a path with * or {{ in it",
            ) from error
        except yaml.YAMLError as error:
            raise UsageError(f"{self.file}: this is not UTF-8 text. Save it as UTF-8.") from error
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{self.file}: expected keys such as `name:`. `benchmark-assets init` writes a model.")
        return self._value(root, ())

    def describe(self, problem: Any) -> str:
        keys = tuple(key for key in problem["loc"] if str(key).strip())
        message = problem["msg"].removeprefix("Value error, ")
        if unknown := re.match(r"unknown key '(.*?)'", message):
            keys = (*keys, unknown[1])
        elif problem["type"] == "missing":
            message = "this key is required"
        elif isinstance(problem["input"], str) and keys[-1:] != ("where",):  # A condition's message quotes it.
            message += f", not {problem['input']!r}"
        line = next((self.lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in self.lines), None)
        place = f", line {line} ({'.'.join(map(str, keys))})" if line else "".join(f" ({key})" for key in keys)
        return f"{self.file}{place}: {message}."

    def _limit_depth(self, text: bytes) -> None:
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise self._refusal(event.start_mark, f"nested more than {MAX_DEPTH} levels deep. Flatten it")

    def _value(self, node: yaml.Node, keys: Keys) -> Any:
        self.n_values += 1
        if self.n_values > MAX_VALUES or len(keys) > MAX_DEPTH:
            raise self._refusal(node.start_mark, f"expands to over {MAX_VALUES:,} values. Use fewer YAML aliases")
        self.lines.setdefault(keys, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*keys, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if "\0" in node.value:
            raise self._refusal(node.start_mark, "in double quotes, \\0 is a control character. Use single quotes")
        return None if node.tag == _NULL else node.value

    def _mapping(self, node: yaml.MappingNode, keys: Keys) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._refusal(key.start_mark, "a key must be plain text. Put quotes around it")
            if key.value in own:
                raise self._refusal(key.start_mark, f"the key {key.value!r} is given twice. Remove one")
            self.lines[*keys, key.value] = key.start_mark.line + 1
            parsed = self._value(value, (*keys, key.value))
            sources = parsed if isinstance(parsed, list) else [parsed]
            if key.tag == _MERGE and all(isinstance(source, dict) for source in sources):
                inherited = dict(ChainMap(*sources, inherited))
            else:
                own[key.value] = parsed
        return inherited | own

    def _refusal(self, mark: Any, problem: str) -> UsageError:
        return UsageError(f"{self.file}, line {mark.line + 1}: {problem}.")
