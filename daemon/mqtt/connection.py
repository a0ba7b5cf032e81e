"""One connection to a broker, with a deadline on every wait."""

import asyncio
import logging
import math
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import aiomqtt
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.subscribeoptions import SubscribeOptions

from daemon.config.sections.mqtt import MqttSettings, split_listen
from daemon.mqtt.aiomqtt_private import ClientParts
from daemon.mqtt.embedded import MAX_MESSAGE_BYTES
from daemon.mqtt.outbox import Message

_log = logging.getLogger(__name__)

TIMEOUT_S = 15.0
_MAX_INCOMING_BYTES = 256 * 1024
# The library would repeat our warning at every retry, and log a traceback for a late answer.
_SILENT = logging.Logger("aiomqtt", logging.CRITICAL)


def broker_address(settings: MqttSettings) -> tuple[str, int]:
    url = urlsplit(settings.broker.get_secret_value())
    if not url.hostname:
        return split_listen(settings.listen)
    return url.hostname, url.port or (8883 if url.scheme == "mqtts" else 1883)


def failure_reason(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return failure_reason(error.exceptions[0])
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, aiomqtt.exceptions.MqttConnectError):
        return f"{error}; check mqtt.username, mqtt.password and mqtt.protocol"
    if isinstance(error, OSError | aiomqtt.MqttError):
        return str(getattr(error, "strerror", None) or error)
    _log.error("MQTT failed unexpectedly", exc_info=error)
    return f"unexpected {type(error).__name__}"


def _tls_context(settings: MqttSettings) -> ssl.SSLContext:
    key = "mqtt.ca_file"
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
        key = "mqtt.cert_file or mqtt.key_file"
        if settings.cert_file:
            # Without a password here, an encrypted key would wait for one at the terminal.
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")
    except OSError as error:
        raise OSError(f"{key} cannot be loaded: {error.strerror}") from None
    return context


class Connection:
    """Good for one use. Call `close` whatever happens."""

    def __init__(
        self,
        settings: MqttSettings,
        identifier: str,
        will: Message | None,
        receive: Callable[[Message], None],
    ) -> None:
        url = urlsplit(settings.broker.get_secret_value())
        password = settings.password.get_secret_value() if settings.password else None
        self._settings = settings
        self._tls = url.scheme == "mqtts"
        self._embedded = not url.hostname
        self._v5 = not self._embedded and settings.protocol == "5"
        self._receive = receive
        self._loop = asyncio.get_running_loop()
        self._dialled: asyncio.Future[Exception | None] = self._loop.create_future()
        self._refusal = ""
        limits: Any = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = _MAX_INCOMING_BYTES
        self._client = aiomqtt.Client(
            *broker_address(settings),
            username=settings.username or unquote(url.username or "") or None,
            password=password or unquote(url.password or "") or None,
            identifier=identifier,
            logger=_SILENT,
            protocol=aiomqtt.ProtocolVersion.V5 if self._v5 else aiomqtt.ProtocolVersion.V311,
            will=aiomqtt.Will(will.topic, will.payload, qos=1, retain=will.retain)
            if will
            else None,
            keepalive=settings.keepalive_s,
            properties=limits if self._v5 else None,
            # Its own deadlines use wait_for, which can swallow a cancellation.
            timeout=math.inf,
        )
        self._parts = ClientParts(self._client)
        self._paho = self._parts.paho
        self._paho.on_message = self._on_message
        self._paho.on_publish = self._on_publish
        self._paho.on_disconnect = self._on_disconnect
        self._paho.on_socket_register_write = self._on_socket_register_write

    async def open(self) -> None:
        threading.Thread(target=self._dial, name="mqtt-connect", daemon=True).start()
        async with asyncio.timeout(TIMEOUT_S):
            if error := await asyncio.shield(self._dialled):
                raise error
            await asyncio.shield(self._parts.connected)

    def _dial(self) -> None:
        failure = None
        try:
            if self._tls:
                self._paho.tls_set_context(_tls_context(self._settings))
            self._parts.connect()
        except Exception as error:
            failure = error
        with suppress(RuntimeError):  # The loop may be gone by now.
            self._loop.call_soon_threadsafe(self._dialled.set_result, failure)

    def _on_message(self, _client: object, _data: object, message: Any) -> None:
        self._receive(Message(message.topic, message.payload, bool(message.retain)))

    def _on_publish(self, client: Any, data: object, mid: int, reason: Any, extra: Any) -> None:
        self._refusal = str(reason) if reason.is_failure else ""
        self._parts.on_publish(client, data, mid, reason, extra)

    def _on_disconnect(self, *details: Any) -> None:
        if not self._parts.connected.done():
            hung_up = aiomqtt.MqttError("it hung up; check the port, TLS and mqtt.protocol")
            self._parts.connected.set_exception(hung_up)
        self._parts.on_disconnect(*details)

    def _on_socket_register_write(self, client: Any, data: object, sock: Any) -> None:
        def register() -> None:
            if sock.fileno() >= 0:  # It can close before the loop gets here.
                self._loop.add_writer(sock.fileno(), self._paho.loop_write)

        self._loop.call_soon_threadsafe(register)

    async def publish(self, message: Message) -> str:
        """Return the broker's reason if it refuses the message, else nothing."""
        if self._embedded and len(message.payload) > MAX_MESSAGE_BYTES:
            return "too large for the embedded broker"
        properties: Any = None
        if self._v5 and message.media_type:
            properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            properties.ContentType = message.media_type
            properties.UserProperty = ("seq", str(message.seq))
        async with asyncio.timeout(TIMEOUT_S):
            await self._client.publish(
                message.topic, message.payload, 1, message.retain, properties
            )
        return self._refusal

    async def subscribe(self, topic: str) -> bool:
        async with asyncio.timeout(TIMEOUT_S):
            codes: Any = await (
                # So that a command sent with the retain flag is known as such, even live.
                self._client.subscribe(topic, options=SubscribeOptions(1, retainAsPublished=True))
                if self._v5
                else self._client.subscribe(topic, 1)
            )
        return not codes[0].is_failure

    async def unsubscribe(self, topic: str) -> None:
        async with asyncio.timeout(TIMEOUT_S):
            await self._client.unsubscribe(topic)

    async def watch(self) -> None:
        """Raise as soon as the connection is lost."""
        await asyncio.wait([self._parts.disconnected])
        raise aiomqtt.MqttError("the connection was lost")

    async def leave(self) -> None:
        """Disconnect in good order, which cancels the will."""
        self._paho.disconnect()
        await asyncio.wait([self._parts.disconnected], timeout=TIMEOUT_S)

    def close(self) -> None:
        """Hang up at once. Unless we left in good order, the broker publishes the will."""
        if not self._dialled.done():
            self._dialled.add_done_callback(lambda _: self.close())
            return
        self._parts.hang_up()
        for future in (self._parts.connected, self._parts.disconnected):
            if future.done():
                future.exception()  # Or asyncio would log it as never retrieved.
