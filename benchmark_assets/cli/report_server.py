"""The report over HTTP on loopback, beside Dagster's UI, whose pages may not link to a file."""

import os
import signal
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

HOST = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self) -> BinaryIO | None:
        # A page from elsewhere could otherwise read the results, through a name of its own that points here.
        if urlsplit(f"//{self.headers.get('Host')}").hostname not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif not Path(self.directory).exists():
            self.send_error(
                HTTPStatus.NOT_FOUND, "There is no report yet. Press Materialize all, then reload this page"
            )
        else:
            return super().send_head()
        return None

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")  # A refresh replaces the files under the same names.
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    parent: int

    def service_actions(self) -> None:
        if os.getppid() != self.parent:
            os._exit(0)


def serve_report(folder: Path, port: int) -> str:
    """Serves the folder for as long as this process lives, even as another program. Returns its address."""
    handler = partial(_Handler, directory=str(folder))
    try:
        server = _Server((HOST, port), handler)
    except OSError, OverflowError:
        server = _Server((HOST, 0), handler)
    server.parent = os.getpid()
    with server:
        if os.fork() == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            server.serve_forever()
    return f"http://{HOST}:{server.server_port}/"
