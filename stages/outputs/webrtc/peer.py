"""One WebRTC connection that sends a feed, to a viewer or to a media server."""

import asyncio
import logging
import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from aiortc import (
    RTCBundlePolicy,
    RTCConfiguration,
    RTCIceServer,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)
from aiortc.rtcrtpparameters import RTCRtpSendParameters
from aiortc.sdp import candidate_from_sdp

from stages.outputs.webrtc import ice
from stages.outputs.webrtc.aiortc_private import divert_rtcp, sources
from stages.outputs.webrtc.link import Link
from stages.outputs.webrtc.rtp import RtpStream
from stages.outputs.webrtc.sender import Sender
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed

_CODECS = ("video/h264", "video/rtx", "audio/opus")
_CLOSE_S = 1.0

_log = logging.getLogger(__name__)


class BadDescription(Exception):
    """The other side's SDP cannot be used."""


def _check_sections(sdp: str, kind: str) -> None:
    """aiortc would take these, and then fail in a task of its own."""
    names = set(re.findall(r"^a=mid:(\S+)", sdp.partition("\nm=")[2], re.MULTILINE))
    bundled = " ".join(re.findall(r"^a=group:BUNDLE (.*)", sdp, re.MULTILINE)).split()
    if len(names) != sdp.count("\nm=") or not names.issuperset(bundled):
        raise BadDescription(
            f"each section of the {kind} needs an a=mid of its own, and BUNDLE may name only those"
        )


class Peer:
    """aiortc connects it, and a `Sender` takes over. Whoever builds one must `close` it."""

    def __init__(
        self, feed: Feed, kinds: Collection[str], settings: WebrtcSettings, server: bool = False
    ) -> None:
        self._feed = feed
        self._settings = settings
        self._server = server
        self._changed = asyncio.Event()
        self._streams: dict[str, RtpStream] = {}
        self._sending: asyncio.Task[None] | None = None
        self._closed = False
        servers = [RTCIceServer(s.url, s.username, s.password) for s in settings.servers]
        bundle = RTCBundlePolicy.MAX_BUNDLE if server else RTCBundlePolicy.BALANCED
        self._connection = RTCPeerConnection(RTCConfiguration(servers, bundlePolicy=bundle))
        self._connection.on("connectionstatechange", self._changed.set)
        for kind in kinds:
            transceiver = self._connection.addTransceiver(kind, "sendonly")
            codecs = RTCRtpSender.getCapabilities(kind).codecs
            transceiver.setCodecPreferences([c for c in codecs if c.mimeType.lower() in _CODECS])
            take_over = partial(self._take_over, transceiver.sender)
            transceiver.sender.send = take_over  # type: ignore[method-assign]

    async def _take_over(self, sender: RTCRtpSender, parameters: RTCRtpSendParameters) -> None:
        """aiortc calls this once or more for each track, when its transport has connected."""
        if self._closed or sender.kind in self._streams:
            return
        stream = RtpStream(Link(sender.transport), parameters, *sources(sender))
        divert_rtcp(sender, parameters, stream.hear)
        self._streams[sender.kind] = stream
        if len(self._streams) == len(self._connection.getSenders()):
            video, audio = self._streams.get("video"), self._streams.get("audio")
            sending = Sender(self._feed, video, audio, relayed=self._server)
            self._sending = asyncio.create_task(sending.run())
            self._sending.add_done_callback(self._sending_ended)

    def _sending_ended(self, task: asyncio.Task[None]) -> None:
        self._changed.set()
        if not task.cancelled():
            _log.error("sending to a WebRTC peer failed", exc_info=task.exception())

    @property
    def _state(self) -> str:
        ended = self._sending and self._sending.done()
        return "closed" if ended else self._connection.connectionState

    @property
    def connected(self) -> bool:
        return self._state == "connected"

    @property
    def reports_received(self) -> int:
        """How often the other side has said what it received."""
        return sum(stream.reports_received for stream in self._streams.values())

    async def describe(self) -> str:
        """Our offer, or our answer after `accept`, with all its candidates."""
        ice.control_gathering(self._connection, self._settings)
        await self._connection.setLocalDescription()
        return self._connection.localDescription.sdp

    async def accept(self, sdp: str, kind: str) -> None:
        """Take the other side's `offer` or `answer`."""
        _check_sections(sdp, kind)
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
        while self._state not in states:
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

    async def close(self) -> None:
        self._closed = True
        if self._sending:
            self._sending.cancel()
        # Not cancelled at the deadline: aiortc cannot resume a close, and would keep its sockets.
        await asyncio.wait([asyncio.ensure_future(self._connection.close())], timeout=_CLOSE_S)
