import asyncio
import gc
import logging
import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from threading import Event

import aioice.ice
import av
import numpy as np
import psutil
import pytest
from aioice import stun
from aiortc import RTCPeerConnection

from rigs.player import SDP, Player, an_offer, watching
from rigs.waiting import until
from stages.encoding.packets import Packet, Track
from stages.outputs.webrtc import ice, sender, viewers
from stages.outputs.webrtc.settings import WebrtcSettings
from tests.http.station import TOKEN, playing, serving
from tests.playout.media import CUTS, brightness, flat_picture, segment_of, tone
from tests.webrtc.sync import assert_in_step, flashes, offsets_s


def candidates(sdp):
    return {(c[4], int(c[5]), c[7]) for c in map(str.split, re.findall("a=candidate:.*", sdp))}


def post(station, offer):
    return station.http.post("/main/whep", data=offer, headers=SDP)


@pytest.fixture
def listener():
    """A UDP socket that never replies."""
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        yield udp


async def test_four_late_joiners_decode_one_still_picture_from_their_first_frame():
    def still(seq):
        return [segment_of(seq, tone(30), flat_picture("white"))]

    async with serving() as station, AsyncExitStack() as stack:
        playout = await stack.enter_async_context(playing(station.feeds["main"], still, CUTS))
        await until(lambda: playout.playing, "the picture")
        players = [await stack.enter_async_context(watching(station)) for _ in range(4)]
        for player in players:
            frames = await player.frames("video", 10)
            assert frames[0].key_frame
            assert all(f.width == 320 and brightness(f) > 200 for f in frames)
            assert await player.loudness() > 0.1
        assert station.viewers.count("main") == 4
        assert station.feeds["main"].keyframe_requests >= 4


async def test_h264_is_chosen_over_vp8_and_vp8_alone_is_refused():
    async with serving(play=True) as station:
        async with watching(station, codecs=["VP8", "H264"]) as player:
            assert "VP8" not in player.answer
            assert (await player.frames("video", 3))[-1].height == 180
        reply = await post(station, await an_offer(codecs=["VP8"]))
        assert reply.status == 400
        assert "H.264" in (await reply.json())["error"]


@pytest.mark.parametrize("edit", [("a=mid:1", "a=mid:0"), ("BUNDLE 0 1", "BUNDLE 2 0 1")])
async def test_an_offer_whose_sections_are_misnamed_is_refused(edit):
    async with serving() as station:
        reply = await post(station, (await an_offer()).replace(*edit))
        assert reply.status == 400
        assert "a=mid of its own" in (await reply.json())["error"]


@pytest.mark.parametrize("kind", ["audio", "video"])
async def test_one_track_alone(kind):
    async with serving(play=True) as station, watching(station, kinds=[kind]) as player:
        first, second = await player.frames(kind, 2)
        assert second.pts > first.pts
        assert len(station.feeds["main"].wanted) == 1


async def test_a_hundred_visits_leave_nothing_behind(caplog):
    def held():
        gc.collect()
        peers = sum(type(each) is RTCPeerConnection for each in gc.get_objects())
        return np.array([peers, len(asyncio.all_tasks()), psutil.Process().num_fds()])

    async def visit(station, politely):
        player = Player(talks=True)
        answer = await station.viewers.join("main", station.feeds["main"], await player.offer())
        assert re.findall(r"a=(sendonly|sendrecv|recvonly)", answer.sdp) == ["sendonly"] * 2
        await player.accept(answer.sdp)
        await player.frames("audio", 1)
        if politely:
            await station.viewers.leave(answer.session)
        await player.peer.close()
        await until(lambda: not station.viewers.has("main", answer.session), "the place")

    async with serving(play=True) as station:
        await asyncio.sleep(0)
        before = held()
        for _ in range(10):
            await asyncio.gather(*(visit(station, n % 2) for n in range(10)))
        await until(lambda: (held() <= before).all(), "peers, tasks and sockets to be freed")
        assert not station.feeds["main"].wanted
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_offers_that_never_connect_fill_the_cap_then_expire(monkeypatch):
    offer = await an_offer()
    async with serving(webrtc={"max_viewers": 3}) as station:
        replies = await asyncio.gather(*(post(station, offer) for _ in range(5)))
        assert sorted(reply.status for reply in replies) == [201, 201, 201, 503, 503]
        assert station.viewers.count("main") == 0
        assert not station.feeds["main"].wanted
        full = await station.http.get("/main/live.mp4")
        assert "webrtc.max_viewers" in (await full.json())["error"]
        assert full.headers["Retry-After"]

        await station.viewers.close_channel("main")
        monkeypatch.setattr(viewers, "CONNECT_S", 0.1)
        for _ in range(4):
            session = (await post(station, offer)).headers["Location"].rpartition("/")[2]
            await until(lambda s=session: not station.viewers.has("main", s), "expiry")


