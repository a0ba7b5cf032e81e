"""Carries packets from the clock's thread to the event loop, within a bound."""

import asyncio
import threading
from contextlib import suppress

from stages.encoding.packets import Packet, Track

_VIDEO_BYTES = 48_000_000
_VIDEO_PACKETS = 200
_PACKETS = 1200


class Handover:
    """While the loop is stuck, frames stop being made, and much later sound is dropped.

    A segment's start is never dropped. There are only as many as the loop itself has added.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._arrived = asyncio.Event()
        self._lock = threading.Lock()
        self._packets: list[Packet] = []
        self._bytes = 0
        self._error: BaseException | None = None

    @property
    def has_room_for_video(self) -> bool:
        """Asked before encoding, because an encoded frame cannot be dropped unnoticed."""
        return self._bytes < _VIDEO_BYTES and len(self._packets) < _VIDEO_PACKETS

    def put(self, packets: list[Packet]) -> None:
        with self._lock:
            was_empty = not self._packets
            for packet in packets:
                if len(self._packets) < _PACKETS or packet.track is Track.SEGMENT:
                    self._packets.append(packet)
                    self._bytes += len(packet.data)
        if packets and was_empty:
            self._wake()

    def fail(self, error: BaseException) -> None:
        self._error = error
        self._wake()

    def _wake(self) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._arrived.set)

    async def take(self) -> list[Packet]:
        while True:
            self._arrived.clear()
            with self._lock:
                packets, self._packets, self._bytes = self._packets, [], 0
            if packets:
                return packets
            if self._error:
                raise self._error
            await self._arrived.wait()
