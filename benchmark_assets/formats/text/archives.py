"""Tar archives, read in one pass."""

import lzma
import posixpath
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.lines import BLOCK_BYTES, EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_DAMAGE = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError)


def read_members(file: Path, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and chunks of each wanted file. The archive is only known to be sound once all have been yielded."""
    limit = max(EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION * file.stat().st_size)
    total = 0
    try:
        with tarfile.open(file) as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                total += member.size + tarfile.BLOCKSIZE
                if total > limit:
                    raise InputError(file, f"it expands over {MAX_EXPANSION} times", "If it is sound, unpack it")
                link = posixpath.join(name.parent if member.issym() else "", member.linkname)
                if _leaves(name) or _leaves(PurePosixPath(posixpath.normpath(link))):
                    raise InputError(file, f"its member {member.name!r} points outside its folder", "Do not trust it")
                if member.isfile() and is_wanted(str(name)):
                    yield str(name), _chunks(file, archive, member)
            _require_end(archive)
    except _DAMAGE as error:
        raise _damaged(file, error) from error


def _leaves(path: PurePosixPath) -> bool:
    return path.is_absolute() or ".." in path.parts


def _chunks(file: Path, archive: tarfile.TarFile, member: tarfile.TarInfo) -> Iterator[bytes]:
    stream = archive.extractfile(member)
    assert stream
    try:
        while chunk := stream.read(BLOCK_BYTES):
            yield chunk
    except _DAMAGE as error:
        raise _damaged(file, error) from error


def _require_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a cut or damaged header for the end, and stops short of a compressed stream's checksum."""
    stream = archive.fileobj
    assert stream
    # It has read the first of two closing blocks of zeros.
    rest = stream.read(BLOCK_BYTES)
    if not rest or rest.strip(b"\0"):
        raise tarfile.ReadError("its end is missing")


def _damaged(file: Path, error: Exception) -> InputError:
    reason = str(error).partition(":")[0]
    return InputError(file, f"it is not a whole tar archive ({reason})", "Copy or download it again")
