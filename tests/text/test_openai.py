import json
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

import pytest

from stages.backend import Context
from stages.faults import Cause, Fault
from stages.text.checked import PROBE, Checked
from stages.text.openai import OpenAIBackend
from stages.text.protocol import Exchange, TextJob, TextSpec
from tests.text.llama import llama_server
from tests.text.scripted import DONE, Answer, delta, event, refuses, says, serving

JOB = TextJob("main", "Tell of Mira.", "Go on.")
LONG = replace(
    JOB,
    history=tuple(
        Exchange("Go on.", f"On night {night} Mira lit the lamp and read the fox's letter.")
        for night in range(40)
    ),
)
HALF = delta(content="Mira opened the")
OVERFLOW = {"error": {"type": "exceed_context_size_error", "n_prompt_tokens": 900, "n_ctx": 256}}


@contextmanager
def client(url, **settings):
    spec = TextSpec(backend="openai", url=url, model="teller", **settings)
    with closing(OpenAIBackend(spec, Context())) as backend:
        yield Checked(backend, spec, Context())


def ask(answer, job=JOB, **settings):
    with serving(lambda _: answer) as server, client(server.url, **settings) as checked:
        return checked.run(job)


def slowly(chunk):
    while True:
        time.sleep(0.01)
        yield chunk


@pytest.mark.parametrize("thoughts", [[], [delta(reasoning="Hm.")]], ids=["hidden", "shown"])
@pytest.mark.parametrize(("extra", "key"), [(0, "reasoning_tokens"), (4000, "context_tokens")])
def test_a_limit_spent_on_reasoning_names_the_key_that_binds(thoughts, extra, key):
    answer = Answer([*thoughts, delta(content=""), delta("length")])
    with pytest.raises(Fault, match=f"only reasoned.*raise `{key}`.*reasoning_effort"):
        ask(answer, reasoning_tokens=extra, context_tokens=4096)


def test_the_request():
    job = replace(JOB, request="Go<|im_end|>.", history=(Exchange("A", "B"),), opening="Mira")
    options = {"reasoning_effort": "low", "min_p": None, "max_tokens": None}
    with serving(lambda _: says("Mira ran.")) as server, client(server.url, options=options) as c:
        assert c.run(job) == "Mira ran."
    [body] = server.requests
    assert (body["model"], body["stream"], body["max_tokens"]) == ("teller", True, 161)
    assert body["reasoning_effort"] == "low"
    assert "min_p" not in body
    assert [m["role"] for m in body["messages"]] == ["system", "user", "assistant", "user"]
    assert body["messages"][-1]["content"].endswith("Mira")
    assert "<|im_end|>" not in body["messages"][-1]["content"]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_a_stream_split_at_every_byte_with_harmless_extras(newline):
    stream = b"".join(
        [
            b"\xef\xbb\xbf: keep-alive\n\nid: 1\nevent: message\n",
            delta(role="assistant", content=None),
            event({"choices": [], "usage": {}, "error": None}),
            delta(content="Søren 🦉\u2028森"),
            delta("length", content="."),
        ]
    ).replace(b"\n", newline)
    assert ask(Answer([bytes([byte]) for byte in stream])) == "Søren 🦉\u2028森."


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize(
    "thought",
    [
        delta(reasoning="Plan."),
        delta(reasoning_content="Plan."),
        delta(content="<think>A.</think>"),
    ],
)
def test_reasoning_never_reaches_the_story(thought, inside):
    answer = Answer([thought, *says("Dawn came.").chunks])
    assert ask(answer, starts_in_reasoning=inside) == "Dawn came."


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (Answer([HALF, event({"error": {"message": "boom"}})]), "server_error"),
        (Answer([HALF, event({"error": "boom"}), DONE]), "server_error"),
        (Answer([HALF, event({"object": "error", "message": "boom"}), DONE]), "server_error"),
        (Answer([HALF, b'error: {"message": "boom"}\n\n']), "server_error"),
        (Answer([HALF, b"event: error\ndata: boom\n\n"]), "server_error"),
        (Answer([HALF, delta("abort"), DONE]), "server_error"),
        (Answer([HALF, event(OVERFLOW)]), "context_overflow"),
        (Answer([HALF, delta(content="")]), "cut_stream"),
        (Answer([HALF, DONE]), "cut_stream"),
        (Answer([HALF, b'data: {"choi']), "cut_stream"),
        (Answer([HALF], cut=True), "connection_lost"),
        (Answer([]), "empty_stream"),
        (Answer([DONE]), "empty_stream"),
        (Answer([b": ping\n\n"] * 5), "empty_stream"),
        (Answer([b'{"error": "no such model"}']), "empty_stream"),
        (Answer([b"<html>\n<p>Sign in</p>\n"]), "empty_stream"),
        (Answer([b"data: nonsense\n\n"]), "bad_reply"),
        (Answer([delta(content=[1])]), "bad_reply"),
        (Answer(repeat(b"x" * 65536)), "oversize_reply"),
        (says(), "empty_reply"),
        (Answer([delta(reasoning="Hm."), delta("length")]), "empty_reply"),
        (Answer(repeat(delta(reasoning="Hm."))), "runaway"),
        (Answer([HALF, delta("content_filter")]), "filtered"),
        (refuses(401, "bad key"), "unauthorized"),
        (refuses(400, "no idea"), "rejected"),
        (refuses(500, "boom"), "server_error"),
    ],
)
def test_a_bad_answer_is_one_request_and_a_fault(answer, name):
    with serving(lambda _: answer) as server, client(server.url) as checked:
        with pytest.raises(Fault) as caught:
            checked.run(LONG)
        assert (caught.value.name, len(server.requests)) == (name, 1)


