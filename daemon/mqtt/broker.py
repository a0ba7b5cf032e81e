"""The embedded broker's process: amqtt on an inherited socket, with the bounds that it lacks.

It ends when its standard input closes, which happens however the daemon ends.
"""

import asyncio
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import psutil
from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter

from daemon.mqtt.amqtt_private import RetainingBroker
from daemon.mqtt.embedded import MAX_MESSAGE_BYTES

_MAX_UNREAD_BYTES = 2_000_000
_MAX_CLIENTS = 64
_MAX_MEMORY_BYTES = 256_000_000
_LAST_WORDS_S = 0.3


class _Reader(StreamReaderAdapter):  # type: ignore[misc]
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(reader)
        self._transport = writer.transport

    async def read(self, n: int = -1) -> Any:
        if n > MAX_MESSAGE_BYTES:
            self._transport.abort()
            raise ConnectionResetError
        return await super().read(n)


class _Writer(StreamWriterAdapter):  # type: ignore[misc]
    """Hangs up on a subscriber that stops reading. amqtt would queue for it without end."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        super().__init__(writer)
        self._transport = writer.transport

    def write(self, data: bytes) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNREAD_BYTES:
            self._transport.abort()
        if not self._transport.is_closing():
            super().write(data)

    async def drain(self) -> None:
        pass

    async def close(self) -> None:
        self._transport.close()


class _Broker(RetainingBroker):
    clients = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.clients += 1
        try:
            if self.clients <= _MAX_CLIENTS:
                await self.external_connected(_Reader(reader, writer), _Writer(writer), "default")
        finally:
            self.clients -= 1
            writer.close()


async def _serve(listener: socket.socket) -> None:
    broker = _Broker(
        {
            "listeners": {"default": {"type": "external"}},
            "session_expiry_interval": 60,
            "plugins": {
                "amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}
            },
        }
    )
    await broker.start()
    server = await asyncio.start_server(broker.serve, sock=listener)
    orphaned = asyncio.Event()
    loop = asyncio.get_running_loop()
    loop.add_reader(sys.stdin, orphaned.set)
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), b"ready\n")
    while not orphaned.is_set():
        if psutil.Process().memory_info().rss > _MAX_MEMORY_BYTES:
            print("The embedded MQTT broker has outgrown its memory limit.", file=sys.stderr)
            break
        with suppress(TimeoutError):
            await asyncio.wait_for(orphaned.wait(), 2)
    loop.remove_reader(sys.stdin)
    server.close()
    await asyncio.sleep(_LAST_WORDS_S)  # Subscribers still get the daemon's will.
    os._exit(0)  # amqtt's own shutdown waits for its clients.


if __name__ == "__main__":
    # The daemon decides when this ends, also if a whole process group is signalled.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # amqtt logs a traceback for every client that leaves abruptly.
    logging.disable(logging.ERROR)
    asyncio.run(_serve(socket.socket(fileno=int(sys.argv[1]))))
