"""HLS for players, MPEG-TS for TV apps, and MP3 for speakers."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.api.directory import Listing
from daemon.http.api import find_channel
from daemon.http.apps import find_listing
from daemon.http.connections import connection_cap
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate
from daemon.http.live import attend
from stages.outputs.audio_stream import BITRATE_KBPS, TITLE_EVERY_BYTES, AudioStreams, with_titles
from stages.outputs.broadcast import Write
from stages.outputs.hls import HlsOutput
from stages.outputs.transport_stream import TransportStreams
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.feed import Feed

_SEND_BUFFER = 32_768
"""Left alone, the system would hold minutes of MP3 for a listener who has stopped reading."""
_VIDEO_SEND_BUFFER = 1 << 20


def routes(control: Control, guards: Guards, viewers: Viewers) -> list[web.RouteDef]:
    starts = Rate("streams", burst=250, per_s=5)
    streams, transports = AudioStreams(), TransportStreams()
    # Players that wait must leave connections for those that fetch.
    waiting = asyncio.Semaphore(connection_cap() // 4)

    def find_hls(request: web.Request) -> HlsOutput:
        guards.require_allowed_site(request)
        channel, _ = find_channel(control, request)
        for output in control.running_outputs(channel):
            if isinstance(output, HlsOutput):
                return output
        raise Refused(f"HLS is off; add hls:// to channels.{channel}.outputs", 404)

    async def playlist(request: web.Request) -> web.Response:
        hls = find_hls(request)
        if not waiting.locked():
            async with waiting:
                await hls.wait_for_news(sender(request))
        if (text := hls.playlist()) is None:
            raise Refused("the first HLS segment is not ready; try again in a moment", 503)
        if "key" in request.query:
            text = re.sub(r"(?m)^[^#\n].*", lambda name: guards.with_key(name[0]), text)
        return web.Response(body=text.encode(), content_type="application/vnd.apple.mpegurl")

    async def segment(request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        if (data := find_hls(request).segment(number, sender(request))) is None:
            raise Refused("this HLS segment is not in the window; load index.m3u8 again", 404)
        return web.Response(body=data, content_type="video/mp2t")

    def admit(request: web.Request) -> tuple[Feed, Listing]:
        guards.require_allowed_site(request)
        starts.spend(sender(request))
        return find_channel(control, request)[1], find_listing(control, request)

    async def endless(
        request: web.Request,
        headers: dict[str, str],
        play: Callable[[Write], Awaitable[None]],
        send_buffer: int,
    ) -> web.StreamResponse:
        response = web.StreamResponse(headers={**headers, "X-Accel-Buffering": "no"})
        if request.method == "HEAD":  # Speakers ask for the type before they play.
            return response

        async def send() -> None:
            with suppress(OSError):
                if connection := request.get_extra_info("socket"):
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, send_buffer)
                await response.prepare(request)
                await play(response.write)

        await attend(request, viewers, request.match_info["channel"], send)
        return response

    async def audio(request: web.Request) -> web.StreamResponse:
        feed, listing = admit(request)
        channel = listing.name
        headers = {
            "Content-Type": "audio/mpeg",
            "icy-name": listing.title,
            "icy-br": str(BITRATE_KBPS),
            "icy-logo": guards.link(request, listing.logo_path or listing.cover_path),
        }
        if titled := request.headers.get("Icy-MetaData") == "1":
            headers["icy-metaint"] = str(TITLE_EVERY_BYTES)

        def title() -> str:
            """Radios take what stands before the dash for the artist."""
            story = [report.title for report in control.recent(channel)[-1:] if report.title]
            return " - ".join([control.directory.listings.get(channel, listing).title, *story])

        async def play(write: Write) -> None:
            await streams.listen(feed, with_titles(write, title) if titled else write)

        return await endless(request, headers, play, _SEND_BUFFER)

    async def video(request: web.Request) -> web.StreamResponse:
        feed, listing = admit(request)
        play = partial(transports.watch, feed, listing.video, listing.title)
        return await endless(request, {"Content-Type": "video/mp2t"}, play, _VIDEO_SEND_BUFFER)

    return [
        web.get("/{channel}/hls/index.m3u8", guards.watch(playlist)),
        web.get("/{channel}/hls/{number:[0-9]{1,18}}.ts", guards.watch(segment)),
        web.get("/{channel}/audio.mp3", guards.watch(audio)),
        web.get("/{channel}/live.ts", guards.watch(video)),
    ]
