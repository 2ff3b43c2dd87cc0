"""Talking to a server: asking what it offers, and reading a file from any byte on."""

import ftplib
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from benchmark_assets.errors import InputError

if TYPE_CHECKING:
    import requests

STALL_TIMEOUT_S = 60
CHUNK_BYTES = 1 << 20
# Sizes and checksums are those of the file as it is published.
_AS_PUBLISHED = {"Accept-Encoding": "identity"}
_WORTH_RETRYING = (408, 429)
_PARTIAL_CONTENT, _BAD_RANGE = 206, 416
_CHECK_ADDRESS = "Check the address: publishers move old releases"


class TransferError(Exception):
    """A failure that another try may not meet. What is sure to fail again is an InputError."""


@dataclass(frozen=True)
class Offer:
    """What a server says of a whole file."""

    size: int | None = None
    version: str | None = None

    def contradicts(self, other: Offer) -> bool:
        pairs = ((self.size, other.size), (self.version, other.version))
        return any(own and others and own != others for own, others in pairs)


@dataclass(frozen=True)
class Stream:
    offer: Offer
    start: int  # The byte at which it begins: 0 from a server that cannot resume.
    encoding: str | None  # HTTP's Content-Encoding, which is left in place.
    read: Callable[[], bytes]  # Gives what has arrived, and nothing at the end.


def ask(url: str, timeout_s: float) -> Offer:
    if url.startswith("ftp:"):
        with _ftp_session(url, timeout_s) as (_, _, offer):
            return offer
    with _http("HEAD", url, {}, timeout_s) as response:
        if response.ok:
            return _offer(response)
    # Some servers answer nothing but GET.
    with _http_stream(url, {"Range": "bytes=0-0"}, timeout_s) as stream:
        return stream.offer


def open_stream(url: str, start: int) -> AbstractContextManager[Stream]:
    if url.startswith("ftp:"):
        return _ftp_stream(url, start)
    return _http_stream(url, {"Range": f"bytes={start}-"} if start else {}, STALL_TIMEOUT_S)


@contextmanager
def _http(method: str, url: str, headers: dict[str, str], timeout_s: float) -> Iterator[requests.Response]:
    import requests
    import urllib3

    try:
        with requests.request(method, url, headers=_AS_PUBLISHED | headers, timeout=timeout_s, stream=True) as response:
            yield response
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise TransferError(_first_cause(error)) from error


@contextmanager
def _http_stream(url: str, headers: dict[str, str], timeout_s: float) -> Iterator[Stream]:
    with _http("GET", url, headers, timeout_s) as response:
        status = response.status_code
        if status == _BAD_RANGE and headers:
            with _http_stream(url, {}, timeout_s) as whole:
                yield whole
            return
        if not response.ok:
            cause = f"the server answers {status} {response.reason}"
            is_passing = status >= 500 or status in _WORTH_RETRYING
            raise TransferError(cause) if is_passing else InputError(url, cause, _CHECK_ADDRESS)
        start = _number(r"bytes (\d+)-", response, "Content-Range") if status == _PARTIAL_CONTENT else 0
        if start is None:
            raise TransferError("the server sent part of the file without saying which")
        encoding = response.headers.get("Content-Encoding", "identity").lower()
        yield Stream(
            _offer(response),
            start,
            None if encoding == "identity" else encoding,
            lambda: response.raw.read1(CHUNK_BYTES, decode_content=False),
        )


def _offer(response: requests.Response) -> Offer:
    is_part = response.status_code == _PARTIAL_CONTENT
    size = _number(r".*/(\d+)", response, "Content-Range") if is_part else _number(r"(\d+)", response, "Content-Length")
    # The date first, because mirrors behind one address give one file different ETags.
    return Offer(size or None, response.headers.get("Last-Modified") or response.headers.get("ETag"))


def _number(pattern: str, response: requests.Response, header: str) -> int | None:
    found = re.match(pattern, response.headers.get(header, ""))
    return int(found[1]) if found else None


@contextmanager
def _ftp_session(url: str, timeout_s: float) -> Iterator[tuple[ftplib.FTP, str, Offer]]:
    address, session = urlsplit(url), ftplib.FTP(timeout=timeout_s)
    path = unquote(address.path)
    try:
        session.connect(address.hostname or "", address.port or ftplib.FTP_PORT)
        session.login()
        session.voidcmd("TYPE I")
        yield session, path, Offer(session.size(path), session.voidcmd(f"MDTM {path}"))
    except ftplib.error_perm as error:
        raise InputError(url, f"the server answers {str(error).rstrip('.')}", _CHECK_ADDRESS) from error
    except (ftplib.Error, EOFError, OSError, ValueError) as error:
        raise TransferError(_first_cause(error)) from error
    finally:
        session.close()


@contextmanager
def _ftp_stream(url: str, start: int) -> Iterator[Stream]:
    with (
        _ftp_session(url, STALL_TIMEOUT_S) as (session, path, offer),
        session.transfercmd(f"RETR {path}", start or None) as connection,
    ):
        yield Stream(offer, start, None, lambda: connection.recv(CHUNK_BYTES))


def _first_cause(error: BaseException) -> str:
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return str(error) or "the server closed the connection"
