"""The MediaMTX config that ships, with the real server and real readers."""

import asyncio
from types import SimpleNamespace

import aiohttp
import av
import psutil
import pytest

from daemon.bench.audience import audience
from rigs.mediamtx import SHIPPED_HLS, SHIPPED_WEBRTC, shipped_mediamtx
from rigs.player import SDP, an_offer, watching
from rigs.waiting import until
from tests.webrtc.test_whip import SECRET, publishing


def first_frames(url):
    """One of each kind, by the stream's codec."""
    frames = {}
    with av.open(url, timeout=60) as stream:
        for packet in stream.demux():
            for frame in packet.decode():
                frames[packet.stream.codec.canonical_name] = frame
            if len(frames) == 2:
                break
    return frames


async def test_it_serves_a_channel_by_whep_and_hls_and_opens_nothing_else(tmp_path):
    url = f"http://storycast:{SECRET}@{SHIPPED_WEBRTC}/main/whip"
    async with (
        shipped_mediamtx(tmp_path, SECRET) as server,
        publishing(url, tmp_path),
        aiohttp.ClientSession(f"http://{SHIPPED_WEBRTC}") as http,
        audience(f"http://{SHIPPED_WEBRTC}/main/whep") as crowd,
    ):
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.port for each in sockets} == {8888, 8889, 8189}
        assert "Link" not in (await http.options("/main/whep")).headers
        log = tmp_path / "mediamtx.log"
        await until(lambda: "is publishing" in log.read_text(), "the channel")

        async def by_whep():
            async with watching(SimpleNamespace(http=http)) as player:
                assert (await player.frames("video", 30))[-1].width == 320
                await until(lambda: player.loudness(50), "sound")
            await crowd.grow_to(3)

        by_hls = asyncio.to_thread(first_frames, f"http://{SHIPPED_HLS}/main/index.m3u8")
        _, frames = await asyncio.gather(by_whep(), by_hls)
        assert frames["h264"].width == 320 and frames["opus"].sample_rate == 48_000


@pytest.mark.parametrize("password", [None, SECRET])
async def test_nobody_publishes_without_the_password(password, tmp_path):
    offer = (await an_offer()).replace("a=recvonly", "a=sendonly")

    async def status(user):
        url = f"http://{user}{SHIPPED_WEBRTC}/main/whip"
        async with aiohttp.request("POST", url, data=offer, headers=SDP) as reply:
            return reply.status

    async with shipped_mediamtx(tmp_path, password):
        users = ["", "any:@", "storycast:@", "storycast:wrong@", f"storycast:{SECRET}@"]
        *others, right = await asyncio.gather(*map(status, users))
    assert (set(others), right) == ({401}, 201 if password else 401)
