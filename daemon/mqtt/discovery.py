"""Describes each channel to Home Assistant as a device."""

import hashlib
import re

from daemon.config.schema import ChannelSettings
from daemon.config.sections.mqtt import MqttSettings
from daemon.mqtt.outbox import Message, to_json

# The longest state that Home Assistant keeps.
_MAX_STATE_CHARS = 255


def _node(settings: MqttSettings) -> str:
    """Tells this daemon from others on the broker, in the characters that an ID may have."""
    digest = hashlib.sha256(settings.prefix.encode()).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9]', '_', settings.prefix)}_{digest}"


def discovery_topic(settings: MqttSettings, channel: str) -> str:
    return f"{settings.discovery_prefix}/device/{_node(settings)}/{channel}/config"


def removal(settings: MqttSettings, channel: str) -> Message:
    return Message(discovery_topic(settings, channel), b"", retain=True)


def _shows(channel: ChannelSettings) -> dict[str, str]:
    """Each option of the selector, with the name that `play` takes for it."""
    options = {channel.title or "Own stories": ""}
    for name in channel.shows:
        title = channel.show_title(name)
        # To Home Assistant, `None` says that nothing is selected.
        taken = title in options or title.lower() == "none"
        options[f"{title} ({name})" if taken else title] = name
    return options


def _literal(table: dict[str, str]) -> str:
    """As Jinja reads it."""
    return to_json(table).decode()


def _components(
    settings: MqttSettings, channel: str, shows: dict[str, str]
) -> dict[str, dict[str, object]]:
    base = f"{settings.prefix}/{channel}"
    command = {"command_topic": f"{base}/command"}

    def status(expression: str) -> dict[str, object]:
        template = f"{{{{ {expression} }}}}"
        return {"state_topic": f"{settings.prefix}/status", "value_template": template}

    def own(key: str, then: str = "") -> dict[str, object]:
        return status(f"value_json.channels.get('{channel}', {{}}).get('{key}', ''){then}")

    def action(name: str) -> str:
        return to_json({"action": name}).decode()

    titles = _literal({name: title for title, name in shows.items()})
    picture = (
        {"image_topic": f"{base}/image", "content_type": "image/jpeg"}
        if settings.image
        else {"url_topic": f"{base}/segment", "url_template": "{{ value_json.image_url or '' }}"}
    )
    return {
        "text": {"platform": "sensor", **own("text", f"[:{_MAX_STATE_CHARS}]")},
        "title": {"platform": "sensor", **own("title", f"[:{_MAX_STATE_CHARS}]")},
        "picture": {"platform": "image", **picture},
        "health": {
            "platform": "sensor",
            "device_class": "enum",
            "options": ["starting", "on_air", "degraded"],
            "entity_category": "diagnostic",
            **status("value_json.state"),
        },
        "rerun": {
            "platform": "binary_sensor",
            "payload_on": "True",
            "payload_off": "False",
            **own("rerun"),
        },
        "pause": {
            "platform": "switch",
            "payload_on": action("pause"),
            "payload_off": action("resume"),
            "state_on": "True",
            "state_off": "False",
            **own("paused"),
            **command,
        },
        "show": {
            "platform": "select",
            "options": [*shows],
            "command_template": (
                f"{{{{ {{'action': 'play', 'show': {_literal(shows)}[value]}} | tojson }}}}"
            ),
            **status(f"{titles}.get(value_json.channels.get('{channel}', {{}}).get('show') or '')"),
            **command,
        },
        "play": {"platform": "button", "payload_press": action("play"), **command},
        "end_play": {"platform": "button", "payload_press": action("end_play"), **command},
        "story": {
            "platform": "event",
            "event_types": ["started", "ended"],
            "state_topic": f"{base}/story",
            "value_template": "{{ dict(value_json, event_type=value_json.event) | tojson }}",
        },
        "skip": {"platform": "button", "payload_press": action("skip"), **command},
        "new_story": {"platform": "button", "payload_press": action("new_story"), **command},
        "dump": {"platform": "button", "payload_press": action("dump"), **command},
        "suggest": {
            "platform": "text",
            "max": _MAX_STATE_CHARS,
            "command_template": "{{ {'action': 'suggest', 'text': value} | tojson }}",
            **command,
        },
    }


def announcement(
    settings: MqttSettings, channel: str, base_url: str, own: ChannelSettings | None = None
) -> Message:
    shows = _shows(own or ChannelSettings())
    device = f"{_node(settings)}_{channel}"
    payload = {
        "device": {
            "identifiers": [device],
            "name": f"storycast {channel}",
            "model": "storycast channel",
            "configuration_url": base_url,
        },
        "origin": {"name": "storycast"},
        "availability_topic": f"{settings.prefix}/availability",
        "components": {
            key: {
                "name": key.replace("_", " ").capitalize(),
                "unique_id": f"{device}.{key}",
                **rest,
            }
            for key, rest in _components(settings, channel, shows).items()
        },
    }
    return Message(discovery_topic(settings, channel), to_json(payload), retain=True)
