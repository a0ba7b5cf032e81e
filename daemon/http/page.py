"""The page's files, which hold nothing of the story or the config."""

from importlib.resources import files

from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.http.guards import Guards

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def _asset(body: bytes, content_type: str) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=content_type, charset="utf-8")

    return handle


def routes(guards: Guards) -> list[web.RouteDef]:
    folder = files("daemon") / "web"
    html = (folder / "index.html").read_bytes()

    async def index(request: web.Request) -> web.Response:
        # A browser cannot send a token with a visit. It shows the body of a 401, which asks for it.
        status = 200 if guards.may_watch(request) else 401
        return web.Response(status=status, body=html, content_type="text/html", charset="utf-8")

    return [web.get("/", index)] + [
        web.get(f"/static/{file.name}", _asset(file.read_bytes(), _TYPES[suffix]))
        for file in folder.iterdir()
        if (suffix := file.name.rpartition(".")[2]) in _TYPES
    ]
