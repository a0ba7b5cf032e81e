"""A channel's sound as endless MP3, encoded once and only while somebody listens."""

import asyncio
from collections.abc import Awaitable, Callable
from fractions import Fraction

import av

from stages.encoding.encoders import audio_frame
from stages.encoding.packets import Track
from stages.playout.feed import Feed
from stages.segment import SAMPLE_RATE

BITRATE_KBPS = 96
_PIECE_BYTES = 2 * SAMPLE_RATE // 5
_MAX_PIECES = 50
"""10 s."""
_WAIT_S = 10.0


class _Mp3Encoder:
    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libmp3lame", "w")
        assert isinstance(self._codec, av.AudioCodecContext)
        self._codec.sample_rate, self._codec.layout = SAMPLE_RATE, "mono"
        self._codec.format, self._codec.time_base = "s16p", Fraction(1, SAMPLE_RATE)
        self._codec.bit_rate = BITRATE_KBPS * 1000
        # With no bit reservoir each frame stands alone, so a listener can join at any.
        self._codec.options = {"reservoir": "0"}
        self._samples = 0

    def encode(self, pcm: bytes) -> bytes:
        frame = audio_frame(pcm, self._samples)
        self._samples += frame.samples
        return b"".join(map(bytes, self._codec.encode(frame)))


class AudioStreams:
    def __init__(self) -> None:
        self._running: dict[Feed, tuple[asyncio.Task[None], set[asyncio.Queue[bytes]]]] = {}

    async def listen(self, feed: Feed, write: Callable[[bytes], Awaitable[None]]) -> None:
        """Write until the listener falls behind. `TimeoutError` if it or the feed stalls."""
        if feed not in self._running:
            listeners: set[asyncio.Queue[bytes]] = set()
            self._running[feed] = asyncio.create_task(_encode(feed, listeners)), listeners
        encoding, listeners = self._running[feed]
        pieces: asyncio.Queue[bytes] = asyncio.Queue(_MAX_PIECES)
        listeners.add(pieces)
        try:
            while not pieces.full():
                async with asyncio.timeout(_WAIT_S):
                    await write(await pieces.get())
        finally:
            listeners.remove(pieces)
            if not listeners:
                del self._running[feed]
                encoding.cancel()
                await asyncio.wait([encoding])


async def _encode(feed: Feed, listeners: set[asyncio.Queue[bytes]]) -> None:
    with feed.subscribe(Track.PCM) as packets:
        encoder, pcm = _Mp3Encoder(), b""
        async for packet in packets:
            pcm += packet.data
            if len(pcm) >= _PIECE_BYTES:
                piece, pcm = await asyncio.to_thread(encoder.encode, pcm), b""
                for listener in listeners:
                    if not listener.full():
                        listener.put_nowait(piece)
