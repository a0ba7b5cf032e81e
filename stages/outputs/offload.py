"""Hands a feed's packets to blocking code on a thread of its own, through a bounded queue."""

import asyncio
import queue
import threading
from collections.abc import Callable
from time import monotonic
from typing import Protocol

from stages.encoding.packets import Packet, Track
from stages.playout.feed import Feed
from stages.segment import SAMPLE_RATE, VIDEO_RATE

_MAX_WAITING = 2048
"""About 25 s at 30 frames a second."""
_STUCK_S = 5.0
_STOP_S = 2.0


class Sink(Protocol):
    def write(self, packet: Packet) -> None: ...

    def finish(self) -> None:
        """Close what is open. If more packets follow, some were lost before them."""


def sample_of(packet: Packet) -> int:
    """The packet's time in samples, whatever its track."""
    return packet.pts * SAMPLE_RATE // VIDEO_RATE if packet.track is Track.H264 else packet.pts


class Offload:
    def __init__(self, feed: Feed, sink: Sink) -> None:
        self._feed = feed
        self._sink = sink
        self._waiting: queue.SimpleQueue[Packet | None] = queue.SimpleQueue()
        self._stopping = False
        self._busy_since: float | None = None
        self._error: Exception | None = None
        self._losing = False
        self._missed_segment: Packet | None = None
        self._next_sample: int | None = None

    @property
    def stuck(self) -> bool:
        since = self._busy_since
        return self._losing or (since is not None and monotonic() - since > _STUCK_S)

    async def run(
        self,
        *tracks: Track,
        notice: Callable[[Packet], None] | None = None,
        on_rest: Callable[[], None] = lambda: None,
    ) -> None:
        """Until cancelled, or until the sink raises. `notice` sees each packet on the loop.

        When the feed rests, the sink is finished, and it gets no more until the feed wakes.
        """

        def rest() -> None:
            self._next_sample, self._losing = None, False
            self._waiting.put(None)
            on_rest()

        # A daemon thread: a disk that hangs must not keep the process from ending.
        thread = threading.Thread(target=self._serve, name="output", daemon=True)
        thread.start()
        try:
            with self._feed.subscribe(*tracks, on_rest=rest) as packets:
                dropped = 0
                async for packet in packets:
                    if self._error:
                        raise self._error
                    if notice:
                        notice(packet)
                    self._losing |= self._skips(packet) or packets.dropped > dropped
                    dropped = packets.dropped
                    self._offer(packet)
        finally:
            self._stopping = True
            self._waiting.put(None)
            deadline = monotonic() + _STOP_S
            while thread.is_alive() and monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    def _skips(self, packet: Packet) -> bool:
        if packet.track is not Track.PCM:
            return False
        expected, self._next_sample = self._next_sample, packet.pts + len(packet.data) // 2
        return expected not in (None, packet.pts)

    def _offer(self, packet: Packet) -> None:
        # Resuming at half keeps a slow sink from getting a crumb between every two holes.
        if self._waiting.qsize() >= (_MAX_WAITING // 2 if self._losing else _MAX_WAITING):
            self._losing = True
            if packet.aired:
                self._missed_segment = packet
            return
        if self._losing:
            self._waiting.put(None)
            if self._missed_segment:
                self._waiting.put(self._missed_segment)
            self._losing, self._missed_segment = False, None
            self._feed.request_keyframe()
        self._waiting.put(packet)

    def _serve(self) -> None:
        try:
            while True:
                packet = self._waiting.get()
                self._busy_since = monotonic()
                if packet:
                    self._sink.write(packet)
                else:
                    last = self._stopping and self._waiting.empty()
                    self._sink.finish()
                    if last:
                        return
                self._busy_since = None
        except Exception as error:
            self._error = error
