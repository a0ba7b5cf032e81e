"""The `hls://` output."""

import asyncio
from time import monotonic, time

from stages.encoding.packets import Packet, Track
from stages.outputs.hls.segmenter import Segmenter
from stages.outputs.hls.window import TARGET_S, Window
from stages.outputs.offload import Offload, sample_of
from stages.outputs.protocol import OutputContext, OutputStatus, Withdrawal
from stages.segment import SAMPLE_RATE

_EPOCH = 1_700_000_000
"""Some players hold sequence numbers in 31 bits, which Unix time outgrows in 2038."""
_MAX_CLIENTS = 1024
_GONE_AFTER_S = 3 * TARGET_S
"""A player asks for the playlist at least once in each target duration."""
_WAKING_S = 8.0
"""A player gives up at an error, and the models that are loading may slow the first segment."""


class HlsOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        self.check(url)
        # No segment is shorter than a second, so an earlier run cannot have counted this far.
        self._window = Window(max(0, int(time()) - _EPOCH))
        self._offload = Offload(context.feed, Segmenter(self._window, context.video))
        self._last_fetched: dict[str, int] = {}
        self._feed = context.feed
        self._asked_at = float("-inf")
        self._now = 0
        self._has_rested = self._awaited = context.feed.resting
        """The next segment is the first after a rest, so a player waits for it."""
        self._cut_at: int | None = None

    @staticmethod
    def check(url: str) -> None:
        if url.lower() != "hls://":
            raise ValueError("write just hls://, with no address or options; the daemon serves it")

    @property
    def status(self) -> OutputStatus:
        if self._offload.stuck:
            return OutputStatus("hls", "retrying", "the machine is not keeping up")
        if self._feed.resting:
            return OutputStatus("hls", "resting")
        return OutputStatus("hls", "connecting" if self._window.newest is None else "live")

    @property
    def watched(self) -> bool:
        return monotonic() - self._asked_at < _GONE_AFTER_S

    def playlist(self) -> str | None:
        """`None` until there is a segment."""
        self._asked_at = monotonic()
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
        self._asked_at = monotonic()
        waking = self._has_rested and self._window.newest is None
        deadline = self._asked_at + (_WAKING_S if waking else TARGET_S)
        while self._window.newest in (None, self._last_fetched.get(client)):
            if monotonic() > deadline:
                return
            await asyncio.sleep(0.05)

    def withdraw(self, withdrawal: Withdrawal) -> None:
        """A playlist can lose only its oldest segments, so all before the story go too."""
        self._window.not_before = max(self._window.not_before, withdrawal.seen_until)

    async def run(self) -> None:
        await self._offload.run(Track.H264, Track.PCM, notice=self._notice, on_rest=self._rest)

    def _rest(self) -> None:
        """The next viewer must not begin with what the last one saw."""
        self._window.not_before = max(self._window.not_before, self._now)
        self._has_rested, self._awaited, self._cut_at = True, True, None

    def _notice(self, packet: Packet) -> None:
        """An awaited segment is made as short as a segment may be."""
        self._now = sample_of(packet)
        if self._awaited and packet.keyframe:
            self._awaited, self._cut_at = False, self._now + SAMPLE_RATE
        elif self._cut_at is not None and self._now >= self._cut_at:
            self._cut_at = None
            self._feed.request_keyframe()
