import asyncio
import signal
import socket
from dataclasses import asdict

import paho.mqtt.client as paho
import psutil
import pytest

from daemon.api.commands import Suggest
from daemon.api.status import Incident
from daemon.mqtt.inbox import MAX_WAITING
from rigs.waiting import until
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt.fakes import BASE_URL, FakeControl, configured, report, serving

AVAILABILITY = "storycast/availability"
SEGMENT = "storycast/main/segment"
COMMAND = "storycast/main/command"
REPLY = "storycast/main/reply"


async def online(seen, topic=AVAILABILITY):
    await until(lambda: seen.payloads(topic)[-1:] == [b"online"])


@pytest.mark.parametrize(("protocol", "logged"), [("5", "(p5,"), ("3.1.1", "(p2,")])
async def test_segments_in_order_incidents_and_retained_state(broker, seen, protocol, logged):
    incident = Incident("1", "now", "text", "x", "zero_logits", "flat", "Once", "clone")
    async with serving(configured(broker=broker.url, protocol=protocol)) as service:
        for seq in range(50):
            service.publish_segment(report(seq))
        service.publish_incident(incident)
        await until(lambda: seen.json("storycast/incident"))
        assert (service.warning, service.dropped) == (None, 0)
        with Subscriber(broker.port) as late:
            await until(lambda: len(late.messages) >= 2)
            assert {m.topic for m in late.messages if m.retain} == {
                AVAILABILITY,
                "storycast/status",
            }
    assert [each["seq"] for each in seen.json(SEGMENT)] == list(range(50))
    urls = {"image_url": f"{BASE_URL}/main/0.jpg", "audio_url": f"{BASE_URL}/main/0.ogg"}
    assert seen.json(SEGMENT)[0] == asdict(report(0)) | urls
    assert seen.json("storycast/incident")[0]["fault"] == "zero_logits"
    assert seen.json("storycast/status")[0]["channels"]["main"]["buffer_s"] == 44.1
    assert not seen.payloads("storycast/main/image")
    assert any(logged in line for line in broker.log.read_text().splitlines() if "storyc" in line)


async def test_status_is_sent_on_a_change(broker, seen, monkeypatch):
    monkeypatch.setattr("daemon.mqtt.session.STATUS_EVERY_S", 3600)
    control = FakeControl()
    async with serving(configured(broker=broker.url), control):
        await until(lambda: seen.json("storycast/status"))
        control.state = "degraded"
        await until(lambda: len(seen.json("storycast/status")) > 1)
    assert [each["state"] for each in seen.json("storycast/status")] == ["on_air", "degraded"]


async def test_status_is_repeated_without_a_change(broker, seen, monkeypatch):
    monkeypatch.setattr("daemon.mqtt.session.STATUS_EVERY_S", 0.1)
    async with serving(configured(broker=broker.url)):
        await until(lambda: len(seen.json("storycast/status")) >= 3)


async def test_media_carries_its_segment_number(broker):
    with Subscriber(broker.port, "storycast/main/+", paho.MQTTv5) as seen:
        async with serving(configured(broker=broker.url, image=True, audio=True)) as service:
            service.publish_segment(report(7))
            await until(lambda: len(seen.messages) == 3)
    _, image, audio = seen.messages
    assert (image.topic, image.payload) == ("storycast/main/image", b"jpeg")
    assert (audio.payload, audio.properties.ContentType) == (b"ogg7", "audio/ogg")
    assert image.properties.UserProperty == [("seq", "7")]


async def test_every_command_gets_a_reply(broker, seen):
    control = FakeControl()
    async with serving(configured(broker=broker.url), control):
        await online(seen)
        for count, (payload, error) in enumerate(
            [
                (b"\xff{", "JSON"),
                ({"action": "dance"}, "dance"),
                (b"x" * 9000, "at most"),
                ({"action": "drill", "fault": "x"}, "drills are off"),
                ({"action": "suggest", "text": "crash"}, "failed"),
                ({"action": "suggest", "text": "a storm"}, None),
            ]
        ):
            seen.publish(COMMAND, payload)
            reply = (await until(lambda count=count: seen.json(REPLY)[count:]))[0]
            assert error in reply["error"] and not reply["ok"] if error else reply == {"ok": True}
        seen.publish("storycast/other/command", {"action": "skip"})
        assert "no channel" in (await until(lambda: seen.json("storycast/other/reply")))[0]["error"]
    assert control.commands == [("main", Suggest(text="a storm"), "mqtt")]


async def test_retained_commands_are_ignored(broker, seen, caplog):
    control = FakeControl()
    seen.publish(COMMAND, {"action": "rebuild", "model": "image"}, retain=True)
    async with serving(configured(broker=broker.url), control):
        await online(seen)
        seen.publish(COMMAND, {"action": "pause"}, retain=True)
        seen.publish(COMMAND, b"", retain=True)
        seen.publish(COMMAND, {"action": "skip"})
        assert await until(lambda: seen.json(REPLY)) == [{"ok": True}]
    assert control.actions == ["skip"]
    assert caplog.text.count("Ignored a retained command") == 2


async def test_a_flood_of_suggestions_is_bounded_and_delays_no_pause(broker, seen):
    control = FakeControl()
    control.moderation.clear()
    async with serving(configured(broker=broker.url), control):
        await online(seen)
        for _ in range(80):
            seen.publish(COMMAND, {"action": "suggest", "text": "more"})
        seen.publish(COMMAND, {"action": "pause"})
        await until(lambda: control.actions == ["pause"])
        control.moderation.set()
        await until(lambda: len(seen.json(REPLY)) == 81)
    assert MAX_WAITING <= control.actions.count("suggest") <= MAX_WAITING + 1


