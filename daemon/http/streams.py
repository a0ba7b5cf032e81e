"""HLS for players, and MP3 for speakers."""

import asyncio
import socket
from contextlib import suppress

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.http.api import find_channel
from daemon.http.connections import connection_cap
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate
from daemon.http.live import attend
from stages.outputs.audio_stream import BITRATE_KBPS, AudioStreams
from stages.outputs.hls import HlsOutput
from stages.outputs.webrtc.viewers import Viewers

_SEND_BUFFER = 32_768
"""Left alone, the system would hold minutes of MP3 for a listener who has stopped reading."""


def routes(control: Control, guards: Guards, viewers: Viewers) -> list[web.RouteDef]:
    starts = Rate("streams", burst=250, per_s=5)
    streams = AudioStreams()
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
        return web.Response(body=text.encode(), content_type="application/vnd.apple.mpegurl")

    async def segment(request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        if (data := find_hls(request).segment(number, sender(request))) is None:
            raise Refused("this HLS segment is not in the window; load index.m3u8 again", 404)
        return web.Response(body=data, content_type="video/mp2t")

    async def audio(request: web.Request) -> web.StreamResponse:
        guards.require_allowed_site(request)
        starts.spend(sender(request))
        channel, feed = find_channel(control, request)
        response = web.StreamResponse(
            headers={
                "Content-Type": "audio/mpeg",
                "X-Accel-Buffering": "no",
                "icy-name": channel,
                "icy-br": str(BITRATE_KBPS),
            }
        )
        if request.method == "HEAD":  # Speakers ask for the type before they play.
            return response

        async def send() -> None:
            with suppress(OSError):
                if connection := request.get_extra_info("socket"):
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
                await response.prepare(request)
                await streams.listen(feed, response.write)

        await attend(request, viewers, channel, send)
        return response

    return [
        web.get("/{channel}/hls/index.m3u8", guards.watch(playlist)),
        web.get("/{channel}/hls/{number:[0-9]{1,18}}.ts", guards.watch(segment)),
        web.get("/{channel}/audio.mp3", guards.watch(audio)),
    ]
