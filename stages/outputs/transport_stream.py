"""A channel as endless MPEG-TS, which is what TV apps expect of a playlist's entry."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from stages.encoding.encoders import audio_frame
from stages.encoding.muxing import Muxer, aac_encoder
from stages.encoding.packets import Packet, Track
from stages.graphics.settings import VideoSettings
from stages.outputs.broadcast import Broadcasts, Write
from stages.outputs.offload import sample_of
from stages.playout.feed import Feed
from stages.segment import SAMPLE_RATE

_PIECE = SAMPLE_RATE // 5
_TS_PACKET = 188
_NAME_BYTES = 150
"""So that the table which names the service fits one packet."""
_RANDOM_ACCESS, _ADAPTED = 0x40, 0x20
_TABLE_PID, _VIDEO_PID = 0, 0x100
_OPTIONS = {
    "avoid_negative_ts": "disabled",
    "max_delay": "400000",
    # Sound must go on while a slow machine skips frames.
    "max_interleave_delta": "300000",
    "flush_packets": "1",
}


class _Encoder:
    def __init__(self, video: VideoSettings, title: str) -> None:
        name = title.encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
        self._muxer = Muxer("mpegts", video, _OPTIONS, service_name=name, service_provider="")
        self._aac = aac_encoder()

    def encode(self, packets: Sequence[Packet]) -> bytes:
        for packet in packets:
            if packet.track is Track.H264:
                self._muxer.add_video(packet)
            else:
                self._muxer.add_audio(self._aac.encode(audio_frame(packet.data, packet.pts)))
        return self._muxer.take()


async def _encode(
    video: VideoSettings, title: str, feed: Feed, share: Callable[[bytes], None]
) -> None:
    with feed.subscribe(Track.H264, Track.PCM) as packets:
        encoder = await asyncio.to_thread(_Encoder, video, title)
        batch: list[Packet] = []
        begun = False
        async for packet in packets:
            if not (begun := begun or packet.keyframe):
                continue
            batch.append(packet)
            if sample_of(packet) - sample_of(batch[0]) >= _PIECE:
                piece, batch = await asyncio.to_thread(encoder.encode, batch), []
                share(piece)


def _from_keyframe(piece: bytes) -> bytes:
    """From the tables that the muxer writes just before a keyframe. Empty if there is none."""
    tables = None
    for at in range(0, len(piece), _TS_PACKET):
        pid = (piece[at + 1] & 0x1F) << 8 | piece[at + 2]
        flags = piece[at + 5] if piece[at + 3] & _ADAPTED and piece[at + 4] else 0
        if pid == _TABLE_PID:
            tables = at
        elif pid == _VIDEO_PID and flags & _RANDOM_ACCESS and tables is not None:
            return piece[tables:]
    return b""


class TransportStreams:
    def __init__(self) -> None:
        self._broadcasts = Broadcasts()

    async def watch(self, feed: Feed, video: VideoSettings, title: str, write: Write) -> None:
        """Write until the viewer falls behind. `TimeoutError` if it or the feed stalls."""
        begun = False

        async def from_keyframe(piece: bytes) -> None:
            nonlocal begun
            if piece := piece if begun else _from_keyframe(piece):
                begun = True
                await write(piece)

        feed.request_keyframe()
        await self._broadcasts.take(feed, partial(_encode, video, title), from_keyframe)
