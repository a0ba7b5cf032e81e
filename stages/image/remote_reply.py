"""Reads the picture out of an image server's answer."""

import base64

from pydantic import JsonValue

from stages.backend import Floats
from stages.faults import Fault
from stages.image.decoding import decode_picture
from stages.runtime.remote import Server

LIMIT_BYTES = 64_000_000


def first_of(reply: JsonValue, key: str) -> JsonValue:
    items = reply.get(key) if isinstance(reply, dict) else None
    return items[0] if isinstance(items, list) and items else None


def no_picture(server: Server, reply: JsonValue) -> Fault:
    said = server.quote(str(reply)[:16_384])
    return Fault("bad_reply", f"{server.origin} answered without a picture: {said}")


def read_picture(server: Server, data: bytes | str) -> Floats:
    """Text is base64, alone or as a data: address."""
    try:
        if isinstance(data, str):
            data = base64.b64decode(data.rpartition(",")[2])
        return decode_picture(data)
    except ValueError as error:
        raise Fault("bad_reply", f"{server.origin} sent no usable picture: {error}") from None
