"""The embedded broker, the last will and the example: all that needs a process of its own."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from rigs.network import free_port
from rigs.waiting import until
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt.fakes import FakeControl, configured, report, serving

ROOT = Path(__file__).parents[2]
AVAILABILITY = "storycast/availability"


@contextmanager
def python(*arguments, **options):
    with subprocess.Popen([sys.executable, *arguments], cwd=ROOT, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def daemon(**mqtt):
    return python("-m", "tests.mqtt.stand_in_daemon", json.dumps(mqtt))


def brokers(parent=None):
    children = psutil.Process(parent).children()
    return [each for each in children if not ended(each) and "mqtt.broker" in str(each.cmdline())]


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGUSR1, signal.SIGKILL])
async def test_availability_ends_as_offline(broker, seen, ending):
    with daemon(broker=broker.url) as process:
        await until(lambda: seen.payloads(AVAILABILITY))
        process.send_signal(ending)
        assert process.wait(30) == {signal.SIGTERM: 0, signal.SIGUSR1: 1}.get(ending, -9)
    await until(lambda: seen.payloads(AVAILABILITY) == [b"online", b"offline"])
    with Subscriber(broker.port, AVAILABILITY) as late:
        assert await until(lambda: late.payloads(AVAILABILITY)) == [b"offline"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
async def test_the_embedded_broker_says_offline_and_ends_with_the_daemon(ending):
    port = free_port()
    with daemon(listen=f"127.0.0.1:{port}") as process:
        await until(lambda: listening(port))
        with Subscriber(port) as seen:
            await until(lambda: seen.payloads("storycast/status"))
            (child,) = brokers(process.pid)
            process.send_signal(ending)
            await until(lambda: ended(child) and seen.payloads(AVAILABILITY)[-1] == b"offline")
    assert not listening(port)


async def test_a_taken_port_gets_nothing_and_is_used_once_free(tmp_path):
    stranger = Mosquitto(tmp_path)
    async with serving(configured(listen=f"127.0.0.1:{stranger.port}")) as service:
        with stranger, Subscriber(stranger.port) as seen:
            service.publish_segment(report(1))
            assert "the port is taken" in await until(lambda: service.warning)
            await asyncio.sleep(0.3)
            assert not seen.messages and "storycast" not in stranger.log.read_text()
        await until(lambda: service.connected)
        assert service.warning is None
    assert not brokers()


async def test_a_dead_or_hung_embedded_broker_is_replaced(monkeypatch):
    port = free_port()
    async with serving(configured(listen=f"127.0.0.1:{port}")) as service:
        await until(lambda: service.connected)
        (first,) = brokers()
        first.kill()
        await until(lambda: service.warning)
        await until(lambda: service.connected)
        with Subscriber(port) as seen:
            await until(lambda: seen.payloads("storycast/status"))
        await asyncio.sleep(0.1)
        (second,) = brokers()
        monkeypatch.setattr("daemon.mqtt.connection.TIMEOUT_S", 0.5)
        second.suspend()
        service.publish_segment(report(1))
        await until(lambda: ended(second))
        monkeypatch.setattr("daemon.mqtt.connection.TIMEOUT_S", 15)
        await until(lambda: service.connected)


def raw_client(port, packet):
    """MQTT 3.1.1 by hand, for a client that misbehaves."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(30)
    client.connect(("127.0.0.1", port))
    client.sendall(b"\x10\x0d\x00\x04MQTT\x04\x02\x00\x00\x00\x01r")
    assert client.recv(4) == b"\x20\x02\x00\x00"
    client.sendall(packet)
    return client


def read_until_hung_up(client):
    total = 0
    with suppress(ConnectionResetError):
        while data := client.recv(1 << 20):
            total += len(data)
    return total


async def test_the_embedded_broker_hangs_up_on_big_messages_and_stalled_readers():
    port = free_port()
    async with serving(configured(listen=f"127.0.0.1:{port}")) as service:
        await until(lambda: service.connected)
        service.publish_segment(report(0, "x" * 600_000))
        await until(lambda: service.dropped == 1)
        assert service.connected and "too large" in service.warning
        with raw_client(port, b"\x30\x80\x80\x80\x01\x00\x01t") as announces_2_mb:
            assert read_until_hung_up(announces_2_mb) == 0
        with raw_client(port, b"\x82\x06\x00\x01\x00\x01t\x00") as stalled:
            assert stalled.recv(5)[0] == 0x90
            with Subscriber(port, "storycast/main/segment") as seen:
                for _ in range(40):
                    seen.publish("t", bytes(400_000))
                service.publish_segment(report(1))
                await until(lambda: seen.messages)
                assert [message.topic for message in seen.messages] == ["storycast/main/segment"]
            assert read_until_hung_up(stalled) < 40 * 400_000


async def test_the_example_follows_and_steers_a_story(tmp_path):
    port, control, output = free_port(), FakeControl(), tmp_path / "output"
    arguments = ("examples/mqtt_consumer.py", "--port", str(port), "--suggest", "a storm")
    async with serving(configured(listen=f"127.0.0.1:{port}"), control) as service:
        await until(lambda: service.connected)
        with output.open("w") as file, python(*arguments, stdout=file):
            await until(lambda: '{"ok": true}' in output.read_text())
            for seq in range(20):
                service.publish_segment(report(seq, "Rain."))
            await until(lambda: "19: Rain." in output.read_text())
    assert output.read_text().splitlines()[-20:] == [f"{seq}: Rain." for seq in range(20)]
    assert control.commands[0][1].text == "a storm"
