"""Running a user's own command."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.lines import COMPRESSIONS
from benchmark_assets.formats.text.tables import PARQUET_SUFFIXES
from benchmark_assets.inputs.commands import find_program
from benchmark_assets.searches.baselines.kept import Invocation, Measurement
from benchmark_assets.searches.baselines.measuring import measure
from benchmark_assets.searches.baselines.programs import QUERIES, TARGETS
from benchmark_assets.store.checksums import sha256_of, signature_of
from benchmark_assets.store.records import InputFile

# What stands for the program in the names of kept folders.
COMMAND = "command"
_PLACEHOLDER = re.compile(r"\{(?:queries|targets|hits)\}")
# Readers go by a file's extension, so a command may add one, as in {hits}.parquet.
_HITS = re.compile(r"\{hits\}((?:\.\w+)*)")


class Command(BaseModel):
    """Where a command runs, and what it is made of. Its invocation has all that decides its output."""

    folder: Path = Field(exclude=True)
    files: list[InputFile] = Field(exclude=True)
    may_print_nothing: bool

    def changed_files(self) -> list[str]:
        """Those that are no longer as they were scanned."""
        return [file.name for file in self.files if not _is_as_scanned(file)]


def hits_name(words: Sequence[str]) -> str:
    suffixes = [suffix for word in words for suffix in _HITS.findall(word)]
    return f"hits{suffixes[-1] if suffixes else ''}"


def run_command(name: str, command: Command, invocation: Invocation, scratch: Path) -> Measurement:
    """Runs it on the FASTA files in `scratch`, where it leaves its hits."""
    words = invocation.command
    hits = scratch / hits_name(words)
    paths = {"{queries}": scratch / QUERIES, "{targets}": scratch / TARGETS, "{hits}": scratch / "hits"}
    program, *arguments = (_PLACEHOLDER.sub(lambda found: str(paths[found[0]]), word) for word in words)
    prints_hits = not any(map(_HITS.search, words))
    stdout = hits if prints_hits else None
    ending = measure([find_program(program), *arguments], command.folder, scratch / "log", stdout, invocation.cpus)
    if not ending.measurement:
        cause, remedy = ending.failure, "Mend it, and run again"
    elif not hits.is_file():
        cause, remedy = "wrote no file at {hits}", "Make it write there, or print its hits and leave out {hits}"
    elif str(hits) in ending.left_open:
        cause, remedy = "ended while a process of its own was still writing its hits", "Make it wait for that process"
    elif prints_hits and not hits.stat().st_size and not command.may_print_nothing:
        cause = "printed nothing"
        remedy = "If it writes a file, name that {hits}. If it truly finds nothing, add `complete: true`"
    else:
        return ending.measurement
    last_lines = ending.last_lines
    for placeholder, path in paths.items():
        last_lines = last_lines.replace(str(path), placeholder)
    raise CommandError(name, f"the command {cause}: {shlex.join(words)}{last_lines}", remedy)


def ends_within_a_line(hits: Path) -> bool:
    """A row that is cut within its last number still reads as a row. Other kinds of file show a cut themselves."""
    size = hits.stat().st_size
    if not size or hits.suffix.lower() in (*COMPRESSIONS, *PARQUET_SUFFIXES):
        return False
    with hits.open("rb") as stream:
        stream.seek(size - 1)
        return stream.read() not in b"\r\n"


class CommandError(InputError):
    def __str__(self) -> str:
        """The remedy has a line of its own, since the command's output comes before it."""
        return f"{self.file}: {self.cause}\n  {self.remedy}."


def _is_as_scanned(file: InputFile) -> bool:
    return file.path.exists() and (signature_of(file.path) == file.signature or sha256_of(file.path) == file.sha256)
