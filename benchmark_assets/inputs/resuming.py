"""A download that goes on from where it broke off, within a run and across runs."""

import gzip
import logging
import shutil
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ByteSize, ValidationError

from benchmark_assets.errors import InputError
from benchmark_assets.inputs.transfer import Offer, Stream, TransferError, ask, open_stream
from benchmark_assets.store.atomic import write_atomically

# The waits after tries in a row that get no further. A try that does get further is followed at once by another.
WAITS_S = (1, 2, 4, 8)
CHECK_WAITS_S = (1, 2)
CHECK_TIMEOUT_S = 20
PROGRESS_INTERVAL_S = 15
_GZIP_SUFFIXES = (".gz", ".tgz", ".bgz")
_GZIP_MAGIC = b"\x1f\x8b"

log = logging.getLogger(__name__)


class _Source(BaseModel):
    """What the bytes so far are part of."""

    offer: Offer
    encoding: str | None


def check(url: str) -> Offer:
    """Refuses an address that cannot be downloaded now."""
    try:
        return _persist(lambda: ask(url, CHECK_TIMEOUT_S), CHECK_WAITS_S)
    except TransferError as error:
        remedy = "Check the address and the connection, or fetch the file yourself and give its path"
        raise InputError(url, f"it cannot be reached ({error})", remedy) from error


def readable(size: int | None) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ") if size else "size unknown"


@dataclass(frozen=True)
class Download:
    """Its folder holds the bytes as they were sent, until it is discarded."""

    url: str
    folder: Path

    @property
    def size(self) -> int:
        """Of what has arrived."""
        return self._bytes.stat().st_size if self._source() and self._bytes.exists() else 0

    def finish(self, offer: Offer, name: str) -> Path:
        """The whole file, which is to be called `name`. `offer` is what the server has just said of it."""
        source = self._source()
        is_whole = source and source.offer.size == self.size and not source.offer.contradicts(offer)
        so_far = f", of which {readable(self.size)} is here" if self.size else ""
        log.info("Downloading %s (%s%s)", self.url, readable(offer.size), so_far)
        try:
            if not is_whole:
                _persist(lambda: self._continue(offer), WAITS_S, lambda: self.size)
        except TransferError as error:
            kept = f"The {readable(self.size)} so far is kept. " if self.size else ""
            remedy = f"{kept}Run again to go on, or fetch the file yourself and give its path"
            raise InputError(self.url, f"the download failed or was cut off ({error})", remedy) from error
        return self._decoded(name)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _bytes(self) -> Path:
        return self.folder / "bytes"

    def _source(self) -> _Source | None:
        try:
            return _Source.model_validate_json((self.folder / "source.json").read_bytes())
        except FileNotFoundError, ValidationError:
            return None

    def _continue(self, offer: Offer) -> None:
        with open_stream(self.url, self.size) as stream:
            if not stream.start:
                self.discard()
                source = _Source(offer=stream.offer, encoding=stream.encoding)
                write_atomically(self.folder / "source.json", source.model_dump_json().encode())
            if is_of_our_file := not stream.start or self._is_continued_by(stream):
                self._append(stream)
        if not is_of_our_file:
            log.warning("%s has changed on the server, so its download starts again.", self.url)
            self.discard()
            raise TransferError("the file keeps changing on the server")
        expected = stream.offer.size or (None if stream.encoding else offer.size)
        if expected and self.size < expected:
            raise TransferError(f"at {self.size:,} of {expected:,} bytes")

    def _is_continued_by(self, stream: Stream) -> bool:
        source = self._source()
        is_same_file = source and source.encoding == stream.encoding and not source.offer.contradicts(stream.offer)
        return bool(is_same_file) and stream.start == self.size

    def _append(self, stream: Stream) -> None:
        reported = time.monotonic()
        with self._bytes.open("ab") as file:
            for chunk in iter(stream.read, b""):
                file.write(chunk)
                file.flush()
                if time.monotonic() - reported > PROGRESS_INTERVAL_S:
                    reported = time.monotonic()
                    log.info("  %s of %s", readable(file.tell()), readable(stream.offer.size))

    def _decoded(self, name: str) -> Path:
        """Some servers compress what they send, and others only call a .gz file "encoded"."""
        source = self._source()
        if not (source and source.encoding):
            return self._bytes
        decoded = self.folder / "decoded"
        try:
            with gzip.open(self._bytes) as content:
                if name.lower().endswith(_GZIP_SUFFIXES) and not content.peek(2).startswith(_GZIP_MAGIC):
                    return self._bytes
                with decoded.open("wb") as file:
                    shutil.copyfileobj(content, file)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            self.discard()
            cause = f"the server sent it encoded as {source.encoding}, and that cannot be undone ({error})"
            raise InputError(self.url, cause, "Run again, or fetch the file yourself and give its path") from error
        return decoded


def _persist[T](attempt: Callable[[], T], waits_s: tuple[int, ...], progress: Callable[[], int] = lambda: 0) -> T:
    furthest, waits = progress(), iter(waits_s)
    while True:
        try:
            return attempt()
        except TransferError:
            if progress() > furthest:
                furthest, waits = progress(), iter(waits_s)
            elif (wait := next(waits, None)) is None:
                raise
            else:
                time.sleep(wait)
