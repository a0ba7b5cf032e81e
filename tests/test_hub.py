"""Downloads, against a stand-in mirror on loopback. Like real ones, it has no tree API."""

import fcntl
import hashlib
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants, hf_api
from huggingface_hub.utils._shared_blobs import publish_blob_to_shared_store

from stages.faults import Fault
from stages.runtime import checksums, downloads
from stages.runtime.hub import cached_folder, find_model, load_failure
from stages.speech.piper_files import find_voice

FILES = {"config.json": b"{}", "model.safetensors": b"weights" * 100, "other.onnx": b"unwanted"}
WHOLE = ["config.json", "model.safetensors"]


class Hub(BaseHTTPRequestHandler):
    def answer(self, with_body):
        hub = self.server
        hub.requests += 1
        name = self.path.partition("/resolve/")[2].partition("/")[2]
        listing = {
            "id": "a/b",
            "sha": hub.commit,
            "siblings": [{"rfilename": f} for f in hub.files],
        }
        body = hub.files.get(name) or json.dumps(listing).encode()
        refused = hub.refuses in (name, "all")
        self.send_response(403 if refused else 404 if "/tree/" in self.path else 200)
        self.send_header("X-Repo-Commit", hub.commit)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if with_body and name == "model.safetensors" and hub.go_on:
            self.wfile.write(body[:-1])
            hub.go_on.wait(120)
            body = body[-1:]
        self.wfile.write(body * with_body)

    def do_GET(self):
        self.answer(True)

    def do_HEAD(self):
        self.answer(False)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.refuses, server.go_on = 0, None, None
        server.commit, server.files = "a" * 40, dict(FILES)
        server.repo = tmp_path / "hub/models--a--b"
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(hf_api.api, "endpoint", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("stages.runtime.tuning.cache_folder", lambda: tmp_path / "own/tuned")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def find(progress=len):
    return find_model("a/b", ["*.json", "*.safetensors"], progress)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_progress_has_the_total_of_the_wanted_files(hub):
    hub.files |= {"model.safetensors": bytes(25_000_000), "other.onnx": bytes(3_000_000)}
    hub.go_on, told = threading.Event(), []
    find(lambda message: (told.append(message), hub.go_on.set()))
    assert re.fullmatch(r"downloading a/b: \d+ of 25 MB", told[0])


def test_an_interrupted_download_is_finished_and_then_needs_no_network(hub):
    for hub.refuses in ("model.safetensors", "all"):
        with pytest.raises(Fault, match=r"answered 403.*then run `storycast fetch`"):
            find()
    hub.refuses = None
    assert names(find()) == WHOLE
    requests = hub.requests
    assert names(find()) == WHOLE
    assert hub.requests == requests
    # Other programs find it too.
    assert huggingface_hub.hf_hub_download("a/b", "config.json", local_files_only=True)


def test_what_another_program_downloaded_works_offline(hub):
    for file in WHOLE:
        huggingface_hub.hf_hub_download("a/b", file)
    hub.refuses = "all"
    assert names(find()) == WHOLE


@pytest.mark.parametrize("noted", [True, False], ids=["this release", "the first release"])
def test_a_download_is_found_after_another_program_moved_the_branch(hub, noted):
    folder = find()
    if not noted:
        next(hub.repo.glob("*.commit")).unlink()
    hub.commit = "b" * 40
    huggingface_hub.hf_hub_download("a/b", "other.onnx")
    hub.refuses = "all"
    assert find() == folder
    assert not noted or cached_folder("a/b") == folder


@pytest.mark.parametrize("withdrawn", [False, True])
def test_voices_of_different_commits_are_all_found_offline(hub, withdrawn):
    def files(speaker):
        stem = f"en/en_US/{speaker}/low/en_US-{speaker}-low.onnx"
        return {stem: speaker.encode(), f"{stem}.json": b"{}"}

    hub.files = files("ann")
    find_voice("en_US-ann-low", len)
    hub.commit, hub.files = "b" * 40, files("bob") | ({} if withdrawn else files("ann"))
    find_voice("en_US-bob-low", len)
    hub.refuses = "all"
    for speaker in ("ann", "bob"):
        assert find_voice(f"en_US-{speaker}-low", len).read_text() == speaker


def test_parts_of_a_model_from_different_commits_end_in_one_folder(hub):
    find_model("a/b", ["*.json"], len)
    hub.commit, hub.files["config.json"] = "b" * 40, b"[]"
    folder = find_model("a/b", ["*.safetensors"], len)
    assert find_model("a/b", ["*.json"], len) == folder
    assert (folder / "config.json").read_bytes() == b"[]"


@pytest.mark.parametrize("shared", [False, True], ids=["own blob", "shared store"])
def test_only_a_damaged_file_is_called_so_and_the_cure_works(hub, shared):
    weights = find() / "model.safetensors"
    if shared:
        assert publish_blob_to_shared_store(
            blob_path=str(weights.resolve()),
            xet_hash="c" * 64,
            cache_dir=hub.repo.parent,
            expected_size=weights.stat().st_size,
        )
        assert weights.resolve().name == "c" * 64
    assert load_failure("a/b", find(), ValueError("odd")).name == "load_failed"

    weights.chmod(0o644)
    weights.write_bytes(FILES["model.safetensors"].upper())
    os.utime(weights, (1, 1))
    assert load_failure("a/b", weights.parent, ValueError("odd")).name == "damaged_file"
    with pytest.raises(Fault, match=f"damaged_file.*Delete {weights.resolve()},"):
        find()
    weights.resolve().unlink()
    assert (find() / weights.name).read_bytes() == FILES[weights.name]


@pytest.mark.parametrize("writable", [True, False])
def test_an_unchanged_file_is_read_once(hub, monkeypatch, writable):
    if not writable:
        hub.repo.mkdir(parents=True)
        (hub.repo / ".storycast-checked").touch()
    read = []
    monkeypatch.setattr(checksums, "is_damaged", lambda path: read.append(path.name))
    find()
    find()
    assert read == WHOLE


def test_abandoned_pieces_are_swept_and_those_in_use_are_not(hub):
    find()
    for name in ("abandoned", "locked", "fresh"):
        (piece := hub.repo / f"blobs/{name}.1234.incomplete").touch()
        if name != "fresh":
            os.utime(piece, (1, 1))
    with (hub.repo.parent / ".locks" / hub.repo.name / "locked.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        find()
    left = {path.name.partition(".")[0] for path in hub.repo.glob("blobs/*.incomplete")}
    assert left == {"locked", "fresh"}


def test_a_stalled_download_ends_and_the_next_does_without_xet(hub, monkeypatch):
    real, released = huggingface_hub.hf_hub_download, threading.Event()

    def behind_a_firewall(*args, **options):
        if not constants.HF_HUB_DISABLE_XET:
            released.wait(120)
            raise ConnectionError
        return real(*args, **options)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", behind_a_firewall)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    with monkeypatch.context() as patch, pytest.raises(Fault, match="nothing arrived"):
        patch.setattr(downloads, "STALL_S", 0)
        find()
    released.set()
    assert names(find()) == WHOLE
    assert not constants.HF_HUB_DISABLE_XET
