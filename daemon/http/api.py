"""The routes for status, commands and recent media."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.api.commands import MAX_COMMAND_BYTES, Refused, Suggest, Vote, parse_command
from daemon.api.control import Control
from daemon.http.guards import PRIVATE, Guards, sender
from daemon.http.limits import Rate, read_body
from daemon.http.public import public_status
from stages.playout.feed import Feed

_MEDIA_READS = 8
"""At once. Readers share the store's queue with the story, and must not fill it."""


@dataclass(frozen=True)
class Access:
    """What a request may do."""

    watch: bool
    suggest: bool
    operate: bool


def find_channel(control: Control, request: web.Request) -> tuple[str, Feed]:
    """The channel that the path names."""
    name = request.match_info["channel"]
    if (feed := control.feed(name)) is None:
        raise Refused(f"there is no channel {name[:64]!r}; /api/status lists them", 404)
    return name, feed


def routes(control: Control, guards: Guards) -> list[web.RouteDef]:
    commands = Rate("commands", burst=100, per_s=10)
    media_reads = asyncio.Semaphore(_MEDIA_READS)
    ok = {"ok": True}

    async def healthz(request: web.Request) -> web.Response:
        if not control.alive():
            raise Refused("a playout clock has stopped; restart the daemon", 503)
        return web.json_response(ok)

    async def readyz(request: web.Request) -> web.Response:
        status = control.status()
        playing = any(
            each.buffer_s or each.paused or each.rerun or each.quiet
            for each in status.channels.values()
        )
        if status.state == "starting" or (status.state == "degraded" and not playing):
            raise Refused("not on air; /api/status says why", 503)
        return web.json_response(ok)

    async def metrics(request: web.Request) -> web.Response:
        kind = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=control.metrics(), headers={"Content-Type": kind})

    async def status(request: web.Request) -> web.Response:
        whole = control.status()
        shown = whole if guards.is_insider(request) else public_status(whole)
        return web.json_response(asdict(shown))

    async def access(request: web.Request) -> web.Response:
        operate, settings = guards.is_operator(request), guards.settings
        may = Access(
            operate or guards.may_watch(request), operate or settings.public_suggest, operate
        )
        return web.json_response(asdict(may))

    async def recent(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        return web.json_response([asdict(report) for report in control.recent(channel)])

    def media(fetch: Callable[[str, int], Awaitable[bytes | None]], kind: str) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            channel, _ = find_channel(control, request)
            seq = int(request.match_info["seq"])
            if not any(report.seq == seq for report in control.recent(channel)):
                request[PRIVATE] = True  # Older media are part of the archive.
                guards.require_operator(request)
            async with media_reads:
                body = await fetch(channel, seq)
            if body is None:
                raise Refused(f"segment {seq} has no such media; only recent ones are kept", 404)
            return web.Response(body=body, content_type=kind)

        return guards.watch(handle)

    async def command(request: web.Request) -> web.Response:
        guards.require_own_site(request)
        # Counted apart, so that a class cannot lock out the teacher who shares its address.
        commands.spend(f"{sender(request)} {'Authorization' in request.headers}")
        settings = guards.settings
        try:
            channel, _ = find_channel(control, request)
            parsed = parse_command(await read_body(request, "a command", MAX_COMMAND_BYTES))
        except Refused:
            if not settings.public_suggest:
                guards.require_operator(request)
            raise
        public = {Suggest: settings.public_suggest, Vote: settings.public_watch}
        if not public.get(type(parsed)):
            guards.require_operator(request)
        await control.command(channel, parsed, f"http:{sender(request)}")
        return web.json_response(ok)

    return [
        web.get("/healthz", healthz),
        web.get("/readyz", readyz),
        web.get("/metrics", guards.watch(metrics)),
        web.get("/api/status", guards.watch(status)),
        web.get("/api/access", access),
        web.get("/{channel}/recent", guards.watch(recent)),
        web.get("/{channel}/media/{seq:[0-9]{1,18}}.jpg", media(control.image, "image/jpeg")),
        web.get("/{channel}/media/{seq:[0-9]{1,18}}.ogg", media(control.audio, "audio/ogg")),
        web.post("/{channel}/command", command),
    ]
