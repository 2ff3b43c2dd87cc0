"""Talking to a server: asking what it offers, and downloading it."""

import ftplib
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.errors import InputError

RETRIES = 2
ASK_TIMEOUT_S = 3
STALL_TIMEOUT_S = 60
CHUNK_BYTES = 1 << 20
# Sizes and checksums are those of the file as it is published.
_AS_PUBLISHED = {"Accept-Encoding": "identity"}
_WORTH_RETRYING = (408, 429)


@dataclass(frozen=True)
class Offer:
    """What a server says of a file without sending it."""

    size: int | None = None
    version: str | None = None


def ask(url: str) -> Offer | None:
    """None when the server cannot be reached, will not say, or speaks FTP."""
    import requests

    try:
        response = requests.head(url, headers=_AS_PUBLISHED, timeout=ASK_TIMEOUT_S, allow_redirects=True)
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
    except (OSError, ValueError):
        return None
    # The date first, because mirrors behind one address give one file different ETags.
    return Offer(size or None, response.headers.get("Last-Modified") or response.headers.get("ETag"))


def download(url: str, target: Path) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")  # It would name the temporary folder.
    options = {"progressbar": sys.stderr.isatty(), "chunk_size": CHUNK_BYTES, "timeout": STALL_TIMEOUT_S}
    is_ftp = url.startswith("ftp:")
    downloader = pooch.FTPDownloader(**options) if is_ftp else pooch.HTTPDownloader(headers=_AS_PUBLISHED, **options)

    def attempt(*arguments: object) -> None:
        """Sorts failures for pooch, which tries again after a ValueError or an error of requests."""
        try:
            downloader(*arguments)
        except requests.HTTPError as error:
            status = error.response.status_code
            if status >= 500 or status in _WORTH_RETRYING:
                raise
            cause = f"the server answers {status} {error.response.reason}"
            raise InputError(url, cause, "Check the address: publishers move old releases") from error
        except (ftplib.Error, EOFError, ConnectionError, TimeoutError) as error:
            raise ValueError(error) from error

    cache = pooch.Pooch(target.parent, "", {target.name: None}, {target.name: url}, retry_if_failed=RETRIES)
    try:
        cache.fetch(target.name, downloader=attempt)
    except (ValueError, OSError) as error:
        first: BaseException = error
        while earlier := first.__cause__ or first.__context__:
            first = earlier
        remedy = "Check the connection and run again, or fetch the file yourself and give its path"
        raise InputError(url, f"the download failed or was cut off ({first})", remedy) from error
