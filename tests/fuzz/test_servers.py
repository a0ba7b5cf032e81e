"""Requests to the real HTTP server and the real embedded broker, on loopback."""

import asyncio
import itertools
import logging
import re
import socket
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address

import pytest
from aiortc import RTCConfiguration, RTCPeerConnection
from hypothesis import given
from hypothesis import strategies as st

from daemon.mqtt.outbox import Message
from rigs.network import free_port
from rigs.waiting import until
from stages.outputs.webrtc import ice
from tests.fuzz.inputs import SECRET, fuzz, near, near_bytes, overwritten
from tests.http import station as http
from tests.mosquitto import Subscriber
from tests.mqtt import fakes as mqtt

HEADERS = [
    "Host: localhost:8750",
    "Origin: http://[::1]:8750",
    "Authorization: Bearer wrong",
    "X-Forwarded-For: 127.0.0.2, ::1",
    "Range: bytes=1-2",
    "Content-Type: application/json; charset=utf-8",
    'If-None-Match: W/"a"',
    "Accept-Encoding: gzip;q=0.5",
]
PATHS = [
    "main/media/12.jpg",
    "main/hls/3.ts",
    "main/stories?before=5&limit=2",
    "main/stories/1.html",
    "api/incidents?limit=3",
    "api/incidents/a1/rejected",
    "api/trends?span=10m",
    "static/main.js",
]
CLIENTS = itertools.count()
CANDIDATE = "a=candidate:1 1 udp 2130706431 127.0.0.1 9 typ host raddr 127.0.0.1 rport 9\r\n"


class Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


@contextmanager
def entered(manager):
    """Hypothesis cannot await, so each example runs the loop for as long as it needs."""
    with asyncio.Runner() as runner:
        value = runner.run(manager.__aenter__())
        try:
            yield runner.run, value
        finally:
            runner.run(manager.__aexit__(None, None, None))


@contextmanager
def no_errors_logged():
    logging.root.addHandler(errors := Errors())
    try:
        yield
    finally:
        logging.root.removeHandler(errors)
    assert not errors.seen, errors.seen[0]


@pytest.fixture(scope="module")
def web():
    with entered(http.serving(token=SECRET, webrtc={"addresses": ["127.0.0.1"]})) as running:
        yield running


