"""The same packets as an endless fragmented MP4, for viewers whom UDP does not reach."""

import asyncio
from collections.abc import Awaitable, Callable
from fractions import Fraction

import av

from stages.encoding.muxing import Pipe
from stages.encoding.packets import Packet, Track
from stages.playout.feed import Feed
from stages.segment import SAMPLE_RATE, VIDEO_RATE

_WAIT_S = 10.0
_OPTIONS = {
    "movflags": "empty_moov+delay_moov+default_base_moof+skip_trailer",
    "frag_duration": "200000",
    "flush_packets": "1",
}


class _Muxer:
    def __init__(self, keyframe: Packet) -> None:
        decoder = av.CodecContext.create("h264", "r")
        decoder.thread_count = 1
        picture = (decoder.decode(av.Packet(keyframe.data)) or decoder.decode(None))[0]
        self._start_s = Fraction(keyframe.pts, VIDEO_RATE)
        self._pipe = Pipe()
        self._file = av.open(self._pipe, "w", "mp4", options=_OPTIONS)
        self._video = self._file.add_mux_stream("h264", width=picture.width, height=picture.height)
        self._video.time_base = Fraction(1, VIDEO_RATE)
        # This encoder is never fed. It supplies the Opus header.
        self._audio = self._file.add_stream("libopus", SAMPLE_RATE, layout="mono")

    def add(self, packet: Packet) -> bytes:
        video = packet.track is Track.H264
        rate = VIDEO_RATE if video else SAMPLE_RATE
        if (pts := packet.pts - round(self._start_s * rate)) >= 0:
            unit: av.Packet[av.stream.Stream] = av.Packet(packet.data)
            unit.stream = self._video if video else self._audio
            unit.pts = unit.dts = pts
            unit.time_base = Fraction(1, rate)
            unit.is_keyframe = packet.keyframe or not video
            self._file.mux(unit)
        return self._pipe.take()

    def close(self) -> None:
        self._file.close()


async def stream_mp4(
    feed: Feed, write: Callable[[bytes], Awaitable[None]], until_cut: bool = False
) -> None:
    """Write until the reader falls behind, or raise `TimeoutError` if it or the feed stalls.

    A player cannot step over a hole, so after a loss it is better served by starting again.
    `until_cut` ends it at a dump too, which tells a player to drop what it has not yet played.
    """
    with feed.subscribe(Track.H264, Track.OPUS) as packets:
        async with asyncio.timeout(_WAIT_S):
            while not (packet := await anext(packets)).keyframe or packet.track is not Track.H264:
                pass
        muxer = await asyncio.to_thread(_Muxer, packet)
        try:
            while not packets.dropped:
                async with asyncio.timeout(_WAIT_S):
                    if fragment := muxer.add(packet):
                        await write(fragment)
                    packet = await anext(packets)
                if until_cut and packet.cut:
                    return
        finally:
            muxer.close()
