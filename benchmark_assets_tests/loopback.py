"""A file server on 127.0.0.1 that can misbehave."""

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
        content = server.files[self.path]
        self.send_response(200)
        self.send_header("Last-Modified", server.modified)
        if fault != "cut without length":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[: len(content) // 2] if fault else content)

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
