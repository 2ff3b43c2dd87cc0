"""A file server on 127.0.0.1 that can misbehave."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.faults = []  # One for each coming GET: a status, "cut", or "cut without length".
        self.modified = "Mon, 01 Jan 2024 00:00:00 GMT"
        self.is_down = False
        self.headers = {}
        self.most_bytes = None  # Each connection is dropped after these.
        self.resumes = self.answers_head = True
        self.starts = []  # The first byte of each GET that was answered.

    def offer(self, path, content):
        self.files[path] = content.encode() if isinstance(content, str) else content
        return self.address + path

    @property
    def downloads(self):
        return [path for method, path in self.requests if method == "GET"]


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        server = self.server
        server.requests.append((self.command, self.path))
        if server.is_down:
            return
        fault = server.faults.pop(0) if server.faults and self.command == "GET" else None
        if isinstance(fault, int) or self.path not in server.files:
            self.send_error(fault or 404)
            return
        if self.command == "HEAD" and not server.answers_head:
            self.send_error(405)
            return
        whole = server.files[self.path]
        asked = server.resumes and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        start, end = (int(asked[1]), int(asked[2] or len(whole) - 1)) if asked else (0, len(whole) - 1)
        if asked and start >= len(whole):
            self.send_error(416)
            return
        content = whole[start : end + 1]
        self.send_response(206 if asked else 200)
        headers = {"Last-Modified": server.modified, **server.headers}
        if asked:
            headers["Content-Range"] = f"bytes {start}-{end}/{len(whole)}"
        if fault != "cut without length":
            headers["Content-Length"] = str(len(content))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            server.starts.append(start)
            self.wfile.write(content[: len(content) // 2 if fault else server.most_bytes])

    do_GET = do_HEAD = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
