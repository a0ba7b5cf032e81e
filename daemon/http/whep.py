"""WebRTC playback by WHEP: one POST trades an SDP offer for an answer."""

from urllib.parse import quote

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.http.api import find_channel
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate, read_body
from stages.outputs.webrtc.peer import BadDescription
from stages.outputs.webrtc.settings import IceServer
from stages.outputs.webrtc.viewers import Full, Viewers

MAX_OFFER_BYTES = 32_768
_SDP = "application/sdp"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _link(server: IceServer) -> tuple[str, str]:
    link = f'<{server.url}>; rel="ice-server"'
    if server.username and server.password:
        link += f"; username={_quoted(server.username)}; credential={_quoted(server.password)}"
    return "Link", link


async def _read_sdp(request: web.Request, content_type: str) -> str:
    if request.content_type != content_type:
        raise Refused(f"send this with `Content-Type: {content_type}`", 415)
    body = await read_body(request, "an offer", MAX_OFFER_BYTES)
    return body.decode("utf-8-sig", errors="replace")


def routes(control: Control, guards: Guards, viewers: Viewers) -> list[web.RouteDef]:
    offers = Rate("offers", burst=250, per_s=5)
    links = [_link(server) for server in viewers.settings.servers]

    def find_session(request: web.Request) -> str:
        session = request.match_info["session"]
        if not viewers.has(request.match_info["channel"], session):
            raise Refused("this session has ended; send a new offer", 404)
        return session

    async def options(request: web.Request) -> web.Response:
        """A preflight never carries the token, so this is open; the ICE servers are not."""
        preflight = "Access-Control-Request-Method" in request.headers
        shown = links if not preflight and guards.may_watch(request) else []
        return web.Response(headers=[("Accept-Post", _SDP), *shown])

    async def describe(request: web.Request) -> web.Response:
        find_channel(control, request)
        return web.Response(content_type=_SDP)

    async def join(request: web.Request) -> web.Response:
        guards.require_allowed_site(request)
        offers.spend(sender(request))
        offer = await _read_sdp(request, _SDP)
        channel, feed = find_channel(control, request)
        try:
            answer = await viewers.join(channel, feed, offer)
        except BadDescription as error:
            raise Refused(str(error)) from None
        except Full as error:
            raise Refused(str(error), 503) from None
        location = f"{guards.path_prefix(request)}/{quote(channel)}/whep/{answer.session}"
        return web.Response(
            status=201,
            body=answer.sdp.encode(),
            content_type=_SDP,
            headers=[("Location", location), *links],
        )

    async def exists(request: web.Request) -> web.Response:
        find_session(request)
        return web.Response(status=204)

    async def trickle(request: web.Request) -> web.Response:
        fragment = await _read_sdp(request, "application/trickle-ice-sdpfrag")
        try:
            await viewers.trickle(find_session(request), fragment)
        except BadDescription as error:
            raise Refused(str(error), 422) from None
        return web.Response(status=204)

    async def leave(request: web.Request) -> web.Response:
        await viewers.leave(find_session(request))
        return web.json_response({"ok": True})

    return [
        web.options("/{channel}/whep", options),
        web.get("/{channel}/whep", guards.watch(describe)),
        web.post("/{channel}/whep", guards.watch(join)),
        web.options("/{channel}/whep/{session}", options),
        web.get("/{channel}/whep/{session}", exists),
        web.patch("/{channel}/whep/{session}", trickle),
        web.delete("/{channel}/whep/{session}", leave),
    ]
