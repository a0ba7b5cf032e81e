"""Downloads, against a stand-in hub on loopback."""

import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stages.runtime.hub import load_failure

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": b"weights" * 100, "other.onnx": b"unwanted"}
FIND = """
from stages.runtime.hub import find_model
try:
    print(sorted(p.name for p in find_model("a/b", ["*.json", "*.safetensors"], len).iterdir()))
except Exception as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def answer(self, with_body):
        self.server.requests += 1
        name = self.path.partition("?")[0].rpartition("/")[2]
        listing = {"id": "a/b", "sha": COMMIT, "siblings": [{"rfilename": each} for each in FILES]}
        if "/tree/" in self.path:
            listing = [
                {"type": "file", "path": each, "size": len(data), "oid": "b" * 40}
                for each, data in FILES.items()
            ]
        body = FILES.get(name) or json.dumps(listing).encode()
        self.send_response(403 if self.server.refuses in (name, "all") else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if with_body and name == "model.safetensors" and self.server.go_on:
            self.wfile.write(body[:-1])
            self.server.go_on.wait(120)
            body = body[-1:]
        self.wfile.write(body * with_body)

    def do_GET(self):
        self.answer(True)

    def do_HEAD(self):
        self.answer(False)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.refuses, server.go_on = 0, None, None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def environment(hub, home):
    endpoint = f"http://127.0.0.1:{hub.server_port}"
    return {**os.environ, "HF_HUB_OFFLINE": "0", "HF_HOME": str(home), "HF_ENDPOINT": endpoint}


def test_progress_has_the_total_of_the_wanted_files(hub, tmp_path, monkeypatch):
    monkeypatch.setitem(FILES, "model.safetensors", bytes(25_000_000))
    monkeypatch.setitem(FILES, "other.onnx", bytes(3_000_000))
    hub.go_on = threading.Event()
    telling = [sys.executable, "-u", "-c", FIND.replace("len", "print")]
    with subprocess.Popen(telling, env=environment(hub, tmp_path), stdout=subprocess.PIPE) as child:
        told = child.stdout.readline()
        hub.go_on.set()
        child.communicate()
    assert re.fullmatch(rb"downloading a/b: \d+ of 25 MB\n", told)


def test_an_interrupted_download_is_finished_and_then_needs_no_network(hub, tmp_path):
    env = environment(hub, tmp_path)

    def find():
        done = subprocess.run([sys.executable, "-c", FIND], env=env, capture_output=True, text=True)
        return done.stdout.strip()

    for hub.refuses in ("model.safetensors", "all"):
        assert "then run `storycast fetch`" in find()
    hub.refuses = None
    assert find() == "['config.json', 'model.safetensors']"
    requests = hub.requests
    assert find() == "['config.json', 'model.safetensors']"
    assert hub.requests == requests

    folder = tmp_path / "hub/models--a--b/snapshots" / COMMIT
    assert load_failure("a/b", folder, ValueError("odd")).name == "load_failed"
    (folder / "model.safetensors").write_bytes(b"bit rot")
    fault = load_failure("a/b", folder, ValueError("odd"))
    assert fault.name == "damaged_file"
    assert f"Delete {(folder / 'model.safetensors').resolve()}" in fault.detail
