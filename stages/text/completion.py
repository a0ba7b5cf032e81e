"""Reads one streamed chat completion, and turns each way that it can fail into a `Fault`."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue, ValidationError

from stages.faults import Cause, Fault
from stages.runtime.remote import Server
from stages.text.events import read_events

OVERFLOW = re.compile(
    r"exceed_context_size|context[_ ](length|size|window)|max_model_len|maximum model length"
    r"|(prompt|input) is too long",
    re.IGNORECASE,
)


class _Delta(BaseModel):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    error: JsonValue = None
    object: str | None = None


@dataclass(frozen=True)
class Piece:
    text: str
    is_reasoning: bool = False


def _failure(server: Server, name: str, what: str, said: str) -> Fault:
    if OVERFLOW.search(said):
        name = "context_overflow"
    quoted = f": {server.quote(said)}" if said else ""
    detail = f"{server.origin} {what}{quoted}. See the server's log, and check `url`"
    return Fault(name, detail, Cause.UNAVAILABLE)


def _choice(server: Server, kind: str, text: str) -> _Choice:
    if kind == "data":
        try:
            event = _Event.model_validate_json(text)
        except ValidationError:
            raise _failure(server, "bad_reply", "sent an unreadable event", text) from None
        if not event.error and event.object != "error":
            return event.choices[0] if event.choices else _Choice()
    raise _failure(server, "server_error", "reported an error", text)


def read_completion(server: Server, chunks: Iterable[bytes]) -> Iterator[Piece]:
    """Yield the reply. It is whole only if this ends without a `Fault`."""
    deadline = time.monotonic() + server.stall_s
    stray, began = "", False
    for kind, text in read_events(chunks):
        if text == "[DONE]":
            break
        if kind == "other":
            stray = (stray + text)[:16_384]
        choice = _choice(server, kind, text) if kind in ("data", "error") else _Choice()
        delta = choice.delta or _Delta()
        thought = delta.reasoning_content or delta.reasoning
        for piece in (Piece(thought or "", is_reasoning=True), Piece(delta.content or "")):
            if piece.text:
                yield piece
                began, deadline = True, time.monotonic() + server.stall_s
        if choice.finish_reason == "content_filter":
            raise Fault("filtered", f"{server.origin} withheld the reply", Cause.FILTERED)
        if choice.finish_reason in ("error", "abort"):
            raise _failure(server, "server_error", "gave up on the reply", text)
        if choice.finish_reason == "length" and not began:  # Hosted models hide their reasoning.
            yield Piece("", is_reasoning=True)
        if choice.finish_reason:
            return
        if time.monotonic() > deadline:
            detail = (
                f"{server.origin} sent no text for {server.stall_s:g} s. "
                "If it is only slow, raise `stall_s`"
            )
            raise Fault("stall", detail, Cause.UNAVAILABLE)
    if began:
        raise _failure(server, "cut_stream", "ended a reply without a finish_reason", stray)
    raise _failure(server, "empty_stream", "streamed no reply", stray)
