"""The `hls://` output."""

import asyncio
from time import monotonic, time

from stages.encoding.packets import Track
from stages.outputs.hls.segmenter import Segmenter
from stages.outputs.hls.window import TARGET_S, Window
from stages.outputs.offload import Offload
from stages.outputs.protocol import OutputContext, OutputStatus, Withdrawal

_EPOCH = 1_700_000_000
"""Some players hold sequence numbers in 31 bits, which Unix time outgrows in 2038."""
_MAX_CLIENTS = 1024


class HlsOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        self.check(url)
        # No segment is shorter than a second, so an earlier run cannot have counted this far.
        self._window = Window(max(0, int(time()) - _EPOCH))
        self._offload = Offload(context.feed, Segmenter(self._window, context.video))
        self._last_fetched: dict[str, int] = {}

    @staticmethod
    def check(url: str) -> None:
        if url.lower() != "hls://":
            raise ValueError("write just hls://, with no address or options; the daemon serves it")

    @property
    def status(self) -> OutputStatus:
        if self._offload.stuck:
            return OutputStatus("hls", "retrying", "the machine is not keeping up")
        return OutputStatus("hls", "connecting" if self._window.newest is None else "live")

    def playlist(self) -> str | None:
        """`None` until there is a segment."""
        return self._window.playlist()

    def segment(self, number: int, client: str = "") -> bytes | None:
        if number == self._window.newest:
            if len(self._last_fetched) >= _MAX_CLIENTS:
                self._last_fetched.clear()
            self._last_fetched[client] = number
        return self._window.segment(number)

    async def wait_for_news(self, client: str) -> None:
        """Wait, for a segment's length at most, until there is one that `client` lacks.

        Chromium reloads as playback starts, and gives up if that brings no new segment.
        """
        deadline = monotonic() + TARGET_S
        while self._window.newest in (None, self._last_fetched.get(client)):
            if monotonic() > deadline:
                return
            await asyncio.sleep(0.05)

    def withdraw(self, withdrawal: Withdrawal) -> None:
        """A playlist can lose only its oldest segments, so all before the story go too."""
        self._window.not_before = max(self._window.not_before, withdrawal.seen_until)

    async def run(self) -> None:
        await self._offload.run(Track.H264, Track.PCM)
