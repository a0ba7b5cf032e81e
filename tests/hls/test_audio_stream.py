import asyncio
import socket
import subprocess

import numpy as np
import pytest

from rigs.waiting import until
from stages.encoding.packets import Packet, Track
from stages.outputs import broadcast
from tests.http.station import serving
from tests.playout.media import pitch, tone

PATH = "/main/audio.mp3"


async def test_listeners_share_one_encode_that_stops_with_the_last():
    async with serving(play=True, webrtc={"max_viewers": 2}) as station:
        feed = station.feeds["main"]
        async with station.http.head(PATH) as reply:
            assert reply.content_type == "audio/mpeg" and not feed.wanted
        async with station.http.get(PATH) as first:
            await first.content.readexactly(3000)
            command = ["ffmpeg", "-v", "error", "-probesize", "8000", "-i", station.url + PATH]
            late = await asyncio.create_subprocess_exec(
                *command,
                "-t",
                "2",
                "-f",
                "f32le",
                "-",
                stdout=-1,
                stderr=-1,
                stdin=subprocess.DEVNULL,
            )
            await until(lambda: station.viewers.count("main") == 2, "the second listener")
            assert len(feed._subscriptions) == 1 and feed.wanted == {Track.PCM}
            async with station.http.get(PATH) as third:
                assert third.status == 503
            sound, complaints = await late.communicate()
        assert not complaints
        assert pitch(np.frombuffer(sound, "<f4")) == pytest.approx(440, abs=3)
        await until(lambda: not feed.wanted, "the encoder to stop")


async def test_a_listener_who_stops_reading_is_dropped_and_the_other_is_not(monkeypatch):
    monkeypatch.setattr(broadcast, "_WAIT_S", 3)
    async with serving() as station:
        with socket.socket() as slow:
            slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            slow.connect(("127.0.0.1", int(station.url.rpartition(":")[2])))
            slow.sendall(f"GET {PATH} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            async with station.http.get(PATH) as healthy:

                async def hear_a_second():
                    station.feeds["main"].publish(Packet(Track.PCM, 0, tone(1)))
                    assert await healthy.content.readany()
                    return station.viewers.count("main") == 1

                await until(lambda: station.viewers.count("main") == 2, "both listeners")
                await until(hear_a_second, "the slow listener to be dropped")
                assert await hear_a_second()


async def test_shutdown_does_not_wait_for_a_listener():
    async with asyncio.timeout(60), serving(play=True) as station:
        port = int(station.url.rpartition(":")[2])
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"GET {PATH} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert b"200 OK" in await reader.readexactly(2000)
    assert not station.feeds["main"].wanted
    await asyncio.wait_for(reader.read(), 30)
    writer.close()
