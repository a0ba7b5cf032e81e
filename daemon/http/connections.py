"""Keeps connections that ask for nothing from using up the daemon's file descriptors."""

import asyncio
from typing import cast

from aiohttp import web

MAX_CONNECTIONS = 512
IDLE_S = 15.0


class _TurnAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).abort()


class ConnectionLimit:
    """When it is full, the connection that has been idle longest gives way to a new one."""

    def __init__(self) -> None:
        self._idle: dict[web.RequestHandler, asyncio.TimerHandle] = {}
        self._busy: dict[web.RequestHandler, object] = {}

    def admit(self, server: web.Server) -> asyncio.Protocol:
        if len(server.connections) >= MAX_CONNECTIONS and not self._make_room():
            return _TurnAway()
        if len(self._idle) > 2 * MAX_CONNECTIONS:  # Most have been closed by their clients.
            self._dismiss(next(iter(self._idle)))
        connection = server()
        self._wait_for_request(connection)
        return connection

    def serving(self, request: web.Request) -> None:
        """Call it in the request's task, which ends once the response is written."""
        connection = request.protocol
        if timer := self._idle.pop(connection, None):
            timer.cancel()
        if task := asyncio.current_task():
            self._busy[connection] = task
            task.add_done_callback(lambda done: self._served(connection, done))

    def _served(self, connection: web.RequestHandler, task: object) -> None:
        # A pipelined request may have begun already.
        if self._busy.get(connection) is task:
            del self._busy[connection]
            if connection.transport:
                self._wait_for_request(connection)

    def _wait_for_request(self, connection: web.RequestHandler) -> None:
        loop = asyncio.get_running_loop()
        self._idle[connection] = loop.call_later(IDLE_S, self._dismiss, connection)

    def _make_room(self) -> bool:
        oldest = next((each for each in self._idle if each.transport), None)
        if oldest:
            self._dismiss(oldest)
        return oldest is not None

    def _dismiss(self, connection: web.RequestHandler) -> None:
        if timer := self._idle.pop(connection, None):
            timer.cancel()
        connection.force_close()
