import base64
import logging
import pickle
import subprocess
import sys
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from stages.backend import ModelSpec
from stages.faults import Cause
from stages.runtime.remote import MAX_RETRY_AFTER_S, Server
from tests.remote.servers import Reply, fault_of, serving


def client(url, **settings):
    return Server(ModelSpec(backend="openai", url=url, **settings))


def failure(reply, **settings):
    with serving(reply) as server:
        return fault_of(client(server.url, **settings).post_json, "go", {}, 10_000)


def test_the_path_goes_between_the_address_and_its_query():
    with serving(Reply({"ok": 1})) as server:
        remote = client(f"{server.url}/v1/?api-version=2", api_key="dummy-key\n")
        assert remote.post_json("/a/b", {"text": "Søren"}, 100) == {"ok": 1}
    [seen] = server.seen
    assert (seen.path, seen.json) == ("/v1/a/b?api-version=2", {"text": "Søren"})
    assert seen.headers["Authorization"] == "Bearer dummy-key"


def test_credentials_in_the_address_become_basic_auth():
    with serving(Reply()) as server:
        client(server.url.replace("//", "//me:p%40ss@")).post("go", None, 100)
    expected = base64.b64encode(b"me:p@ss").decode()
    assert server.seen[0].headers["Authorization"] == f"Basic {expected}"


@pytest.mark.parametrize(
    ("status", "name", "cause"),
    [
        (400, "rejected", Cause.OUTPUT),
        (401, "unauthorized", Cause.UNAVAILABLE),
        (404, "not_found", Cause.UNAVAILABLE),
        (429, "rate_limited", Cause.UNAVAILABLE),
        (500, "server_error", Cause.UNAVAILABLE),
        (503, "server_busy", Cause.UNAVAILABLE),
    ],
)
def test_a_refusal_keeps_its_status_and_body_across_processes(status, name, cause):
    fault = pickle.loads(pickle.dumps(failure(Reply({"error": "n_ctx"}, status))))
    assert (fault.name, fault.cause, fault.status) == (name, cause, status)
    assert fault.body == '{"error": "n_ctx"}'


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("7", 7),
        ("99999999", MAX_RETRY_AFTER_S),
        ("-3", 0),
        ("nan", 0),
        ("soon", 0),
        ("Wed, 21 Oct 2015 07:28:00 GMT", 0),
    ],
)
def test_retry_after(header, seconds):
    assert failure(Reply(b"", 429, {"Retry-After": header})).retry_after_s == seconds


def test_retry_after_as_a_date():
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    assert 100 < failure(Reply(b"", 503, {"Retry-After": date})).retry_after_s <= 200


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        (Reply(b"{", then="cut"), "connection_lost"),
        (Reply(b"<html>"), "bad_reply"),
        (Reply(b"[" * 9000), "bad_reply"),
        (Reply(b" " * 10_001), "oversize_reply"),
    ],
)
def test_broken_answers(reply, name):
    fault = failure(reply)
    assert (fault.name, fault.cause) == (name, Cause.UNAVAILABLE)


@pytest.mark.parametrize("then", ["stall", "drip"])
def test_an_answer_that_never_ends_meets_its_deadline(then):
    assert failure(Reply(b"{", then=then), stall_s=0.3).name == "stall"


def test_a_stream_gives_what_came_before_the_cut():
    with (
        serving(Reply(b"data: 1\n\n", then="cut")) as server,
        client(server.url).stream("go", {}) as chunks,
    ):
        assert next(chunks) == b"data: 1\n\n"
        assert fault_of(next, chunks).name == "connection_lost"


def test_redirects_are_followed_on_the_same_origin_only():
    with serving() as elsewhere:
        assert failure(Reply(b"", 307, {"Location": elsewhere.url})).name == "redirected"
    assert not elsewhere.seen
    with serving(Reply(b"", 307, {"Location": "/moved"}), Reply(b"1")) as server:
        assert client(server.url).post_json("go", {"a": 1}, 10) == 1
    assert (server.seen[1].path, server.seen[1].json) == ("/moved", {"a": 1})
    with serving(*[Reply(b"", 308, {"Location": "/go"})] * 9) as server:
        assert fault_of(client(server.url).post, "go", {}, 10).name == "redirected"


def test_no_secret_reaches_an_error_or_a_log(caplog):
    caplog.set_level(logging.DEBUG)
    secrets = ("dummy-key", "dummy-password", "dummy-query")
    with serving(Reply(f"bad: {secrets}\x1b[2J".encode(), 401)) as server:
        url = server.url.replace("//", f"//me:{secrets[1]}@") + f"/?key={secrets[2]}"
        remote = client(url, api_key=secrets[0])
        refused = fault_of(remote.post, "go", {}, 100)
    gone = fault_of(remote.post, "go", {}, 100)
    assert (refused.name, gone.name) == ("unauthorized", "unreachable")
    assert server.url in gone.detail
    shown = [*traceback.format_exception(refused), *traceback.format_exception(gone)]
    everything = "".join([*shown, refused.body, caplog.text])
    assert "dummy" not in everything
    assert "\x1b" not in everything


@pytest.mark.parametrize(
    "url", [None, "", "localhost:80", "ftp://localhost", "http://localhost:port", "http://"]
)
def test_an_unusable_address_is_named(url):
    assert "`url`" in fault_of(client, url).detail


def test_remote_backends_import_no_model_library():
    code = (
        "import sys, stages.image.checked, stages.speech.checked, daemon.cli.inspect,"
        "stages.image.openai, stages.image.automatic1111, stages.speech.openai;"
        "print({'torch', 'diffusers', 'onnxruntime', 'piper'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
