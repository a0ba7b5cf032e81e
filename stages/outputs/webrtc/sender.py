"""Passes a feed's packets to one peer's streams. Nothing is encoded or cut up twice."""

import asyncio
import math
from functools import lru_cache

from aiortc import clock

from stages.encoding.packets import Packet, Track
from stages.outputs.webrtc.aiortc_private import h264_payloads
from stages.outputs.webrtc.rtp import RtpStream
from stages.playout.feed import Feed, Subscription
from stages.segment import SAMPLE_RATE, VIDEO_RATE

_KEYFRAME_GAP_S = 1.0
_REPORT_EVERY_S = 1.0
_LINE_UP_S = 0.3
"""A server that finds a backlog when it starts to read lines the tracks up wrongly."""


@lru_cache(maxsize=32)
def _payloads(unit: bytes) -> list[bytes]:
    return h264_payloads(unit)


class Sender:
    """With `relayed`, the peer has viewers of its own, who cannot ask for a keyframe."""

    def __init__(
        self, feed: Feed, video: RtpStream | None, audio: RtpStream | None, relayed: bool
    ) -> None:
        self._feed = feed
        self._video, self._audio = video, audio
        self._relayed = relayed
        self._broken = False
        self._asked_s = self._reported_s = -math.inf

    async def run(self) -> None:
        """Until cancelled."""
        streams = {Track.H264: self._video, Track.OPUS: self._audio}
        tracks = [track for track, stream in streams.items() if stream]
        with self._feed.subscribe(*tracks, asks_for_keyframes=not self._relayed) as packets:
            for packet in await self._opening(packets):
                self._send(packet)
            if self._relayed:
                await asyncio.sleep(_LINE_UP_S)
            async for packet in packets:
                self._send(packet)

    @staticmethod
    async def _opening(packets: Subscription) -> list[Packet]:
        """A keyframe and the sound of the same moment, to be sent together.

        Media servers line tracks up by when their first packets arrive, and keep to that for good.
        """
        latest: dict[Track, list[Packet]] = {track: [] for track in packets.tracks}
        while not all(latest.values()):
            packet = await anext(packets)
            earlier = latest[packet.track] if packet.track is Track.H264 else []
            latest[packet.track] = [*earlier, packet]
        return [*latest.get(Track.H264, ()), *latest.get(Track.OPUS, ())]

    def _send(self, packet: Packet) -> None:
        if self._video and packet.track is Track.H264:
            self._show(self._video, packet)
        elif self._audio:
            self._audio.send((packet.data,), packet.pts, mark_last=False)
            self._report(packet.pts / SAMPLE_RATE)

    def _show(self, video: RtpStream, packet: Packet) -> None:
        at_s = packet.pts / VIDEO_RATE
        if video.link.congested:
            self._broken = True
            return
        if packet.keyframe:
            self._broken = video.picture_lost = False
        elif (self._broken or video.picture_lost) and at_s - self._asked_s >= _KEYFRAME_GAP_S:
            # Keyframes are shared, so one bad link must not turn every frame into one.
            self._asked_s, video.picture_lost = at_s, False
            self._feed.request_keyframe()
        if self._broken:
            return
        video.send(_payloads(packet.data), packet.pts, mark_last=True)
        if not self._audio:
            self._report(at_s)

    def _report(self, at_s: float) -> None:
        """Both streams are tied to the same instant, which is what keeps them in step."""
        if at_s - self._reported_s >= _REPORT_EVERY_S:
            self._reported_s, now = at_s, clock.current_ntp_time()
            for stream in (self._video, self._audio):
                if stream:
                    stream.report(now, at_s)
