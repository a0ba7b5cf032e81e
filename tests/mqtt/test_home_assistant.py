"""Plays Home Assistant's part: renders the templates and presses the controls."""

import json
import re

import pytest
from jinja2.sandbox import ImmutableSandboxedEnvironment

from daemon.api.status import StoryEvent
from daemon.mqtt.discovery import announcement, discovery_topic
from rigs.waiting import until
from tests.mosquitto import Subscriber
from tests.mqtt.fakes import BASE_URL, FakeControl, configured, report, serving


def render(template, **values):
    return ImmutableSandboxedEnvironment().from_string(template).render(values)


async def test_the_entities_show_the_channel_and_control_it(broker, seen):
    control, config = FakeControl(), configured(broker=broker.url, home_assistant=True)
    control.text, control.paused = "word " * 80, True
    async with serving(config, control) as service:
        service.publish_segment(report(3))
        await until(lambda: seen.payloads("storycast/main/segment"))
        (device,) = seen.json(discovery_topic(config.mqtt, "main"))
        parts = device["components"]
        assert seen.payloads(device["availability_topic"]) == [b"online"]
        assert len({part["unique_id"] for part in parts.values()}) == len(parts)

        def shown(name, topic="state_topic", template="value_template"):
            return render(parts[name][template], value_json=seen.json(parts[name][topic])[-1])

        assert shown("text") == control.text[:255]
        assert shown("title") == "Letters"
        assert shown("health") in parts["health"]["options"]
        assert shown("pause") == parts["pause"]["state_on"]
        assert shown("picture", "url_topic", "url_template") == f"{BASE_URL}/main/3.jpg"

        idea = 'a "storm" & {{ 1 }} \\ 雨'
        for name, payload in [
            ("pause", parts["pause"]["payload_on"]),
            ("pause", parts["pause"]["payload_off"]),
            ("skip", parts["skip"]["payload_press"]),
            ("new_story", parts["new_story"]["payload_press"]),
            ("dump", parts["dump"]["payload_press"]),
            ("suggest", render(parts["suggest"]["command_template"], value=idea)),
        ]:
            seen.publish(parts[name]["command_topic"], payload)
        await until(lambda: len(control.commands) == 6)
    assert control.actions == ["pause", "resume", "skip", "new_story", "dump", "suggest"]
    assert control.commands[-1][1].text == idea


async def test_the_selector_shows_and_plays_shows_whatever_their_titles(broker, seen):
    odd = 'Tales }} {% "\\ 雨 🌙'
    shows = {"bedtime": {"title": odd}, "book_hour": {}, "again": {"title": "Book hour"}}
    control = FakeControl()
    config = configured({"main": {"shows": shows}}, broker=broker.url, home_assistant=True)
    async with serving(config, control) as service:
        service.publish_story("main", StoryEvent("ended", 3, "Letters", "bedtime"))
        await until(lambda: seen.payloads("storycast/main/story"))
        parts = seen.json(discovery_topic(config.mqtt, "main"))[0]["components"]
        select, event = parts["show"], parts["story"]
        assert select["options"] == ["Own stories", odd, "Book hour", "Book hour (again)"]
        for show, option in [(None, "Own stories"), ("bedtime", odd), ("off", "None")]:
            status = {"channels": {"main": {"show": show}}}
            assert render(select["value_template"], value_json=status) == option
        (message,) = seen.json(event["state_topic"])
        assert message == {"event": "ended", "story": 3, "title": "Letters", "show": "bedtime"}
        fired = json.loads(render(event["value_template"], value_json=message))
        assert fired["event_type"] in event["event_types"] and fired["show"] == "bedtime"

        for option in select["options"]:
            seen.publish(select["command_topic"], render(select["command_template"], value=option))
        for button in ("play", "end_play"):
            seen.publish(parts[button]["command_topic"], parts[button]["payload_press"])
        await until(lambda: len(control.commands) == 6)
    assert control.actions == ["play"] * 5 + ["end_play"]
    assert [each[1].show for each in control.commands[:5]] == ["", *shows, None]


async def test_devices_go_with_their_channel_and_with_the_setting(broker, seen):
    def config(*names, on=True):
        return configured({name: {} for name in names}, broker=broker.url, home_assistant=on)

    def devices():
        latest = {message.topic: message.payload for message in list(seen.messages)}
        return {t.split("/")[-2] for t, data in latest.items() if t.endswith("/config") and data}

    for mqtt, name in ((config("x").mqtt, "old"), (configured(prefix="other").mqtt, "theirs")):
        left = announcement(mqtt, name, BASE_URL)
        seen.publish(left.topic, left.payload, retain=True)
    async with serving(config("main", "two")) as service:
        await until(lambda: devices() == {"main", "two", "theirs"})
        service.reconfigure(config("main", "three"))
        await until(lambda: devices() == {"main", "three", "theirs"})
        with Subscriber(broker.port, discovery_topic(config("x").mqtt, "main")) as late:
            await until(lambda: late.messages)
        service.reconfigure(config("main", "three", on=False))
        await until(lambda: devices() == {"theirs"})


@pytest.mark.parametrize("prefix", ["storycast", "home/Küche 1"])
def test_the_topic_has_only_characters_that_home_assistant_takes(prefix):
    mqtt = configured(broker="mqtt://127.0.0.1", prefix=prefix, image=True).mqtt
    message = announcement(mqtt, "a-1", BASE_URL)
    assert re.fullmatch(r"homeassistant/device/[\w-]+/a-1/config", message.topic, re.ASCII)
    picture = json.loads(message.payload)["components"]["picture"]
    assert picture["image_topic"] == f"{prefix}/a-1/image" and "url_topic" not in picture
