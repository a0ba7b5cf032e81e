"""What every response has in common: errors as JSON, and the headers that browsers obey."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.api.commands import Refused
from daemon.http.guards import PRIVATE, Guards
from daemon.store.book import STYLE_SOURCE

# A book is shown in a frame, which inherits this: hence its style, and `data:` for its pictures.
_POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' {STYLE_SOURCE}; font-src 'self'; "
    "img-src 'self' blob: data:; media-src 'self' blob:; frame-src blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "
    "frame-ancestors 'self'"
)
_CROSS_SITE = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE, OPTIONS",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, If-Match",
    "Access-Control-Expose-Headers": "Location, Link, Accept-Post, Retry-After",
    "Vary": "Origin",
}

_log = logging.getLogger(__name__)


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"ok": False, "error": message}, status=status)


async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refused as refused:
        return _error(refused.status, refused.error)
    except web.HTTPError as error:
        response = _error(error.status, f"{error.reason}: {request.method} {request.path[:100]}")
        for name in ("Allow", "Content-Range"):
            if name in error.headers:
                response.headers[name] = error.headers[name]
        return response
    except Exception as error:
        if request.writer.output_size:
            raise  # Too late for another status; aiohttp drops the connection.
        if not isinstance(error, ConnectionError):
            _log.exception("%s %s failed", request.method, _route(request))
        return _error(500, "the request failed; the daemon's log has the reason")


def _route(request: web.Request) -> str:
    resource = request.match_info.route.resource
    return resource.canonical if resource else ""


def add_headers(guards: Guards, request: web.Request, response: web.StreamResponse) -> None:
    headers = response.headers
    framers = () if PRIVATE in request else guards.settings.allow_origins
    headers["Content-Security-Policy"] = " ".join([_POLICY, *framers])
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "same-origin"
    headers["Server"] = "storycast"
    headers.setdefault("Cache-Control", "no-store")
    if response.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if response.status in (429, 503):
        headers.setdefault("Retry-After", "5")
    if PRIVATE in request:
        headers["Cross-Origin-Resource-Policy"] = "same-origin"
    elif origin := guards.allowed_origin(request):
        headers.update({**_CROSS_SITE, "Access-Control-Allow-Origin": origin})
