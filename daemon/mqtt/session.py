"""What is said over one connection: state first, then whatever waits, and a goodbye."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

import aiomqtt

from daemon.api.control import Control
from daemon.api.status import HeldSuggestion, PollStatus, Status
from daemon.config.schema import Config
from daemon.config.sections.mqtt import MqttSettings
from daemon.mqtt.connection import Connection
from daemon.mqtt.discovery import announcement, discovery_topic, removal
from daemon.mqtt.outbox import Message, Outbox, to_json

_log = logging.getLogger(__name__)

STATUS_EVERY_S = 5.0
_LOOK_EVERY_S = 0.25
_GOODBYE_S = 1.0


def availability(settings: MqttSettings, online: bool) -> Message:
    return Message(f"{settings.prefix}/availability", b"online" if online else b"offline", True)


def _gist(status: Status) -> object:
    """What is worth telling at once, leaving out the counters."""
    models = [(each.state, each.backend) for each in status.models.values()]
    channels = [
        (
            name,
            each.paused,
            each.show,
            each.resting,
            each.text,
            each.poll and (each.poll.id, each.poll.winner),
        )
        for name, each in status.channels.items()
    ]
    return status.state, models, channels, status.warnings


class Session:
    def __init__(
        self,
        connection: Connection,
        control: Control,
        outbox: Outbox,
        config: Callable[[], Config],
        wake: asyncio.Event,
        base_url: str,
    ) -> None:
        self.refused: dict[str, str] = {}
        """The broker's reasons, by topic."""
        self.owes_online = True
        """Set this again when the broker says that we are offline."""
        self._connection = connection
        self._control = control
        self._outbox = outbox
        self._config = config
        self._wake = wake
        self._base_url = base_url
        self._settings = config().mqtt
        self._applied: Config | None = None
        self._subscribed: list[str] = []
        self._told: object = None
        self._told_held: dict[str, list[HeldSuggestion]] = {}
        self._told_polls: dict[str, PollStatus] = {}
        self._look_at = self._tell_at = 0.0

    async def run(self) -> None:
        """Return when the MQTT settings change. Raise when the connection fails."""
        try:
            async with asyncio.TaskGroup() as tasks:
                watcher = tasks.create_task(self._connection.watch())
                await tasks.create_task(self._talk())
                watcher.cancel()
        except asyncio.CancelledError:
            await self._say_goodbye()
            raise
        await self._say_goodbye()

    async def _talk(self) -> None:
        while (config := self._config()).mqtt == self._settings:
            self._wake.clear()
            if config is not self._applied:
                await self._apply(config)
            if self.owes_online:
                self.owes_online = False
                await self._publish(availability(self._settings, True))
            await self._tell_status()
            if not await self._send_next():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_EVERY_S):
                        await self._wake.wait()

    async def _apply(self, config: Config) -> None:
        """Subscribing again brings retained values again, which a new channel needs."""
        settings = self._settings
        topics = [f"{settings.prefix}/+/command", availability(settings, True).topic]
        topics += {topic for each in config.channels.values() for topic in each.facts.values()}
        if settings.home_assistant:
            topics.append(discovery_topic(settings, "+"))
        self.refused.clear()
        for topic in set(self._subscribed) - set(topics):
            await self._connection.unsubscribe(topic)
        self._applied, self._subscribed = config, topics
        for topic in topics:
            if not await self._connection.subscribe(topic):
                self._note(topic, "subscription denied")
        for name, channel in config.channels.items() if settings.home_assistant else ():
            await self._publish(announcement(settings, name, self._base_url, channel))

    async def _tell_status(self) -> None:
        now = time.monotonic()
        if now < self._look_at:
            return
        status = self._control.status()
        if _gist(status) != self._told or now >= self._tell_at:
            self._told, self._tell_at = _gist(status), now + STATUS_EVERY_S
            topic = f"{self._settings.prefix}/status"
            await self._publish(Message(topic, to_json(asdict(status)), retain=True))
        await self._tell_held(status)
        await self._tell_polls(status)
        self._look_at = time.monotonic() + _LOOK_EVERY_S

    async def _tell_held(self, status: Status) -> None:
        """The topic is retained, and deleted when its channel no longer asks for approval."""
        held = {
            name: self._control.suggestions(name)
            for name, each in status.channels.items()
            if each.approval or each.suggestions_held
        }
        told, self._told_held = self._told_held, held
        for name in {*told, *held}:
            if held.get(name) != told.get(name):
                payload = to_json([each.as_json() for each in held[name]]) if name in held else b""
                topic = f"{self._settings.prefix}/{name}/suggestions"
                await self._publish(Message(topic, payload, retain=True))

    async def _tell_polls(self, status: Status) -> None:
        """At each change but the clock's. `null` says that it has left the screen."""
        polls = {name: each.poll for name, each in status.channels.items() if each.poll}
        told = self._told_polls
        self._told_polls = {name: replace(each, left_s=0) for name, each in polls.items()}
        for name in {*told, *polls}:
            if self._told_polls.get(name) != told.get(name):
                payload = to_json(asdict(polls[name]) if name in polls else None)
                await self._publish(Message(f"{self._settings.prefix}/{name}/poll", payload))

    async def _send_next(self) -> bool:
        if not (message := self._outbox.attempt()):
            return False
        if not await self._publish(message):
            self._outbox.count_drop()
        self._outbox.sent(message)
        return True

    async def _publish(self, message: Message) -> bool:
        if refusal := await self._connection.publish(message):
            self._note(message.topic, refusal)
        else:
            self.refused.pop(message.topic, None)
        return not refusal

    def _note(self, topic: str, reason: str) -> None:
        if topic not in self.refused and len(self.refused) < 100:
            self.refused[topic] = reason
            _log.warning("The MQTT broker refused %r: %s", topic, reason)

    async def _say_goodbye(self) -> None:
        """If this fails, the will says it for us."""
        old, new = self._settings, self._config().mqtt
        moved = discovery_topic(old, "+") != discovery_topic(new, "+") or old.broker != new.broker
        with suppress(TimeoutError, aiomqtt.MqttError):
            async with asyncio.timeout(_GOODBYE_S):
                if self._applied and old.home_assistant and (moved or not new.home_assistant):
                    for channel in self._applied.channels:
                        await self._publish(removal(old, channel))
                while await self._send_next():
                    pass
                await self._publish(availability(old, False))
                await self._connection.leave()