async def test_a_viewer_that_vanishes_is_freed(monkeypatch):
    monkeypatch.setattr(aioice.ice, "CONSENT_INTERVAL", 0.1)
    monkeypatch.setattr(aioice.ice, "CONSENT_FAILURES", 3)
    async with serving(play=True) as station, watching(station) as player:
        await player.frames("video", 1)
        for udp in player.transceivers["video"].sender.transport.transport._connection._protocols:
            udp.transport.pause_reading()
        session = player.session.rpartition("/")[2]
        await until(lambda: not station.viewers.has("main", session), "consent to expire")
        assert not station.feeds["main"].wanted


async def test_closing_a_channel_leaves_the_other_alone():
    async with (
        serving(["main", "night"], play=True) as station,
        watching(station) as first,
        watching(station, "night") as second,
    ):
        await asyncio.gather(first.frames("video", 1), second.frames("video", 1))
        await station.viewers.close_channel("main")
        assert [station.viewers.count(name) for name in ("main", "night")] == [0, 1]
        await until(lambda: first.peer.connectionState == "closed", "the goodbye")
        await second.frames("video", 10)


async def test_a_link_slower_than_the_stream_queues_little_and_resumes_at_a_keyframe():
    class Blocked:
        """A socket whose send buffer is full."""

        def __getattr__(self, name):
            return getattr(real, name)

        def sendto(self, data, address):
            raise BlockingIOError

    def frame(number, keyframe):
        unit = b"\0\0\1" + (b"\x65" if keyframe else b"\x41") + b"\xff" * 20_000
        return Packet(Track.H264, number * 3000, unit, keyframe)

    async with serving() as station, AsyncExitStack() as stack:
        feed, streams = station.feeds["main"], []
        for _ in range(2):
            player = await stack.enter_async_context(watching(station, kinds=["video"]))
            await until(lambda: len(feed._subscriptions) > len(streams), "the viewer")
            session = station.viewers._sessions[player.session.rpartition("/")[2]]
            streams.append(session.peer._streams["video"])
        slow, quick = streams
        udp = slow.link._routes[1].protocol.transport
        real, udp._sock = udp._sock, Blocked()
        for number in range(100):
            feed.publish(frame(number, number == 0))
            await asyncio.sleep(0)
        assert 200_000 < udp.get_write_buffer_size() < 300_000
        assert quick._packets == 100 * 16 > 5 * slow._packets

        udp._sock = real
        await until(lambda: not udp.get_write_buffer_size(), "the link to clear")
        sent, asked = slow._packets, feed.keyframe_requests
        for number in range(100, 110):
            feed.publish(frame(number, number == 108))
        await until(lambda: quick._packets == 110 * 16, "the frames")
        assert (slow._packets, feed.keyframe_requests) == (sent + 2 * 16, asked + 1)


async def test_picture_loss_asks_for_a_keyframe_but_not_for_a_flood(monkeypatch):
    monkeypatch.setattr(sender, "_KEYFRAME_GAP_S", 600)
    async with serving(play=True) as station, watching(station) as player:
        await player.frames("video", 2)
        feed, receiver = station.feeds["main"], player.transceivers["video"].receiver
        before = feed.keyframe_requests
        for _ in range(20):
            await receiver._send_rtcp_pli(receiver.getSynchronizationSources()[0].source)
        await until(lambda: feed.keyframe_requests > before, "a keyframe request")
        await player.frames("video", 10)
        assert feed.keyframe_requests == before + 1


