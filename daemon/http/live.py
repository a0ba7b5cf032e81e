"""The stream over plain HTTP, which the page turns to when WebRTC cannot connect."""

from collections.abc import Callable, Coroutine
from contextlib import suppress

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.http.api import find_channel
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate
from stages.outputs.webrtc.fallback import stream_mp4
from stages.outputs.webrtc.viewers import Full, Viewers


async def attend(
    request: web.Request,
    viewers: Viewers,
    channel: str,
    send: Callable[[], Coroutine[None, None, None]],
) -> None:
    """Run an endless response in a viewer's place, and hang up when it ends."""
    try:
        await viewers.attend(channel, send)
    except Full as error:
        raise Refused(str(error), 503) from None
    # A polite close would wait for a reader that has stopped reading.
    if request.transport:
        request.transport.abort()


def routes(control: Control, guards: Guards, viewers: Viewers) -> list[web.RouteDef]:
    starts = Rate("streams", burst=250, per_s=5)

    async def live(request: web.Request) -> web.StreamResponse:
        guards.require_allowed_site(request)
        starts.spend(sender(request))
        channel, feed = find_channel(control, request)
        response = web.StreamResponse(
            headers={"Content-Type": "video/mp4", "X-Accel-Buffering": "no"}
        )

        async def send() -> None:
            with suppress(ConnectionError, TimeoutError):
                await response.prepare(request)
                await stream_mp4(feed, response.write, "until_dump" in request.query)

        await attend(request, viewers, channel, send)
        return response

    return [web.get("/{channel}/live.mp4", guards.watch(live), allow_head=False)]