async def exchange(port, request):
    """The server may hang up instead of answering."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(request)
        async with asyncio.timeout(60):
            return await reader.read()
    except ConnectionError:
        return b""
    finally:
        writer.close()


def ask(web, target, *headers, body=b""):
    run, station = web
    usual = ["Host: localhost", f"Authorization: Bearer {SECRET}", f"Content-Length: {len(body)}"]
    # Each request is a new client, so that no rate limit answers in place of the parser.
    usual.append(f"X-Forwarded-For: {IPv4Address('127.1.0.0') + next(CLIENTS)}")
    named = {line.partition(":")[0].lower(): line for line in (*usual, *headers)}
    head = "\r\n".join([f"{target} HTTP/1.1", "Connection: close", *named.values(), "", ""])
    with no_errors_logged():
        answer = run(exchange(int(station.url.rpartition(":")[2]), head.encode() + body))
    assert not answer.startswith((b"HTTP/1.1 500", b"HTTP/1.0 500")), answer
    assert SECRET.encode() not in answer
    return answer


def one_line(text):
    return "\r" not in text and "\n" not in text


@fuzz(120)
@given(
    st.sampled_from(["POST /main/command", "GET /api/status", "GET /", "OPTIONS /main/whep"]),
    near(*HEADERS).filter(one_line),
)
def test_headers(web, target, header):
    ask(web, target, header, body=b'{"action": "skip"}')


@fuzz(120)
@given(near(*PATHS).filter(one_line))
def test_paths_and_queries(web, path):
    ask(web, f"GET /{path}")


@pytest.fixture(scope="module")
def offer(web):
    async def make():
        connection = RTCPeerConnection(RTCConfiguration([]))
        for kind in ("video", "audio"):
            connection.addTransceiver(kind, "recvonly")
        sdp = (await connection.createOffer()).sdp
        await connection.close()
        # The parts that are new on each run would make the examples differ too.
        sdp = re.sub(r"(ufrag:|pwd:|msid:|cname:)[^\r]+", r"\1" + "a" * 22, sdp)
        sdp = re.sub(r"(o=- |ssrc:|FID )\d+( \d+)?", lambda m: m[1] + "1" + " 2" * bool(m[2]), sdp)
        return re.sub(r"(?<=sha-\d{3} ).*\w", ":".join(["11"] * 32), sdp) + CANDIDATE

    return web[0](make())


def test_the_unedited_requests_succeed(web, offer):
    answer = ask(web, "POST /main/whep", "Content-Type: application/sdp", body=offer.encode())
    assert answer.split()[1] == b"201"
    assert ask(web, "POST /main/command", body=b'{"action": "skip"}').split()[1] == b"200"


def test_a_bundle_that_names_no_section_is_refused(web, offer):
    body = re.sub("m=video.*\n", "", offer).encode()
    answer = ask(web, "POST /main/whep", "Content-Type: application/sdp", body=body)
    assert answer.split()[1] == b"400"


@fuzz(60)
@given(data=st.data())
def test_offers_and_trickled_candidates(web, offer, data):
    run, station = web
    lines = offer.splitlines(keepends=True)
    at = data.draw(st.sampled_from(range(len(lines))))
    lines[at] = data.draw(st.just("") | near(lines[at]))
    fragment = data.draw(near(CANDIDATE, "a=ice-ufrag:abcd\r\n")).encode()
    body = "".join(lines).encode()
    answer = ask(web, "POST /main/whep", "Content-Type: application/sdp", body=body)
    assert answer.split()[1] in (b"201", b"400")
    if session := re.search(r"Location: (\S+)", answer.decode()):
        kind = "Content-Type: application/trickle-ice-sdpfrag"
        assert ask(web, f"PATCH {session[1]}", kind, body=fragment).split()[1] in (b"204", b"422")
    with no_errors_logged():
        run(station.viewers.close_channel("main"))


@fuzz(150)
@given(near(CANDIDATE))
def test_candidates(sdp):
    usable = ice.usable_candidates(sdp)
    assert ice.usable_candidates(ice.with_candidates(sdp, usable)) == usable
    assert "\na=candidate" not in "\n" + ice.with_candidates(sdp, [])


@pytest.fixture(scope="module")
def broker():
    port = free_port()
    config = mqtt.configured({"main": {"facts": {"sky": "a/+"}}}, listen=f"127.0.0.1:{port}")
    with entered(mqtt.serving(config)) as (run, service):
        run(until(lambda: service.connected))
        yield run, service, port


@fuzz(100)
@given(
    near("storycast/main/command", "a/b", "homeassistant/device/storycast/config"),
    near_bytes(b'{"action": "suggest", "text": "a"}', b"online"),
    st.booleans(),
)
def test_mqtt_messages(broker, topic, payload, retain):
    run, service, _ = broker

    async def deliver():
        service._receive(Message(topic, payload, retain))
        await asyncio.sleep(0)

    # No broker delivers a topic with these.
    if not re.search(r"[+#\x00-\x1f\x7f-\x9f]", topic):
        with no_errors_logged():
            run(deliver())
        assert service.connected


CONNECT = b"\x10\x17\x00\x04MQTT\x04\x06\x00\x3c\x00\x01c\x00\x03a/w\x00\x03bye"
PACKETS = b"\x82\x08\x00\x01\x00\x03a/#\x01" + b"\x33\x09\x00\x03a/b\x00\x02hi" + b"\xc0\x00"


def test_the_embedded_broker_outlives_broken_packets(broker):
    run, service, port = broker

    @fuzz(100)
    @given(overwritten(CONNECT + PACKETS))
    def send(data):
        with socket.create_connection(("127.0.0.1", port), 60) as client, suppress(ConnectionError):
            client.sendall(data)
            client.shutdown(socket.SHUT_WR)
            while client.recv(65536):
                pass

    with Subscriber(port, "storycast/main/reply") as seen:
        send()
        seen.publish("storycast/main/command", {"action": "skip"})
        run(until(lambda: {"ok": True} in seen.json("storycast/main/reply")))
    assert service.connected
