"""Real WHEP viewers on loopback, in a process of their own.

They count whole frames by the RTP headers, and neither decrypt nor decode, so that hundreds fit
beside the sender.
"""

import asyncio
import json
import socket
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

import aiohttp
from aiortc import (
    RTCBundlePolicy,
    RTCConfiguration,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
    rtp,
)
from aiortc.sdp import SessionDescription

from daemon.system.tasks import crew
from stages.outputs.webrtc.aioice_private import sockets_of
from stages.outputs.webrtc.aiortc_private import ice_connection, send_packet
from stages.outputs.webrtc.ice import control_gathering
from stages.outputs.webrtc.settings import WebrtcSettings

LOOPBACK = WebrtcSettings(addresses=("127.0.0.1",), max_viewers=1000)
_JOIN_S = 60.0
_AT_ONCE = 10
_RECEIVE_BYTES = 1 << 20


@dataclass(frozen=True)
class Seen:
    lowest_fps: float
    kbit_each: float
    """The mean for a viewer, of video and audio, with RTP's and SRTP's own bytes."""


class _Viewer:
    def __init__(self) -> None:
        self.frames = self.bytes = 0
        self._peer = RTCPeerConnection(
            RTCConfiguration([], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE)
        )
        self._video, sound = (self._peer.addTransceiver(k, "recvonly") for k in ("video", "audio"))
        codecs = RTCRtpSender.getCapabilities("video").codecs
        self._video.setCodecPreferences([c for c in codecs if c.name in ("H264", "rtx")])
        for transceiver in (self._video, sound):
            transceiver.receiver.receive = self._start_no_decoder  # type: ignore[method-assign]
        self._video_types: set[int | None] = set()
        self._sources: set[int] = set()
        self._next_number = -1
        self._whole = False
        self._watching = asyncio.Event()

    async def _start_no_decoder(self, parameters: object) -> None:
        pass

    async def join(self, http: aiohttp.ClientSession, url: str) -> None:
        control_gathering(self._peer, LOOPBACK)
        await self._peer.setLocalDescription()
        offer, headers = self._peer.localDescription.sdp, {"Content-Type": "application/sdp"}
        async with http.post(url, data=offer, headers=headers, raise_for_status=True) as reply:
            answer = await reply.text()
        codecs = SessionDescription.parse(answer).media[0].rtp.codecs
        self._video_types = {codec.payloadType for codec in codecs if codec.name == "H264"}
        for protocol in sockets_of(ice_connection(self._video.sender.transport)):
            self._listen_in(protocol)
        await self._peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        await self._watching.wait()

    def _listen_in(self, protocol: Any) -> None:
        udp = protocol.transport.get_extra_info("socket")
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BYTES)
        protocol.transport.max_size = 2048  # asyncio would allocate 256 KiB for each packet.
        pass_on = protocol.datagram_received

        def received(data: bytes, address: object) -> None:
            if data[0] >> 6 != 2:
                pass_on(data, address)
            elif not rtp.is_rtcp(data):
                self._count(data)

        protocol.datagram_received = received

    def _count(self, packet: bytes) -> None:
        self.bytes += len(packet)
        self._sources.add(int.from_bytes(packet[8:12]))
        if packet[1] & 0x7F in self._video_types:
            number = int.from_bytes(packet[2:4])
            self._whole &= number == self._next_number
            self._next_number = (number + 1) & 0xFFFF
            if packet[1] & 0x80:
                self.frames += self._whole
                self._whole = True
                self._watching.set()

    async def report(self) -> None:
        """As a browser does, since reading reports is part of what a viewer costs."""
        for source in tuple(self._sources):
            heard = [rtp.RtcpReceiverInfo(source, 0, 0, 0, 0, 0, 0)]
            with suppress(ConnectionError):
                await send_packet(self._video.sender.transport, bytes(rtp.RtcpRrPacket(1, heard)))


async def _watch(viewers: list[_Viewer], seconds: float) -> Seen:
    began_s = time.monotonic()
    for viewer in viewers:
        viewer.frames = viewer.bytes = 0
    await asyncio.sleep(seconds)
    took_s = time.monotonic() - began_s
    kbit = sum(viewer.bytes for viewer in viewers) / 125 / len(viewers)
    return Seen(min(viewer.frames for viewer in viewers) / took_s, kbit / took_s)


async def _keep_reporting(viewers: list[_Viewer]) -> None:
    while True:
        await asyncio.sleep(1)
        for viewer in tuple(viewers):
            await viewer.report()


async def _obey(url: str) -> None:
    """One JSON line in, one out, until the input ends."""
    viewers: list[_Viewer] = []
    async with aiohttp.ClientSession() as http, crew() as tasks:
        tasks.start("report", _keep_reporting(viewers))
        while line := await asyncio.to_thread(sys.stdin.readline):
            order, reply = json.loads(line), {}
            while missing := max(0, order.get("viewers", 0) - len(viewers)):
                new = [_Viewer() for _ in range(min(missing, _AT_ONCE))]
                await asyncio.gather(*(viewer.join(http, url) for viewer in new))
                viewers += new
            if "seconds" in order:
                reply = asdict(await _watch(viewers, order["seconds"]))
            print(json.dumps(reply), flush=True)


class Audience:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    async def _ask(self, within_s: float, **order: float) -> dict[str, float]:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps(order).encode() + b"\n")
        async with asyncio.timeout(within_s):
            line = await self._process.stdout.readline()
        if not line:
            raise ConnectionError("the viewers' process has ended; its error is printed above")
        reply: dict[str, float] = json.loads(line)
        return reply

    async def grow_to(self, viewers: int) -> None:
        """Return when each has had a frame. After a `TimeoutError`, ask nothing more."""
        await self._ask(_JOIN_S, viewers=viewers)

    async def watch(self, seconds: float) -> Seen:
        return Seen(**await self._ask(seconds + _JOIN_S, seconds=seconds))


@asynccontextmanager
async def audience(whep_url: str) -> AsyncIterator[Audience]:
    """It starts with no viewer. At the end they vanish without a goodbye."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, whep_url, stdin=pipe, stdout=pipe
    )
    try:
        yield Audience(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


if __name__ == "__main__":
    asyncio.run(_obey(sys.argv[1]))