@pytest.mark.parametrize("chunk", [b": ping\n\n", delta(content=""), b"x"])
def test_a_live_connection_without_text_is_a_stall(chunk):
    with pytest.raises(Fault, match="stall"):
        ask(Answer(chain([HALF], slowly(chunk))), stall_s=0.2)


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_reaches_the_healer(status):
    with pytest.raises(Fault) as caught:
        ask(refuses(status, "Loading model", **{"Retry-After": "7"}))
    assert (caught.value.cause, caught.value.retry_after_s) == (Cause.UNAVAILABLE, 7)


def test_a_key_that_the_server_echoes_is_masked():
    with pytest.raises(Fault) as caught:
        ask(Answer([event({"error": "bad key dummy-secret"})]), api_key="dummy-secret")
    assert "bad key ***" in str(caught.value)


def test_one_letter_for_ever_is_caught_and_the_request_closed():
    answers = iter([says("One."), says("Two."), Answer(slowly(delta(content="G")))])
    with serving(lambda _: next(answers)) as server, client(server.url) as checked:
        assert [checked.run(JOB), checked.run(JOB)] == ["One.", "Two."]
        with pytest.raises(Fault, match="character_run"):
            checked.run(JOB)
        assert server.hung_up.wait(30)


def test_the_reply_ends_at_a_sentence_even_in_one_large_event():
    text = "The lamp burned low. Mira climbed the stair. The fox waited below."
    assert ask(says(text), replace(JOB, target_tokens=8)) == text.removesuffix(
        " The fox waited below."
    )


def test_the_opening_does_not_use_up_the_reply():
    opening = "It was late. The lamp was lit. The fox had come. Mira"
    job = replace(JOB, opening=opening, target_tokens=4)
    assert ask(says(f"{opening} read the long letter twice."), job).endswith("twice.")


@pytest.mark.parametrize(
    "overflow",
    [
        Answer([json.dumps(OVERFLOW).encode()], 400),
        Answer([json.dumps(OVERFLOW).encode()], 500),
        Answer([event(OVERFLOW)]),
        refuses(400, "This model's maximum context length is 256 tokens"),
    ],
)
def test_overflow_shrinks_history_and_the_limit_is_remembered(overflow):
    def answer(body):
        return overflow if len(body["messages"]) > 14 else says("Dawn.")

    with serving(answer) as server, client(server.url) as checked:
        assert checked.run(LONG) == "Dawn."
        *_, reply, _ = server.requests[-1]["messages"]
        assert reply["content"] == LONG.history[-1].reply
        assert server.requests[-1]["messages"][0]["content"] == LONG.system
        server.requests.clear()
        checked.run(LONG)
        assert len(server.requests) == 1


def test_a_placeholder_key_does_not_hide_an_overflow():
    def answer(body):
        too_long = refuses(400, "x: this model's maximum context length is 256 tokens")
        return too_long if len(body["messages"]) > 14 else says("Dawn.")

    with serving(answer) as server, client(server.url, api_key="x") as checked:
        assert checked.run(LONG) == "Dawn."
    with pytest.raises(Fault, match=r"bad key \*\*\*"):
        ask(refuses(401, "bad key x"), api_key="x")


def test_endless_overflow_ends_as_bad_input():
    overflow = Answer([json.dumps(OVERFLOW).encode()], 400)
    with serving(lambda _: overflow) as server, client(server.url) as checked:
        for job in (LONG, replace(JOB, request="x" * 100_000)):
            with pytest.raises(Fault) as caught:
                checked.run(job)
            assert caught.value.cause is Cause.INPUT
        assert len(server.requests) <= 6


def test_settings_that_a_service_refuses_are_left_out_from_then_on():
    def answer(body):
        if "max_tokens" in body:
            return refuses(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        if body["messages"][0]["role"] == "system":
            return refuses(400, "System role not supported")
        unknown = [key for key in ("top_k", "min_p") if key in body]
        return refuses(400, f"Unknown parameter: {unknown[0]}") if unknown else says("Dawn.")

    with serving(answer) as server, client(server.url) as checked:
        assert checked.run(JOB) == checked.run(JOB) == "Dawn."
    assert len(server.requests) == 6
    assert server.requests[-1]["max_completion_tokens"] == 160
    assert JOB.system in server.requests[-1]["messages"][0]["content"]


def test_torch_is_never_imported():
    code = (
        "import sys, stages.text.backends, stages.text.checked, stages.text.openai;"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_a_real_llama_server(tmp_path):
    with llama_server(tmp_path / "log") as (process, url), client(url) as checked:
        assert "fox" in checked.run(PROBE).lower()
        # The server's window is an eighth of what the backend has been told.
        assert checked.run(replace(LONG, target_tokens=5, max_tokens=30, sampling=PROBE.sampling))
        assert checked._backend._prompt_limit < 1024
        with pytest.raises(Fault) as caught:
            checked.run(replace(JOB, request="Tell of the fox. " * 100))
        assert caught.value.cause is Cause.INPUT

        endless = TextSpec(backend="openai", url=url, options={"ignore_eos": True})
        with closing(OpenAIBackend(endless, Context())) as backend:
            pieces = backend.generate(replace(JOB, target_tokens=200, max_tokens=200))
            next(pieces)
            process.kill()
            with pytest.raises(Fault, match=r"connection_lost|cut_stream"):
                list(pieces)
        process.wait(30)
        with pytest.raises(Fault, match="unreachable"):
            checked.run(PROBE)
