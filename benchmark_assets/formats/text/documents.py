"""Files that are parsed whole, given one by one or as the members of a tar archive."""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.archives import TAR_SUFFIXES, read_members
from benchmark_assets.formats.text.lines import read_chunks

# antiSMASH's JSON holds the whole genome, and is the largest by far.
MAX_DOCUMENT_BYTES = 1 << 30


def read_documents(file: Path, suffixes: tuple[str, ...]) -> Iterator[tuple[Path, bytes]]:
    """The file itself or, of an archive, the members with these suffixes. Nothing is extracted to disk."""
    if not file.name.lower().endswith(TAR_SUFFIXES):
        yield file, _whole(file, read_chunks(file))
        return

    def is_wanted(name: str) -> bool:
        # macOS adds a hidden `._` twin of every file.
        return name.lower().endswith(suffixes) and not Path(name).name.startswith(".")

    name = None
    for name, chunks in read_members(file, is_wanted):
        yield file / name, _whole(file / name, chunks)
    if name is None:
        raise InputError(file, f"the archive holds no {' or '.join(suffixes)} file", "Check the path")


def parse_json[Model: BaseModel](place: Path, data: bytes, model: type[Model], kind: str, remedy: str) -> Model:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(place, f"it is not {kind} ({key}{': ' * bool(key)}{problem['msg']})", remedy) from error


def _whole(place: Path, chunks: Iterable[bytes]) -> bytes:
    content = io.BytesIO()
    for chunk in chunks:
        if content.tell() + len(chunk) > MAX_DOCUMENT_BYTES:
            raise InputError(place, f"it expands to over {MAX_DOCUMENT_BYTES >> 20:,} MB", "If it is sound, split it")
        content.write(chunk)
    return content.getvalue().removeprefix(codecs.BOM_UTF8)
