"""Keeps clients from using up the daemon's file descriptors, or the operator's way in."""

import asyncio
import resource
from itertools import chain
from typing import cast

from aiohttp import web

MAX_CONNECTIONS = 1024
IDLE_S = 15.0


def connection_cap() -> int:
    """Half of the descriptors stay for workers, outputs, WebRTC and the store."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return MAX_CONNECTIONS if files == resource.RLIM_INFINITY else min(MAX_CONNECTIONS, files // 2)


class _TurnAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).abort()


class ConnectionLimit:
    """When it is full, an idle connection gives way to a new one: first one of the audience's.

    The audience may keep only three quarters busy, so there is always one that can give way.
    """

    def __init__(self) -> None:
        self._cap = connection_cap()
        self.audience_cap = self._cap - self._cap // 4
        # A connection's request is read some turns of the loop after it is accepted. It must not
        # have become the longest idle by then.
        self.accepts_per_turn = max(1, self._cap // 32)
        self._idle: dict[web.RequestHandler, asyncio.TimerHandle] = {}
        self._idle_audience: dict[web.RequestHandler, None] = {}
        self._busy: dict[web.RequestHandler, object] = {}

    @property
    def crowded(self) -> bool:
        return len(self._busy) > self.audience_cap

    def admit(self, server: web.Server) -> asyncio.Protocol:
        if len(server.connections) >= self._cap and not self._make_room():
            return _TurnAway()
        if len(self._idle) > 2 * self._cap:
            for closed in [each for each in self._idle if not each.transport][: self._cap // 2 + 1]:
                self._dismiss(closed)
        connection = server()
        self._wait_for_request(connection)
        return connection

    def serving(self, request: web.Request, audience: bool = False) -> None:
        """Call it in the request's task, which ends once the response is written."""
        connection = request.protocol
        self._end_wait(connection)
        if task := asyncio.current_task():
            self._busy[connection] = task
            task.add_done_callback(lambda done: self._served(connection, done, audience))

    def _served(self, connection: web.RequestHandler, task: object, audience: bool) -> None:
        # A pipelined request may have begun already.
        if self._busy.get(connection) is task:
            del self._busy[connection]
            if connection.transport:
                self._wait_for_request(connection)
                if audience:
                    self._idle_audience[connection] = None

    def _wait_for_request(self, connection: web.RequestHandler) -> None:
        loop = asyncio.get_running_loop()
        self._idle[connection] = loop.call_later(IDLE_S, self._dismiss, connection)

    def _end_wait(self, connection: web.RequestHandler) -> None:
        self._idle_audience.pop(connection, None)
        if timer := self._idle.pop(connection, None):
            timer.cancel()

    def _make_room(self) -> bool:
        for connection in chain(self._idle_audience, self._idle):
            if connection.transport:
                # A polite close would keep the descriptor for a client that has stopped reading.
                connection.transport.abort()
                self._dismiss(connection)
                return True
        return False

    def _dismiss(self, connection: web.RequestHandler) -> None:
        self._end_wait(connection)
        connection.force_close()
