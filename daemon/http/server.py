"""Puts the routes together and listens."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.control import Control
from daemon.errors import Failure
from daemon.http import api, live, page, streams, whep
from daemon.http.guards import Guards
from daemon.http.responses import add_headers, errors_as_json
from daemon.http.settings import HttpSettings
from stages.outputs.webrtc.viewers import Viewers

MAX_CONNECTIONS = 512
IDLE_S = 15.0
UNREAD_S = 60.0


def _routes(control: Control, guards: Guards, viewers: Viewers) -> list[web.RouteDef]:
    """One line a module. A module wraps what shows the stream in `guards.watch`."""
    return [
        *page.routes(guards),
        *api.routes(control, guards),
        *whep.routes(control, guards, viewers),
        *live.routes(control, guards, viewers),
        *streams.routes(control, guards, viewers),
    ]


class _TurnAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).abort()


class _Door:
    """Keeps connections that ask for nothing from using up the daemon's file descriptors."""

    def __init__(self) -> None:
        self._silent: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    def admit(self, server: web.Server) -> asyncio.Protocol:
        if len(server.connections) >= MAX_CONNECTIONS:
            return _TurnAway()
        connection = server()
        loop = asyncio.get_running_loop()
        self._silent[connection] = loop.call_later(IDLE_S, self._dismiss, connection)
        return connection

    def heard(self, request: web.Request) -> None:
        if timer := self._silent.pop(request.protocol, None):
            timer.cancel()

    def _dismiss(self, connection: web.RequestHandler) -> None:
        del self._silent[connection]
        connection.force_close()


def _application(
    control: Control, viewers: Viewers, guards: Guards, door: _Door
) -> web.Application:
    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        door.heard(request)
        guards.require_own_host(request)
        return await handler(request)

    async def prepare(request: web.Request, response: web.StreamResponse) -> None:
        add_headers(guards, request, response)

    application = web.Application(middlewares=[web.middleware(errors_as_json), admit])
    application.on_response_prepare.append(prepare)
    application.add_routes(_routes(control, guards, viewers))
    return application


def _drop_stalled_readers(listener: asyncio.Server) -> None:
    """aiohttp waits for ever on a client that stops reading. Connections inherit this limit."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        for each in listener.sockets:
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(UNREAD_S * 1000))


def _listen_failure(settings: HttpSettings, error: OSError) -> Failure:
    cure = {
        errno.EADDRINUSE: "the port is taken. Stop the program that has it (perhaps another "
        "storycast), or choose another with `--set http.listen=HOST:PORT`",
        errno.EACCES: "this user may not open that port. Set http.listen to one above 1023",
    }.get(error.errno or 0, "set http.listen to an address of this machine")
    return Failure(f"cannot listen on {settings.listen}: {cure}")


@asynccontextmanager
async def serve(control: Control, viewers: Viewers, settings: HttpSettings) -> AsyncIterator[str]:
    """Yield the page's URL on this machine, with no final slash. The caller closes `viewers`."""
    door = _Door()
    runner = web.AppRunner(
        _application(control, viewers, Guards(settings), door),
        access_log=None,
        auto_decompress=False,
        keepalive_timeout=IDLE_S,
        shutdown_timeout=0.4,
    )
    await runner.setup()
    try:
        server = cast(web.Server, runner.server)
        try:
            listener = await asyncio.get_running_loop().create_server(
                lambda: door.admit(server), settings.host, settings.port
            )
        except OSError as error:
            raise _listen_failure(settings, error) from None
        try:
            _drop_stalled_readers(listener)
            yield settings.local_url(listener.sockets[0].getsockname()[1])
        finally:
            listener.close()
    finally:
        await runner.cleanup()
