"""aiortc tracks that pass a feed's packets through, with no encoding of their own."""

import asyncio
from collections.abc import Collection
from contextlib import ExitStack
from fractions import Fraction

import av
from aiortc import MediaStreamTrack
from aiortc.mediastreams import MediaStreamError

from stages.playout.feed import VIDEO_RATE, Feed, Packet, Subscription, Track
from stages.segment import SAMPLE_RATE

_QUEUE_PACKETS = 100
_HALF_AUDIO_PACKET_S = 0.01


class _CommonStart:
    """Makes both tracks begin at the same moment of the story, and at the same time.

    Media servers line tracks up by when their first packets arrive, and keep that offset for good.
    """

    def __init__(self) -> None:
        self._picture_s = 0.0
        self._has_picture = asyncio.Event()
        self._has_sound = asyncio.Event()

    async def first(self, packets: Subscription) -> Packet:
        packet = await anext(packets)
        if packet.track is Track.H264:
            self._picture_s = packet.pts / VIDEO_RATE
            self._has_picture.set()
            await self._has_sound.wait()
        else:
            await self._has_picture.wait()
            while packet.pts / SAMPLE_RATE < self._picture_s - _HALF_AUDIO_PACKET_S:
                packet = await anext(packets)
            self._has_sound.set()
        return packet


class _FeedTrack(MediaStreamTrack):
    def __init__(self, feed: Feed, kind: str, start: _CommonStart | None) -> None:
        super().__init__()
        self.kind = kind
        self._feed = feed
        self._start = start
        self._track = Track.H264 if kind == "video" else Track.OPUS
        self._time_base = Fraction(1, VIDEO_RATE if kind == "video" else SAMPLE_RATE)
        self._subscribed = ExitStack()
        self._packets: Subscription | None = None

    async def recv(self) -> "av.Packet[av.stream.Stream]":
        if self.readyState != "live":
            raise MediaStreamError
        if self._packets is None:
            # Not before the peer is connected: its first picture is then a fresh keyframe.
            self._packets = self._subscribed.enter_context(
                self._feed.subscribe(self._track, limit=_QUEUE_PACKETS)
            )
            packet = await (self._start.first if self._start else anext)(self._packets)
        else:
            packet = await anext(self._packets)
        encoded: av.Packet[av.stream.Stream] = av.Packet(packet.data)
        encoded.pts = packet.pts
        encoded.time_base = self._time_base
        return encoded

    def stop(self) -> None:
        self._subscribed.close()
        super().stop()


def feed_tracks(feed: Feed, kinds: Collection[str]) -> list[MediaStreamTrack]:
    """One peer's own track for each kind, `video` or `audio`. Stop each when done."""
    start = _CommonStart() if len(kinds) > 1 else None
    return [_FeedTrack(feed, kind, start) for kind in kinds]
