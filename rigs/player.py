"""A WHEP player on aiortc, which decodes what it is sent."""

import asyncio
from contextlib import asynccontextmanager

import numpy as np
from aiortc import (
    AudioStreamTrack,
    RTCConfiguration,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)

from stages.outputs.webrtc.ice import control_gathering
from stages.outputs.webrtc.settings import WebrtcSettings

SDP = {"Content-Type": "application/sdp"}


class Player:
    def __init__(self, kinds=("video", "audio"), codecs=(), talks=False):
        self.peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self.transceivers = {
            kind: self.peer.addTransceiver(AudioStreamTrack(), "sendrecv")
            if talks and kind == "audio"
            else self.peer.addTransceiver(kind, "recvonly")
            for kind in kinds
        }
        if codecs:
            known = RTCRtpSender.getCapabilities("video").codecs
            chosen = [codec for name in codecs for codec in known if codec.name == name]
            self.transceivers["video"].setCodecPreferences(chosen)

    async def offer(self):
        control_gathering(self.peer, WebrtcSettings())
        await self.peer.setLocalDescription()
        return self.peer.localDescription.sdp

    async def accept(self, answer):
        await self.peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))

    async def frames(self, kind, count):
        async with asyncio.timeout(60):
            return [await self.transceivers[kind].receiver.track.recv() for _ in range(count)]

    async def loudness(self, count=25):
        return max(np.abs(f.to_ndarray() / 32768).max() for f in await self.frames("audio", count))


async def an_offer(**options):
    """From a player that has gone away."""
    player = Player(**options)
    try:
        return await player.offer()
    finally:
        await player.peer.close()


@asynccontextmanager
async def watching(station, channel="main", edit_offer=str, edit_answer=str, **options):
    player = Player(**options)
    try:
        offer = edit_offer(await player.offer())
        reply = await station.http.post(f"/{channel}/whep", data=offer, headers=SDP)
        player.answer = await reply.text()
        assert reply.status == 201, player.answer
        player.session = reply.headers["Location"]
        await player.accept(edit_answer(player.answer))
        yield player
    finally:
        await player.peer.close()
