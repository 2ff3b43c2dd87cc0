"""The names of SCOP domains, and the files that give their classes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.lines import read_text
from benchmark_assets.formats.truth.fasta import Record

_CLASS = re.compile(r"\w+(\.\w+){3}")
_PART_OF_CLASS = re.compile(r"\w(\.\d+)+\.?")
_CELL = re.compile(r"""[^\s,;|"]+""")
_ROW_NUMBER = re.compile(r"\d{1,6}")
# What tools add to a name, outermost first: its class, a structure file's suffix, and a chain.
_ADDITIONS = (re.compile(r"/.*"), re.compile(r"\.(pdb|ent|cif).*"), re.compile(r"_[A-Za-z0-9]+$"))
_FORM = "class.fold.superfamily.family, such as a.1.1.1"


@dataclass(frozen=True)
class Classified:
    domain: str
    scop_class: str
    file: Path
    line: int


def rewritings(name: str) -> Iterator[str]:
    """What a name in a tool's output may stand for. The first that is a domain is meant."""
    name = next(iter(name.split()), "")
    yield name
    for addition in _ADDITIONS:
        yield (name := addition.sub("", name))


def read_classes(file: Path) -> list[Classified]:
    """A row has a name and a class. The lines before the first such row are titles or a header."""
    found: list[Classified] = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        cells = [] if line.lstrip().startswith(("#", "```")) else _CELL.findall(line)
        at = next((at for at, cell in enumerate(cells) if at and _CLASS.fullmatch(cell)), None)
        if at:
            # R and pandas write the row's number first.
            name = cells[at > 1 and bool(_ROW_NUMBER.fullmatch(cells[0]))]
            found.append(Classified(name, cells[at], file, number))
        elif cells[1:] and _CLASS.fullmatch(cells[0]):
            found.append(Classified(cells[1], cells[0], file, number))
        elif cells and (found or any(map(_PART_OF_CLASS.fullmatch, cells))):
            raise InputError(file, f"{line.strip()[:60]!r} is not a name and a class", f"Write it as {_FORM}", number)
    if not found:
        raise InputError(file, "it gives no domain a class", f"Write a domain's name and then its {_FORM}, a row each")
    return found


def class_in_header(file: Path, record: Record) -> Classified:
    """ASTRAL writes the class as a header's second word, and Reseek after a slash."""
    name, scop_class, *_ = *re.split(r"[\s/]+", record.header.strip()), ""
    if not _CLASS.fullmatch(scop_class):
        cause = f"the header of {name} has no class after the name"
        raise InputError(file, cause, "Give a table of classes under `homology.classes`", record.line)
    return Classified(name, scop_class, file, record.line)


def by_domain(rows: Iterable[Classified]) -> dict[str, str]:
    classes: dict[str, str] = {}
    for row in rows:
        if (earlier := classes.setdefault(row.domain, row.scop_class)) != row.scop_class:
            cause = f"{row.domain} has the class {row.scop_class} here, and {earlier} earlier"
            raise InputError(row.file, cause, "Keep one of them", row.line)
    return classes
