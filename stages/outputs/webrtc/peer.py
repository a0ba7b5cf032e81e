"""One WebRTC connection that sends a feed, to a viewer or to a media server."""

import asyncio
import math
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from aiortc import (
    RTCBundlePolicy,
    RTCConfiguration,
    RTCIceServer,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)
from aiortc.sdp import candidate_from_sdp

from stages.outputs.webrtc import ice
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.outputs.webrtc.tracks import feed_tracks
from stages.playout.feed import Feed

_CODECS = ("video/h264", "video/rtx", "audio/opus")
_KEYFRAME_GAP_S = 1.0
_CLOSE_S = 1.0


class BadDescription(Exception):
    """The other side's SDP cannot be used."""


class Peer:
    """Whoever builds one must `close` it."""

    def __init__(
        self,
        feed: Feed,
        kinds: Collection[str],
        settings: WebrtcSettings,
        bundle: RTCBundlePolicy = RTCBundlePolicy.BALANCED,
    ) -> None:
        self._feed = feed
        self._settings = settings
        self._changed = asyncio.Event()
        self._asked_at = -math.inf
        servers = [RTCIceServer(s.url, s.username, s.password) for s in settings.servers]
        self._connection = RTCPeerConnection(RTCConfiguration(servers, bundlePolicy=bundle))
        self._connection.on("connectionstatechange", self._changed.set)
        self._tracks = feed_tracks(feed, kinds)
        for track in self._tracks:
            transceiver = self._connection.addTransceiver(track, "sendonly")
            # aiortc sends packets under whichever codec was agreed, so only ours may be.
            codecs = RTCRtpSender.getCapabilities(track.kind).codecs
            transceiver.setCodecPreferences([c for c in codecs if c.mimeType.lower() in _CODECS])
            # aiortc has no event for a picture loss report.
            transceiver.sender._send_keyframe = self._picture_lost  # type: ignore[method-assign]

    @property
    def connected(self) -> bool:
        return self._connection.connectionState == "connected"

    def _picture_lost(self) -> None:
        # Keyframes are shared, so one bad link must not turn every frame into one.
        if (now := time.monotonic()) - self._asked_at >= _KEYFRAME_GAP_S:
            self._asked_at = now
            self._feed.request_keyframe()

    async def describe(self) -> str:
        """Our offer, or our answer after `accept`, with all its candidates."""
        ice.control_gathering(self._connection, self._settings)
        await self._connection.setLocalDescription()
        return self._connection.localDescription.sdp

    async def accept(self, sdp: str, kind: str) -> None:
        """Take the other side's `offer` or `answer`."""
        try:
            await self._connection.setRemoteDescription(RTCSessionDescription(sdp, kind))
        except Exception as error:  # aiortc's parser raises whatever the text trips over.
            raise BadDescription(f"the SDP {kind} cannot be used: {str(error)[:120]}") from None
        for transceiver in self._connection.getTransceivers():
            if transceiver.stopped:
                raise BadDescription(
                    f"the {kind} must accept "
                    + (
                        "H.264 video (Constrained Baseline, packetization-mode=1)"
                        if transceiver.kind == "video"
                        else "Opus audio"
                    )
                )

    async def add_candidates(self, lines: Collection[str]) -> None:
        transport = self._connection.getTransceivers()[0].sender.transport.transport
        for line in lines:
            if len(transport.getRemoteCandidates()) < ice.MAX_REMOTE_CANDIDATES:
                with suppress(ValueError):
                    await transport.addRemoteCandidate(candidate_from_sdp(line.partition(":")[2]))

    async def _reach(self, *states: str) -> None:
        while self._connection.connectionState not in states:
            self._changed.clear()
            await self._changed.wait()

    async def wait_connected(self, limit_s: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(limit_s):
                await self._reach("connected", "failed", "closed")
        return self.connected

    async def wait_ended(self) -> None:
        """A peer that vanishes without a word fails its consent checks in about 35 s."""
        await self._reach("failed", "closed")

    async def last_report(self) -> datetime | None:
        """When the other side last said what it had received."""
        stats = await self._connection.getStats()
        times = [each.timestamp for each in stats.values() if each.type == "remote-inbound-rtp"]
        return max(times, default=None)

    async def close(self) -> None:
        for track in self._tracks:
            track.stop()
        # Not cancelled at the deadline: aiortc cannot resume a close, and would keep its sockets.
        await asyncio.wait([asyncio.ensure_future(self._connection.close())], timeout=_CLOSE_S)
