"""Bounds on what one client may ask of the server."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable

from aiohttp import web

from daemon.api.commands import Refused

BODY_WAIT_S = 5.0
_MAX_SENDERS = 4096


class Rate:
    """A token bucket for each sender. The senders heard from least recently are forgotten."""

    def __init__(
        self, what: str, burst: int, per_s: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what = what
        self._burst = burst
        self._per_s = per_s
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def check(self, sender: str) -> float:
        """How many the sender has left. Refuses if that is less than one."""
        left, at = self._buckets.get(sender, (self._burst, self._clock()))
        left = min(self._burst, left + (self._clock() - at) * self._per_s)
        if left < 1:
            raise Refused(f"too many {self._what}; the limit is {self._per_s:g} a second", 429)
        return left

    def spend(self, sender: str) -> None:
        self._buckets[sender] = (self.check(sender) - 1, self._clock())
        self._buckets.move_to_end(sender)
        if len(self._buckets) > _MAX_SENDERS:
            self._buckets.popitem(last=False)


async def read_body(
    request: web.Request, what: str, limit: int, wait_s: float | None = None
) -> bytes:
    wait_s = wait_s or BODY_WAIT_S
    too_large = Refused(f"{what} may have at most {limit} bytes", 413)
    if (request.content_length or 0) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(wait_s):
            while piece := await request.content.read(limit + 1):
                body += piece
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        raise Refused(f"the body did not arrive within {wait_s:g} s", 408) from None
    except (ConnectionError, web.RequestPayloadError):
        raise Refused("the body was cut off") from None
    return bytes(body)
