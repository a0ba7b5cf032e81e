"""Chromium watches from outside a real NAT."""

import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from rigs.waiting import until
from stages.outputs.webrtc import ice
from tests.browser import open_browser
from tests.http.station import TOKEN, serving
from tests.webrtc.internet import HOME, HTTP_PORT, OUTSIDE, PUBLIC, TURN_USER, at_home, coturn

READ_REPORTS = "async () => [...(await peers.at(-1).getStats()).values()]"


@asynccontextmanager
async def watched_from(outside, **webrtc):
    async with AsyncExitStack() as stack:
        with outside.entered():
            browser = await stack.enter_async_context(open_browser())
        http = {"listen": f"{HOME}:{HTTP_PORT}", "token": TOKEN, "public_watch": True}
        await stack.enter_async_context(serving(play=True, webrtc=webrtc, **http))
        viewer = await browser.watch(f"http://{PUBLIC}:{HTTP_PORT}/")
        await viewer.wait_playing()
        yield viewer


async def reports(viewer, kind):
    return [each for each in await viewer.page.evaluate(READ_REPORTS) if each["type"] == kind]


async def daemon_as_seen_by(viewer):
    [transport] = await reports(viewer, "transport")
    known = {each["id"]: each for each in await viewer.page.evaluate(READ_REPORTS)}
    return known[known[transport["selectedCandidatePairId"]]["remoteCandidateId"]]


async def test_forwarded_ports_carry_the_stream_and_lost_packets_are_sent_again():
    forwarded = f"iifname wan udp dport 50000-50003 dnat to {HOME}"
    # One RTP packet in twenty: the first two bits of the payload tell RTP from STUN and DTLS.
    lossy = "iifname lan meta l4proto udp @th,64,2 2 numgen inc mod 20 19 drop"

    async def repaired():
        [video] = [each for each in await reports(viewer, "inbound-rtp") if each["kind"] == "video"]
        return video.get("retransmittedPacketsReceived", 0) >= 5

    async def both_tracks_timed():
        return len(await reports(viewer, "remote-outbound-rtp")) == 2

    with at_home(forwarded, lossy) as outside:
        async with watched_from(outside, ports="50000-50003", advertise=PUBLIC) as viewer:
            daemon = await daemon_as_seen_by(viewer)
            assert (daemon["address"], daemon["candidateType"]) == (PUBLIC, "host")
            assert 50000 <= daemon["port"] <= 50003
            await until(repaired, "lost packets to be sent again")
            await until(both_tracks_timed, "sender reports")
            await viewer.wait_picture_change()
            await viewer.wait_sound()


@pytest.mark.parametrize(
    ("transport", "dropped"), [("udp", "iifname lan udp dport != 3478"), ("tcp", "ip protocol udp")]
)
async def test_turn_carries_the_stream_through_a_closed_firewall(
    transport, dropped, tmp_path, monkeypatch
):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex((OUTSIDE, 3478)) == 0

    monkeypatch.setattr(ice, "_SERVER_WAIT_S", 30)
    server = f"turn:{TURN_USER}@{OUTSIDE}:3478?transport={transport}"
    with at_home(dropped=f"{dropped} drop") as outside, coturn(outside, tmp_path):
        await until(listening, "the TURN server")
        async with watched_from(outside, ice_servers=[server]) as viewer:
            daemon = await daemon_as_seen_by(viewer)
            assert (daemon["address"], daemon["candidateType"]) == (OUTSIDE, "relay")
            await viewer.wait_sound()
