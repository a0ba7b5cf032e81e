"""A chat server on loopback that answers from a script."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = b"data: [DONE]\n\n"


def event(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n".encode()


def delta(finish_reason=None, **fields):
    return event({"choices": [{"delta": fields, "finish_reason": finish_reason}]})


@dataclass
class Answer:
    chunks: object = ()
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False


def says(*pieces):
    return Answer([*(delta(content=piece) for piece in pieces), delta("stop"), DONE])


def refuses(status, message, **headers):
    return Answer([json.dumps({"error": {"message": message}}).encode()], status, headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *args):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        answer = self.server.answer(body)
        self.close_connection = True
        self.send_response(answer.status)
        fixed = {"Transfer-Encoding": "chunked", "Connection": "close"}
        for name, value in (fixed | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        try:
            for chunk in filter(None, answer.chunks):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            if not answer.cut:
                self.wfile.write(b"0\r\n\r\n")
        except OSError:
            self.server.hung_up.set()


@contextmanager
def serving(answer):
    """`answer` turns the body of a request into an `Answer`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests, server.hung_up = answer, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
