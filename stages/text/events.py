"""Splits a byte stream into server-sent events."""

import codecs
import re
from collections.abc import Iterable, Iterator

from stages.faults import Cause, Fault

_LIMIT_CHARS = 1 << 20
# Not `splitlines`, which also breaks at characters that JSON strings may hold.
_NEWLINE = re.compile(r"\r\n|\n|\r(?!\Z)")


def read_events(chunks: Iterable[bytes]) -> Iterator[tuple[str, str]]:
    """Yield `(kind, text)`: `data`, `error`, or `other` for a line that belongs to no event.

    Each chunk also yields `("alive", "")`, so that the caller can time a stream of comments.
    """
    decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
    rest, kind, data = "", "data", ""
    for chunk in chunks:
        *lines, rest = _NEWLINE.split(rest + decoder.decode(chunk))
        for line in lines:
            field, _, value = line.partition(":")
            if not line:
                if data.strip():
                    yield kind, data.strip()
                kind, data = "data", ""
            elif field in ("data", "error"):
                data += value + "\n"
                kind = "error" if field == "error" else kind
            elif field == "event":
                kind = "error" if value.strip() == "error" else kind
            elif field not in ("", "id", "retry"):
                yield "other", line
        if len(rest) + len(data) > _LIMIT_CHARS:
            detail = f"an event is over the limit of {_LIMIT_CHARS:,} characters. Check `url`"
            raise Fault("oversize_reply", detail, Cause.UNAVAILABLE)
        yield "alive", ""
    if data.strip():
        yield kind, data.strip()
    if rest.strip():
        yield "other", rest
