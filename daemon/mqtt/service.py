"""Keeps the daemon on MQTT. No trouble here reaches the story."""

import asyncio
import logging
import secrets
import time
from collections import deque
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict, replace
from urllib.parse import urljoin

from paho.mqtt.client import topic_matches_sub

from daemon.api.control import Control
from daemon.api.status import Incident, SegmentReport, StoryEvent
from daemon.config.schema import Config
from daemon.config.sections.mqtt import MqttSettings
from daemon.mqtt.connection import Connection, broker_address, failure_reason
from daemon.mqtt.discovery import discovery_topic, removal
from daemon.mqtt.embedded import embedded_broker
from daemon.mqtt.inbox import Inbox
from daemon.mqtt.outbox import Message, Outbox, to_json
from daemon.mqtt.session import Session, availability
from stages.runtime.backoff import Backoff

_log = logging.getLogger(__name__)

_FIRST_RETRY_S = 0.5
_LAST_RETRY_S = 15.0
_STEADY_S = 10.0
_FETCH_S = 15.0


class MqttService:
    """Call it from the event loop's thread only."""

    def __init__(self, control: Control, config: Config, base_url: str) -> None:
        self._control = control
        self._config = config
        self._base_url = base_url
        self._identifier = f"storycast{secrets.token_hex(6)}"
        self._outbox = Outbox()
        self._inbox = Inbox(control, self._reply)
        self._wanting_media: asyncio.Queue[SegmentReport] = asyncio.Queue(512)
        self._dumped: deque[tuple[str, int]] = deque(maxlen=32)
        self._wake = asyncio.Event()
        self._session: Session | None = None
        self._trouble: str | None = None

    @property
    def connected(self) -> bool:
        return self._session is not None

    @property
    def warning(self) -> str | None:
        """What the broker refuses, why it is not connected, or that messages were just lost."""
        for topic, reason in self._session.refused.items() if self._session else ():
            return f"The MQTT broker refused {topic}: {reason}"
        if self._session and self._outbox.dropped_lately:
            return f"MQTT messages were dropped lately ({self.dropped} since the start)"
        return self._trouble

    @property
    def dropped(self) -> int:
        """Messages that were given up."""
        return self._outbox.dropped

    def publish_segment(self, report: SegmentReport) -> None:
        whole = replace(
            report,
            image_url=report.image_url and urljoin(self._base_url, report.image_url),
            audio_url=urljoin(self._base_url, report.audio_url),
        )
        topic, about = self._topic(report.channel, "segment"), (report.channel, report.story)
        self._send(Message(topic, to_json(asdict(whole)), about=about))
        if self._config.mqtt.image or self._config.mqtt.audio:
            try:
                self._wanting_media.put_nowait(report)
            except asyncio.QueueFull:
                self._outbox.count_drop()

    def publish_dump(self, channel: str, story: int) -> None:
        """What has not been sent of that story never is."""
        self._dumped.append((channel, story))
        self._outbox.withdraw(channel, story)
        self._send(Message(self._topic(channel, "dump"), to_json({"story": story})))

    def publish_story(self, channel: str, event: StoryEvent) -> None:
        topic = self._topic(channel, "story")
        self._send(Message(topic, to_json(asdict(event)), about=(channel, event.story)))

    def publish_incident(self, incident: Incident) -> None:
        self._send(Message(self._topic("incident"), to_json(asdict(incident))))

    def reconfigure(self, config: Config) -> None:
        """Only a change in the `mqtt` section makes a new connection."""
        if config.mqtt.prefix != self._config.mqtt.prefix:
            self._outbox.clear()
        self._config = config
        self._wake.set()

    async def run(self) -> None:
        """Serve until cancelled, then publish `offline` within two seconds."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._inbox.run())
            tasks.create_task(self._fetch_media())
            tasks.create_task(self._stay_connected())

    async def _stay_connected(self) -> None:
        backoff = Backoff(_FIRST_RETRY_S, _LAST_RETRY_S)
        task = asyncio.current_task()
        while True:
            settings, began = self._config.mqtt, time.monotonic()
            if settings.broker.get_secret_value() == "off":
                self._trouble = None
                self._outbox.clear()
                await self._until_changed(settings)
                continue
            try:
                await self._connect(settings)
            except Exception as error:
                # A failure at the moment of cancellation is raised in its place.
                if task and task.cancelling():
                    raise asyncio.CancelledError from None
                self._note_trouble(settings, failure_reason(error))
                if time.monotonic() - began > _STEADY_S:
                    backoff.reset()
                with suppress(TimeoutError):
                    async with asyncio.timeout(backoff.next_s()):
                        await self._until_changed(settings)

    async def _connect(self, settings: MqttSettings) -> None:
        """The embedded broker shares the connection's fate, so a dead or hung one is replaced."""
        async with AsyncExitStack() as stack:
            if settings.broker.get_secret_value() == "embedded":
                await stack.enter_async_context(embedded_broker(settings.listen))
            will = availability(settings, False)
            connection = Connection(settings, self._identifier, will, self._receive)
            stack.callback(connection.close)
            await connection.open()
            if settings != self._config.mqtt:
                return
            _log.info("MQTT is connected to %s:%d", *broker_address(settings))
            self._trouble = None
            self._session = Session(
                connection,
                self._control,
                self._outbox,
                lambda: self._config,
                self._wake,
                self._base_url,
            )
            try:
                await self._session.run()
            finally:
                self._session = None

    async def _until_changed(self, settings: MqttSettings) -> None:
        while settings == self._config.mqtt:
            self._wake.clear()
            await self._wake.wait()

    def _note_trouble(self, settings: MqttSettings, reason: str) -> None:
        host, port = broker_address(settings)
        which = "embedded " if settings.broker.get_secret_value() == "embedded" else ""
        trouble = f"No connection to the {which}MQTT broker at {host}:{port}: {reason}"
        if trouble != self._trouble:
            _log.warning("%s. Trying again.", trouble)
        self._trouble = trouble

    def _topic(self, *levels: str) -> str:
        return "/".join((self._config.mqtt.prefix, *levels))

    def _send(self, message: Message) -> None:
        if self._config.mqtt.broker.get_secret_value() != "off":
            self._outbox.put(message)
            self._wake.set()

    def _reply(self, channel: str, error: str | None) -> None:
        reply = {"ok": True} if error is None else {"ok": False, "error": error}
        self._send(Message(self._topic(channel, "reply"), to_json(reply)))

    def _receive(self, message: Message) -> None:
        settings, channels = self._config.mqtt, self._config.channels
        topic = message.topic
        channel = topic.split("/")[-2] if "/" in topic else ""
        if topic == self._topic(channel, "command"):
            self._receive_command(channel, message)
        elif topic == self._topic("availability"):
            # The will of an earlier run can come after this run's `online`.
            if message.payload != b"online" and self._session:
                self._session.owes_online = True
        elif topic == discovery_topic(settings, channel):
            if message.payload and channel not in channels:
                self._send(removal(settings, channel))
        else:
            for channel, each in channels.items():
                for name, wanted in each.facts.items():
                    if topic_matches_sub(wanted, topic):
                        self._inbox.offer_fact(channel, name, message.payload)

    def _receive_command(self, channel: str, message: Message) -> None:
        if not message.payload:
            return  # This is how a retained command is deleted.
        if message.retain:
            _log.warning(
                "Ignored a retained command on %r; send it unretained", message.topic[:200]
            )
        elif channel in self._config.channels:
            self._inbox.offer_command(channel, message.payload)
        elif len(channel) <= 64:
            self._reply(channel, f"there is no channel {channel!r}")

    async def _fetch_media(self) -> None:
        while True:
            report = await self._wanting_media.get()
            for name, media_type, fetch in (
                ("image", "image/jpeg", self._control.image),
                ("audio", "audio/ogg", self._control.audio),
            ):
                if not getattr(self._config.mqtt, name):
                    continue
                try:
                    async with asyncio.timeout(_FETCH_S):
                        data = await fetch(report.channel, report.seq)
                except Exception:
                    _log.exception("The %s of a segment could not be had for MQTT", name)
                    self._outbox.count_drop()
                    continue
                about = (report.channel, report.story)
                if data and about not in self._dumped:
                    topic = self._topic(report.channel, name)
                    self._send(Message(topic, data, False, media_type, report.seq, about))
