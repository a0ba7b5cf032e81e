"""A loopback HTTP server that plays a script."""

import json
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stages.faults import Fault


@dataclass
class Reply:
    body: object = b""
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    then: str = "end"
    """Or `cut` the connection, `stall`, or `drip` spaces for ever."""


@dataclass
class Seen:
    method: str
    path: str
    headers: object
    json: object


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.seen.append(Seen(self.command, self.path, self.headers, json.loads(sent or "null")))
        reply = server.script.popleft()
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(OSError):
            self.send_response(reply.status)
            self.send_header("Content-Length", len(body) + (reply.then != "end") * 10**6)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
            while reply.then in ("stall", "drip") and not server.done.wait(0.02):
                self.wfile.write(b" " if reply.then == "drip" else b"")

    do_GET = do_POST

    def log_message(self, *args):
        pass


@contextmanager
def serving(*replies):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.seen, server.done = deque(replies), [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.done.set()
            server.shutdown()
            thread.join()


def fault_of(call, *args):
    with pytest.raises(Fault) as caught:
        call(*args)
    return caught.value
