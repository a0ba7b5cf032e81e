"""A scripted daemon for MQTT and chat to talk to."""

import asyncio
from contextlib import asynccontextmanager

from daemon.api.commands import Refused
from daemon.api.status import ChannelStatus, ModelStatus, SegmentReport, Status
from daemon.config.schema import Config
from daemon.mqtt.service import MqttService

BASE_URL = "http://127.0.0.1:8750"


class FakeControl:
    def __init__(self):
        self.state = "on_air"
        self.paused = False
        self.text = "The fox came."
        self.jpeg = b"jpeg"
        self.commands = []
        self.facts = []
        self.moderation = asyncio.Event()
        self.moderation.set()

    def status(self):
        channel = ChannelStatus(44.1, 12, 0.0, 1, self.paused, "Letters", self.text)
        return Status(self.state, {"text": ModelStatus("healthy", "x", 7, 0)}, {"main": channel})

    async def image(self, channel, seq):
        return self.jpeg

    async def audio(self, channel, seq):
        return b"ogg%d" % seq

    async def command(self, channel, command, sender):
        if command.action == "drill":
            raise Refused("drills are off", 403)
        if command.action == "suggest":
            await self.moderation.wait()
            if command.text == "crash":
                raise RuntimeError("scripted")
        self.commands.append((channel, command, sender))

    async def set_fact(self, channel, name, value):
        self.facts.append((channel, name, value))

    @property
    def actions(self):
        return [command.action for _, command, _ in self.commands]


def report(seq, text="Søren saw an owl 🦉."):
    image, audio = f"/main/{seq}.jpg", f"/main/{seq}.ogg"
    return SegmentReport("main", seq, text, 9.5, "2026-01-01T00:00:00Z", image, audio, "x", 1, "T")


def configured(channels=None, **mqtt):
    return Config.model_validate({"mqtt": mqtt, "channels": channels or {"main": {}}})


@asynccontextmanager
async def running(coroutine):
    task = asyncio.create_task(coroutine)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task], timeout=30)
        assert task.cancelled(), task


@asynccontextmanager
async def serving(config, control=None):
    service = MqttService(control or FakeControl(), config, BASE_URL)
    async with running(service.run()):
        yield service
