"""A channel's sound as endless MP3, with the titles that internet radios show."""

import asyncio
from collections.abc import Callable

from stages.encoding.encoders import audio_frame
from stages.encoding.mp3 import mp3_encoder
from stages.encoding.packets import Track
from stages.outputs.broadcast import Broadcasts, Write
from stages.playout.feed import Feed
from stages.segment import SAMPLE_RATE

BITRATE_KBPS = 96
TITLE_EVERY_BYTES = 16_000
_PIECE_BYTES = 2 * SAMPLE_RATE // 5
_TITLE_CHARACTERS = 250


class _Mp3Encoder:
    def __init__(self) -> None:
        # With no bit reservoir each frame stands alone, so a listener can join at any.
        self._codec = mp3_encoder(BITRATE_KBPS, reservoir="0")
        self._samples = 0

    def encode(self, pcm: bytes) -> bytes:
        frame = audio_frame(pcm, self._samples)
        self._samples += frame.samples
        return b"".join(map(bytes, self._codec.encode(frame)))


class AudioStreams:
    def __init__(self) -> None:
        self._broadcasts = Broadcasts()

    async def listen(self, feed: Feed, write: Write) -> None:
        """Write until the listener falls behind. `TimeoutError` if it or the feed stalls."""
        await self._broadcasts.take(feed, _encode, write)


async def _encode(feed: Feed, share: Callable[[bytes], None]) -> None:
    with feed.subscribe(Track.PCM) as packets:
        encoder, pcm = _Mp3Encoder(), b""
        async for packet in packets:
            pcm += packet.data
            if len(pcm) >= _PIECE_BYTES:
                piece, pcm = await asyncio.to_thread(encoder.encode, pcm), b""
                share(piece)


def _title_block(title: str) -> bytes:
    """A count of 16-byte rows, and the rows. The format has no escape for its quote."""
    title = "".join(each if each.isprintable() else " " for each in title[:_TITLE_CHARACTERS])
    text = "StreamTitle='{}';".format(title.replace("'", "’")).encode()
    rows = -(-len(text) // 16)
    return bytes([rows]) + text.ljust(rows * 16, b"\0")


def with_titles(write: Write, title: Callable[[], str]) -> Write:
    """For a listener who has sent `Icy-MetaData: 1`, and was told `icy-metaint`."""
    room, told = TITLE_EVERY_BYTES, None

    async def interleave(data: bytes) -> None:
        nonlocal room, told
        while len(data) >= room:
            now = title()
            await write(data[:room] + (b"\0" if now == told else _title_block(now)))
            data, room, told = data[room:], TITLE_EVERY_BYTES, now
        room -= len(data)
        await write(data)

    return interleave