async def test_media_flows_while_a_render_holds_the_default_executor():
    loop, done = asyncio.get_running_loop(), Event()
    loop.set_default_executor(ThreadPoolExecutor(1))
    render = loop.run_in_executor(None, done.wait, 120)
    try:
        async with serving(play=True) as station, watching(station) as player:
            lag = 0.0
            for _ in range(30):
                await player.frames("video", 1)
                started = time.monotonic()
                await asyncio.sleep(0.01)
                lag = max(lag, time.monotonic() - started)
            assert not render.done()
            assert lag < 20  # A blocked loop would wait out the render.
    finally:
        done.set()


@pytest.mark.parametrize("start_sample", [2**32 - 48_000, (2**32 - 90_000) * 8 // 15 // 960 * 960])
async def test_timestamps_rise_evenly_across_32_bits(start_sample):
    async with serving() as station, watching(station) as player, AsyncExitStack() as stack:
        feed = station.feeds["main"]
        # A viewer that connected after the wrap would show nothing.
        await until(lambda: len(feed.wanted) == 2, "the viewer")
        await stack.enter_async_context(playing(feed, start_sample=start_sample // 960 * 960))
        steps = np.diff([frame.pts for frame in await player.frames("video", 40)])
        assert (steps > 0).all() and (steps < 900_000).all() and np.median(steps) % 3000 == 0
        steps = np.diff([frame.pts for frame in await player.frames("audio", 60)])
        assert (steps > 0).all() and (steps < 480_000).all() and np.median(steps) == 960


@pytest.mark.parametrize("with_stun", [False, True])
async def test_an_offer_with_only_mdns_names_connects_with_no_query(
    with_stun, listener, monkeypatch
):
    queries = []

    async def resolver(*given):
        queries.append(given)
        raise OSError("no multicast")

    def hide(offer):
        return re.sub(r"(a=candidate:.*) 127\.0\.0\.1 ", r"\1 4f1c-22.local ", offer)

    monkeypatch.setattr(aioice.ice, "get_or_create_mdns_protocol", resolver)
    monkeypatch.setattr(ice, "_SERVER_WAIT_S", 0.1)
    servers = [f"stun:127.0.0.1:{listener.getsockname()[1]}"] * with_stun
    async with (
        serving(play=True, webrtc={"ice_servers": servers}) as station,
        watching(station, edit_offer=hide) as player,
    ):
        await player.frames("video", 2)
    assert not queries


async def test_by_default_nothing_is_sent_to_a_server_or_to_an_offered_address(
    listener, monkeypatch
):
    asked = []
    monkeypatch.setattr(ice, "server_reflexive_candidate", lambda *given: asked.append(given))

    def add_listener(offer):
        line = f"a=candidate:9 1 udp 2130706431 127.0.0.1 {listener.getsockname()[1]} typ host"
        return offer.replace("a=candidate:", f"{line}\r\na=candidate:")

    async with serving(play=True) as station, watching(station, edit_offer=add_listener) as player:
        await player.frames("video", 5)
        assert "Link" not in (await station.http.options("/main/whep")).headers
    assert not asked
    with pytest.raises(BlockingIOError):
        listener.recv(2000)


async def test_a_stun_server_that_is_silent_for_one_viewer_stalls_no_other(listener, monkeypatch):
    monkeypatch.setattr(ice, "_SERVER_WAIT_S", 60)
    loop = asyncio.get_running_loop()

    async def reply_to_all_but(ignored):
        while True:
            data, source = await loop.sock_recvfrom(listener, 2000)
            if source != ignored:
                asked = stun.parse_message(data).transaction_id
                reply = stun.Message(stun.Method.BINDING, stun.Class.RESPONSE, asked)
                reply.attributes["XOR-MAPPED-ADDRESS"] = ("127.0.0.7", source[1])
                listener.sendto(bytes(reply), source)

    webrtc = {"ice_servers": [f"stun:127.0.0.1:{listener.getsockname()[1]}"]}
    async with serving(play=True, webrtc=webrtc) as station:
        stalled = asyncio.ensure_future(post(station, await an_offer()))
        _, source = await loop.sock_recvfrom(listener, 2000)
        server = asyncio.create_task(reply_to_all_but(source))
        async with watching(station) as player:
            await player.frames("video", 2)
        assert ("127.0.0.7", "srflx") in {(c[0], c[2]) for c in candidates(player.answer)}
        assert not stalled.done()
        server.cancel()
        await station.viewers.close()
        assert (await stalled).status == 503


async def test_turn_credentials_reach_viewers_and_no_log(listener, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(ice, "_SERVER_WAIT_S", 0.2)
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    webrtc = {"ice_servers": [f"turn:mira:hunter%402@{address}"]}
    async with serving(webrtc=webrtc, token=TOKEN, public_watch=False) as station:
        assert "Link" not in (await station.http.options("/main/whep")).headers
        station.http.headers["Authorization"] = f"Bearer {TOKEN}"
        reply = await post(station, await an_offer())
        link = f'<turn:{address}>; rel="ice-server"; username="mira"; credential="hunter@2"'
        assert (reply.status, reply.headers["Link"]) == (201, link)
        assert stun.parse_message(listener.recv(2000)).message_method == stun.Method.ALLOCATE
        settings = station.viewers.settings
        assert "hunter" not in f"{caplog.text}{settings}{settings.servers}"


async def test_addresses_ports_and_advertise():
    webrtc = {"addresses": ["127.0.0.5"], "ports": "20100-20101", "advertise": "127.0.0.9"}
    async with (
        serving(play=True, webrtc=webrtc) as station,
        watching(station) as first,
        watching(station) as second,
    ):
        assert candidates(first.answer + second.answer) == {
            (host, port, "host") for host in ("127.0.0.5", "127.0.0.9") for port in (20100, 20101)
        }
        await second.frames("video", 2)
        reply = await post(station, await an_offer())
        assert reply.status == 503
        assert "webrtc.ports" in (await reply.json())["error"]
        await station.http.delete(first.session)
        assert (await post(station, await an_offer())).status == 201


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("addresses", ["eth0"], "not an IP address"),
        ("addresses", ["0.0.0.0"], "no viewer can reach"),
        ("addresses", [], "at least 1"),
        ("advertise", "story.example.org", "not an IP address"),
        ("ports", "9-1", "50000-50099"),
        ("ports", "1-70000", "50000-50099"),
        ("ice_servers", ["turn:localhost"], "needs credentials"),
        ("ice_servers", ["http://mira:hunter2@localhost"], "write stun:HOST:PORT"),
        ("ice_servers", ["stun:mira:hunter2@localhost"], "takes no credentials"),
        ("ice_servers", ["turn:mira:hunter2%0A@localhost"], "control characters"),
        ("max_viewers", 0, "greater than or equal to 1"),
    ],
)
def test_bad_settings_are_explained(key, value, said):
    with pytest.raises(ValueError, match=said) as caught:
        WebrtcSettings(**{key: value})
    assert "hunter2" not in str(caught.value)


async def test_the_http_fallback_is_in_step_and_counts_as_a_viewer():
    async with serving() as station, playing(station.feeds["main"], flashes, CUTS):
        reading = asyncio.create_task(asyncio.to_thread(offsets_s, f"{station.url}/main/live.mp4"))
        await until(lambda: reading.done() or station.viewers.count("main") == 1, "the viewer")
        assert_in_step(await reading)
        await until(lambda: station.viewers.count("main") == 0, "the viewer to leave")
        assert not station.feeds["main"].wanted


async def test_the_example_records_a_channel(tmp_path):
    example = Path(__file__).parents[2] / "examples/whep_consumer.py"
    async with serving(play=True) as station:
        process = await asyncio.create_subprocess_exec(
            sys.executable, example, f"{station.url}/main/whep", tmp_path / "out.mp4", "2"
        )
        assert await process.wait() == 0
    with av.open(tmp_path / "out.mp4") as recording:
        frames = list(recording.decode())
    assert {f.width for f in frames if isinstance(f, av.VideoFrame)} == {320}
    assert max(f.to_ndarray().max() for f in frames if isinstance(f, av.AudioFrame)) > 0.1