async def test_it_starts_without_a_broker_and_survives_two_restarts(tmp_path):
    broker, control = Mosquitto(tmp_path), FakeControl()
    config = configured({"main": {"facts": {"door": "door"}}}, broker=broker.url)
    async with serving(config, control) as service:
        for count in range(1, 4):
            assert f"127.0.0.1:{broker.port}" in await until(lambda: service.warning)
            service.publish_segment(report(count))
            # Nothing is awaited here, so the subscriber is there before the service is.
            with broker, Subscriber(broker.port) as seen:
                await online(seen)
                await until(lambda: seen.json("storycast/status") and seen.json(SEGMENT))
                assert seen.json(SEGMENT)[-1]["seq"] == count
                seen.publish("door", "open")
                seen.publish(COMMAND, {"action": "skip"})
                await until(lambda n=count: len(control.commands) == len(control.facts) == n)
                assert service.warning is None


async def test_a_broker_that_stops_reading_costs_pictures_but_no_segment(broker, seen, monkeypatch):
    control = FakeControl()
    control.jpeg = bytes(2_000_000)
    async with serving(configured(broker=broker.url, image=True), control) as service:
        await online(seen)
        monkeypatch.setattr("daemon.mqtt.connection.TIMEOUT_S", 0.3)
        broker.process.send_signal(signal.SIGSTOP)
        for seq in range(30):
            service.publish_segment(report(seq))
        await until(lambda: service.dropped >= 26 and "does not answer" in str(service.warning))
        monkeypatch.setattr("daemon.mqtt.connection.TIMEOUT_S", 15)
        broker.process.send_signal(signal.SIGCONT)
        await until(lambda: any(each["seq"] == 29 for each in seen.json(SEGMENT)))
        assert list(dict.fromkeys(each["seq"] for each in seen.json(SEGMENT))) == list(range(30))
        await online(seen)


async def test_a_picture_that_the_broker_will_not_take_blocks_nothing(tmp_path):
    control = FakeControl()
    control.jpeg = bytes(50_000)
    with Mosquitto(tmp_path, "max_packet_size 9000") as broker, Subscriber(broker.port) as seen:
        async with serving(configured(broker=broker.url, image=True), control) as service:
            service.publish_segment(report(1))
            await until(lambda: service.dropped == 1)
            service.publish_segment(report(2))
            await until(lambda: len(seen.json(SEGMENT)) == 2)
            await until(lambda: "dropped lately (2 since" in str(service.warning))


async def test_failed_handshakes_leave_no_socket_open(monkeypatch):
    monkeypatch.setattr("daemon.mqtt.connection.TIMEOUT_S", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]

        def ours():
            return [c for c in psutil.Process().net_connections() if c.raddr[1:] == (port,)]

        async with serving(configured(broker=f"mqtt://127.0.0.1:{port}")) as service:
            await until(lambda: service.warning and ours())
            await asyncio.sleep(0.5)
        await until(lambda: not ours())


async def test_a_stale_will_is_corrected(broker, seen):
    async with serving(configured(broker=broker.url)):
        await online(seen)
        seen.publish(AVAILABILITY, "offline", retain=True)
        await until(lambda: seen.payloads(AVAILABILITY)[-2:] == [b"offline", b"online"])


async def test_facts_follow_a_reload_without_a_new_connection(broker, seen):
    control = FakeControl()
    seen.publish("home/roof/weather", "sleet", retain=True)
    config = configured({"main": {"facts": {"sky": "home/+/weather"}}}, broker=broker.url)
    async with serving(config, control) as service:
        assert await until(lambda: control.facts) == [("main", "sky", "sleet")]
        channels = {"main": {}, "two": {"facts": {"roof": "home/roof/#", "door": "door"}}}
        service.reconfigure(configured(channels, broker=broker.url))
        await until(lambda: ("two", "roof", "sleet") in control.facts)
        seen.publish("home/yard/weather", "unwanted")
        seen.publish("door", b"\xef\xbb\xbfopen\xff" + b"!" * 9000)
        await until(lambda: control.facts[-1][1] == "door")
        assert control.facts[-1][2].startswith("open!") and len(control.facts[-1][2]) < 4096
        assert "unwanted" not in str(control.facts)
        assert seen.payloads(AVAILABILITY) == [b"online"]


async def test_a_reload_can_switch_on_move_and_switch_off(broker, seen, tmp_path):
    async with serving(configured(broker="off")) as service:
        service.publish_segment(report(1))
        await asyncio.sleep(0.05)
        assert (service.warning, service.dropped, service.connected) == (None, 0, False)
        service.reconfigure(configured(broker=broker.url))
        await online(seen)
        with Mosquitto(tmp_path) as other, Subscriber(other.port) as there:
            service.reconfigure(configured(broker=other.url, prefix="a/b"))
            await online(there, "a/b/availability")
            await until(lambda: seen.payloads(AVAILABILITY)[-1] == b"offline")
            service.reconfigure(configured(broker="off"))
            await until(lambda: there.payloads("a/b/availability")[-1] == b"offline")
    assert not seen.payloads(SEGMENT)
