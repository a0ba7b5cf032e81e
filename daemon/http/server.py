"""Puts the routes together and listens."""

import asyncio
import errno
import logging
import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.config.edits.protocol import Editing
from daemon.config.sections.http import HttpSettings
from daemon.http import api, apps, console, edits, live, page, streams, whep
from daemon.http.connections import IDLE_S, ConnectionLimit
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate
from daemon.http.responses import add_headers, errors_as_json
from daemon.system.errors import Failure
from stages.outputs.webrtc.viewers import Viewers

UNREAD_S = 60.0
# Room for 200 pages that open at once behind one address.
REQUEST_BURST = 10_000
REQUESTS_PER_S = 400
_BACKLOG = 1024
_PROBES = ("/healthz", "/readyz")
_MEDIA = re.compile(r"/[^/]+/(hls/|media/|episodes/|live\.mp4|live\.ts|audio\.mp3)")


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A malformed request gets its 400. Logged, it would fill the log, and could quote a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


_log = logging.getLogger(__name__)
_log.addFilter(_is_our_fault)
_log.setLevel(logging.WARNING)


def _routes(
    control: Control, guards: Guards, viewers: Viewers, editing: Editing | None
) -> list[web.RouteDef]:
    """One line a module. A module wraps its routes in `guards.watch` or `guards.operate`."""
    return [
        *page.routes(guards),
        *api.routes(control, guards),
        *console.routes(control, guards),
        *edits.routes(editing, guards),
        *whep.routes(control, guards, viewers),
        *live.routes(control, guards, viewers),
        *streams.routes(control, guards, viewers),
        *apps.routes(control, guards),
    ]


def _is_audience(request: web.Request, guards: Guards) -> bool:
    """By its looks: a token is not checked here. Whoever plays the stream is audience."""
    anonymous = guards.settings.token is not None and "Authorization" not in request.headers
    return request.path not in _PROBES and (anonymous or bool(_MEDIA.match(request.path)))


def application(
    control: Control,
    viewers: Viewers,
    guards: Guards,
    door: ConnectionLimit,
    editing: Editing | None = None,
) -> web.Application:
    requests = Rate("requests", REQUEST_BURST, REQUESTS_PER_S)

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        audience = _is_audience(request, guards)
        door.serving(request, audience)
        # Counted apart, as players and the operator may share an address.
        requests.spend(f"{sender(request)} {audience}")
        guards.require_own_host(request)
        limited = door.crowded and request.path not in _PROBES
        if limited and (audience or not guards.is_operator(request)):
            most = door.audience_cap
            raise Refused(f"the server is full: it serves {most} requests at once", 503)
        return await handler(request)

    async def prepare(request: web.Request, response: web.StreamResponse) -> None:
        add_headers(guards, request, response)

    app = web.Application(middlewares=[web.middleware(errors_as_json), admit])
    app.on_response_prepare.append(prepare)
    app.add_routes(_routes(control, guards, viewers, editing))
    return app


def _drop_stalled_readers(listener: asyncio.Server) -> None:
    """aiohttp waits for ever on a client that stops reading. Connections inherit this limit."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        for each in listener.sockets:
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(UNREAD_S * 1000))


def _lengthen_queue(listener: asyncio.Server) -> None:
    """asyncio's `backlog` is also how many it accepts at once, each with a descriptor."""
    for each in listener.sockets:
        with each.dup() as same:
            same.listen(_BACKLOG)


def _listen_failure(settings: HttpSettings, error: OSError) -> Failure:
    cure = {
        errno.EADDRINUSE: "the port is taken. Stop the program that has it (perhaps another "
        "storycast), or choose another with `--set http.listen=HOST:PORT`",
        errno.EACCES: "this user may not open that port. Set http.listen to one above 1023",
    }.get(error.errno or 0, "set http.listen to an address of this machine")
    return Failure(f"cannot listen on {settings.listen}: {cure}")


@asynccontextmanager
async def serve(
    control: Control, viewers: Viewers, settings: HttpSettings, editing: Editing | None = None
) -> AsyncIterator[str]:
    """Yield the page's URL on this machine, with no final slash. The caller closes `viewers`."""
    door = ConnectionLimit()
    runner = web.AppRunner(
        application(control, viewers, Guards(settings), door, editing),
        access_log=None,
        logger=_log,
        auto_decompress=False,
        keepalive_timeout=IDLE_S,
        shutdown_timeout=0.4,
    )
    await runner.setup()
    try:
        server = cast(web.Server, runner.server)
        try:
            listener = await asyncio.get_running_loop().create_server(
                lambda: door.admit(server),
                settings.host,
                settings.port,
                backlog=door.accepts_per_turn,
            )
        except OSError as error:
            raise _listen_failure(settings, error) from None
        try:
            _drop_stalled_readers(listener)
            _lengthen_queue(listener)
            yield settings.local_url(listener.sockets[0].getsockname()[1])
        finally:
            listener.close()
    finally:
        await runner.cleanup()
