"""The page's files and the OpenAPI file. They hold nothing of the story or the config."""

import hashlib
import json
from functools import cache
from importlib.resources import files

import yaml
from aiohttp import web

from daemon.api.commands import Refused
from daemon.http.guards import Guards

_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
    "ttf": "font/ttf",
}


def _assets() -> dict[str, bytes]:
    found = {file.name: file for file in (files("daemon") / "web").iterdir()}
    # The face of the captions.
    found["literata.ttf"] = files("fontpkg_literata") / "files" / "Literata[opsz,wght].ttf"
    return {
        name: file.read_bytes()
        for name, file in sorted(found.items())
        if name.rpartition(".")[2] in _TYPES and file.is_file()
    }


def routes(guards: Guards) -> list[web.RouteDef]:
    html = (files("daemon") / "web" / "index.html").read_bytes()
    description = (files("daemon.http") / "openapi.yaml").read_bytes()
    assets = _assets()
    # One tag for all files: an open page that sees it change loads itself again.
    edition = f'"{hashlib.sha256(b"".join([html, *assets.values()])).hexdigest()[:16]}"'

    async def index(request: web.Request) -> web.Response:
        # A browser cannot send a token with a visit. It shows the body of a 401, which asks for it.
        status = 200 if guards.may_watch(request) else 401
        return web.Response(status=status, body=html, content_type="text/html", charset="utf-8")

    async def asset(request: web.Request) -> web.Response:
        if (name := request.match_info["file"]) not in assets:
            raise Refused(f"the page has no file {name[:64]!r}", 404)
        headers = {"ETag": edition, "Cache-Control": "no-cache"}
        if edition in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
        headers["Content-Type"] = _TYPES[name.rpartition(".")[2]]
        return web.Response(body=assets[name], headers=headers)

    async def as_yaml(request: web.Request) -> web.Response:
        return web.Response(body=description, content_type="application/yaml")

    @cache
    def converted() -> str:
        return json.dumps(yaml.safe_load(description))

    async def as_json(request: web.Request) -> web.Response:
        return web.json_response(text=converted())

    return [
        web.get("/", index),
        web.get(r"/static/{file:[\w-]+\.(?:css|js|svg|ttf)}", asset),
        web.get("/api/openapi.yaml", as_yaml),
        web.get("/api/openapi.json", as_json),
    ]
