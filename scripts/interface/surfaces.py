"""What a program sees from outside: flags, config keys, routes, commands, topics and metrics.

Each is a set of subjects with their words, one line `subject: word word` for each. A word that
ends in `!` must be given. The code is reached by the names of the first release, which every
later one serves too.
"""

import argparse
import asyncio
import json
from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name as named
from typing import Any
from unittest import mock

from prometheus_client.parser import text_string_to_metric_families
from pydantic import TypeAdapter

Surface = dict[str, set[str]]


def _flags() -> Surface:
    found: Surface = {}
    for command in named("daemon.cli:SUBCOMMANDS"):
        parser = argparse.ArgumentParser(add_help=False)
        named(f"daemon.cli.{command.replace('-', '_')}:add_arguments")(parser)
        words = found[command] = set()
        positions = [each for each in parser._actions if not each.option_strings]
        for action in parser._actions:
            for name in action.option_strings or [f"argument{positions.index(action) + 1}"]:
                words.add(name + "!" * (action.required and action.nargs != "*"))
                words.update(f"{name}={choice}" for choice in action.choices or ())
    return found


def _forms(schema: dict[str, Any], root: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "$ref" in schema:
        yield from _forms(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    for each in schema.get("anyOf", ()):
        yield from _forms(each, root)
    yield schema


def _choices(schema: dict[str, Any]) -> list[Any]:
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def _keys(schema: dict[str, Any], root: dict[str, Any]) -> set[str]:
    words = set()
    for key, value in schema["properties"].items():
        words.add(key + "!" * (key in schema.get("required", ())))
        words.update(f"{key}={each}" for form in _forms(value, root) for each in _choices(form))
    return words


def _config() -> Surface:
    root = named("daemon.config.schema:Config").model_json_schema()
    found: Surface = {}

    def walk(schema: dict[str, Any], path: str) -> None:
        for form in _forms(schema, root):
            if "properties" in form:
                found.setdefault(path or "top level", set()).update(_keys(form, root))
            for key, value in form.get("properties", {}).items():
                walk(value, f"{path}.{key}".lstrip("."))
            for inner in ("items", "additionalProperties"):
                if isinstance(form.get(inner), dict):
                    walk(form[inner], f"{path}.*")

    walk(root, "")
    for kind in ("text", "image", "speech", "moderation"):
        found[f"{kind} backends"] = set(named(f"stages.{kind}.backends:BACKENDS"))
    found["output schemes"] = set(named("stages.outputs.registry:OUTPUTS"))
    return found


def _commands() -> Surface:
    root = TypeAdapter(named("daemon.commands:Command")).json_schema()
    return {
        action: {word for word in _keys(form, root) if not word.startswith("action")}
        for form in _forms(root, root)
        if "properties" in form
        for action in _choices(form["properties"]["action"])
    }


def _routes() -> Surface:
    guards = named("daemon.http.guards:Guards")(named("daemon.http.settings:HttpSettings")())
    unused = mock.MagicMock()
    app = named("daemon.http.server:application")(unused, unused, guards, unused)
    found: Surface = {}
    for route in app.router.routes():
        found.setdefault(route.resource.canonical, set()).add(route.method)
    return found


def _status() -> Any:
    status = named("daemon.status")
    outputs = (named("stages.outputs.protocol:OutputStatus")("hls", "live"),)
    channel = status.ChannelStatus(1.0, 1, 0.0, 0, False, "", "", outputs)
    return status.Status(
        "on_air", {"text": status.ModelStatus("healthy", "", 1, 0)}, {"main": channel}
    )


def _json_keys(payload: bytes) -> list[str]:
    return list(json.loads(payload)) if payload.startswith(b"{") else []


async def _topics() -> Surface:
    """Runs the real service, over a connection that only takes notes."""
    found: Surface = {}

    async def subscribe(topic: str) -> bool:
        found.setdefault(topic, set()).add("(subscribed)")
        return True

    async def publish(message: Any) -> None:
        how = "(retained)" if message.retain else "(published)"
        found.setdefault(message.topic, set()).update([how, *_json_keys(message.payload)])

    mqtt = {"broker": "mqtt://127.0.0.1", "image": True, "audio": True, "home_assistant": True}
    config = named("daemon.config.schema:Config").model_validate({"mqtt": mqtt})
    control = mock.AsyncMock(status=_status)
    control.image.return_value = control.audio.return_value = b"media"
    connection = mock.AsyncMock(
        subscribe=subscribe, publish=publish, watch=asyncio.Event().wait, close=mock.Mock()
    )
    status = named("daemon.status")
    with mock.patch("daemon.mqtt.service.Connection", return_value=connection) as connect:
        service = named("daemon.mqtt.service:MqttService")(control, config, "http://127.0.0.1")
        task = asyncio.create_task(service.run())
        service.publish_segment(status.SegmentReport("main", 1, "", 1.0, "", "", "", "", 1, ""))
        service.publish_incident(status.Incident("1", "", "text", "", "", "", "", ""))
        await _settle()
        command = named("daemon.mqtt.outbox:Message")("storycast/main/command", b"{}")
        connect.call_args.args[3](command)
        await _settle()
        task.cancel()
        await asyncio.wait([task])
    return found


async def _settle() -> None:
    """Nothing waits for the outside, so turns of the loop are all that the service needs."""
    for _ in range(100):
        await asyncio.sleep(0)


async def _metrics() -> Surface:
    metrics = named("daemon.metrics:Metrics")()
    # Labels show only in a series that has been used.
    metrics.timed("text", 1.0, 1.0)
    for each in (metrics.faults, metrics.remedies):
        each.labels("", "")
    for each in (metrics.filtered, metrics.moderated, metrics.repair_seconds):
        each.labels("")
    return {
        family.name: {f"({family.type})", *(key for each in family.samples for key in each.labels)}
        for family in text_string_to_metric_families(metrics.render(_status()).decode())
        if family.name.startswith("storycast_") and not family.name.endswith("_created")
    }


SURFACES: dict[str, Callable[[], Surface]] = {
    "flags": _flags,
    "config": _config,
    "commands": _commands,
    "routes": _routes,
    "topics": lambda: asyncio.run(_topics()),
    "metrics": lambda: asyncio.run(_metrics()),
}


def lines(surface: Surface) -> list[str]:
    return [" ".join([f"{subject}:", *sorted(surface[subject])]) for subject in sorted(surface)]


def breaks(present: Surface, recorded: Iterable[str]) -> list[str]:
    found = []
    for line in recorded:
        subject, _, words = line.partition(":")
        if subject not in present:
            found.append(f"{subject} is gone")
            continue
        old, new = set(words.split()), present[subject]
        known = {word.removesuffix("!") for word in new}
        found += [f"{subject}: {word} is gone" for word in old if word.rstrip("!") not in known]
        found += [f"{subject}: {word[:-1]} is now required" for word in new - old if "!" in word]
    return sorted(found)
