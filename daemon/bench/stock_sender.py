"""A viewer served the way aiortc's examples do it: raw frames in, and an encoder for each."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from fractions import Fraction

import av
import numpy as np
from aiortc import MediaStreamTrack, RTCConfiguration, RTCPeerConnection, RTCSessionDescription

from daemon.bench.audience import LOOPBACK
from daemon.bench.show import VIDEO
from stages.encoding.encoders import audio_frame
from stages.encoding.packets import Track
from stages.outputs.webrtc.ice import control_gathering
from stages.playout.feed import Feed, Subscription
from stages.segment import VIDEO_RATE

Answerer = Callable[[str], Awaitable[str]]
_QUEUE = 16


class _RawTrack(MediaStreamTrack):
    def __init__(self, kind: str, packets: Subscription) -> None:
        super().__init__()
        self.kind = kind
        self._packets = packets

    async def recv(self) -> av.AudioFrame | av.VideoFrame:
        packet = await anext(self._packets)
        if packet.track is Track.PCM:
            return audio_frame(packet.data, packet.pts)
        rows = np.frombuffer(packet.data, np.uint8).reshape(-1, VIDEO.width)
        frame = av.VideoFrame.from_ndarray(rows, format="yuv420p")
        frame.pts, frame.time_base = packet.pts, Fraction(1, VIDEO_RATE)
        return frame


@asynccontextmanager
async def stock_sender(feed: Feed) -> AsyncIterator[Answerer]:
    async with AsyncExitStack() as stack:

        async def answer(offer: str) -> str:
            peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
            for kind, track in (("video", Track.YUV), ("audio", Track.PCM)):
                packets = stack.enter_context(feed.subscribe(track, limit=_QUEUE))
                peer.addTrack(_RawTrack(kind, packets))
            stack.push_async_callback(peer.close)
            await peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            control_gathering(peer, LOOPBACK)
            await peer.setLocalDescription()
            return peer.localDescription.sdp

        yield answer
