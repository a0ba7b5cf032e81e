"""An endless stream that is encoded once for all who take it, and only while somebody does."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

from stages.playout.feed import Feed

log = logging.getLogger(__name__)

Write = Callable[[bytes], Awaitable[None]]
Encode = Callable[[Feed, Callable[[bytes], None]], Coroutine[None, None, None]]
"""Runs until it is cancelled, and hands over a piece about five times a second."""

_MAX_PIECES = 50
"""10 s."""
_WAIT_S = 10.0


class Broadcasts:
    def __init__(self) -> None:
        self._running: dict[Feed, tuple[asyncio.Task[None], set[asyncio.Queue[bytes]]]] = {}

    async def take(self, feed: Feed, encode: Encode, write: Write) -> None:
        """Write until the taker falls behind. `TimeoutError` if it or the feed stalls."""
        if feed not in self._running:
            queues: set[asyncio.Queue[bytes]] = set()

            def share(piece: bytes) -> None:
                for queue in queues:
                    if not queue.full():
                        queue.put_nowait(piece)

            self._running[feed] = asyncio.create_task(encode(feed, share)), queues
        encoding, takers = self._running[feed]
        pieces: asyncio.Queue[bytes] = asyncio.Queue(_MAX_PIECES)
        takers.add(pieces)
        try:
            while not pieces.full():
                async with asyncio.timeout(_WAIT_S):
                    await write(await pieces.get())
        finally:
            takers.remove(pieces)
            if not takers:
                del self._running[feed]
                encoding.cancel()
                await asyncio.wait([encoding])
                if not encoding.cancelled():
                    log.error("a stream could not be encoded", exc_info=encoding.exception())
