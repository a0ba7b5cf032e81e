"""The routes by which an operator changes channels."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from daemon.api.commands import Refused
from daemon.config.edits.forms import Change, Form, Revision, Trial
from daemon.config.edits.problems import Misfit, in_plain_words
from daemon.config.edits.protocol import Editing
from daemon.config.edits.uploads import MAX_BYTES
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate, read_body
from daemon.system.tasks import cancel

MAX_FORM_BYTES = 500_000
UPLOAD_WAIT_S = 180.0
_UPLOADS_AT_ONCE = 3
_LOOK_S = 0.5

_F = TypeVar("_F", bound=Form)
_Handler = Callable[[Editing, web.Request], Awaitable[web.Response]]


async def _read(request: web.Request, form: type[_F]) -> _F:
    body = await read_body(request, "a change", MAX_FORM_BYTES)
    try:
        return form.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise Misfit(in_plain_words(error)) from None


async def _state(editing: Editing, request: web.Request) -> web.Response:
    return web.json_response(asdict(editing.state()))


async def _change(editing: Editing, request: web.Request) -> web.Response:
    await editing.change(await _read(request, Change))
    return await _state(editing, request)


def _move(steps: int) -> _Handler:
    async def move(editing: Editing, request: web.Request) -> web.Response:
        await editing.move((await _read(request, Revision)).revision, steps)
        return await _state(editing, request)

    return move


async def _preview(editing: Editing, request: web.Request) -> web.Response:
    sampling = asyncio.create_task(editing.preview(await _read(request, Trial)))
    try:
        while not (await asyncio.wait([sampling], timeout=_LOOK_S))[0]:
            if not request.transport:
                raise Refused("nobody waits for this preview any more")
        return web.json_response(asdict(sampling.result()))
    finally:
        await cancel(sampling)


async def _export(editing: Editing, request: web.Request) -> web.Response:
    saved = {"Content-Disposition": 'attachment; filename="storycast.yaml"'}
    return web.Response(text=await editing.export(), content_type="application/yaml", headers=saved)


async def _uploaded_picture(editing: Editing, request: web.Request) -> web.Response:
    png = await editing.uploaded_picture(request.match_info["name"])
    return web.Response(body=png, content_type="image/png")


async def _config_picture(editing: Editing, request: web.Request) -> web.Response:
    query = request.query
    png = await editing.config_picture(query.get("channel", ""), query.get("character"))
    return web.Response(body=png, content_type="image/png")


def routes(editing: Editing | None, guards: Guards) -> list[web.RouteDef]:
    changes = Rate("changes", burst=60, per_s=2)
    arriving = asyncio.Semaphore(_UPLOADS_AT_ONCE)

    def guarded(handler: _Handler) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            if request.method not in ("GET", "HEAD"):
                guards.require_own_site(request)
                changes.spend(sender(request))
            if editing is None:
                raise Refused("this server was started with no editor", 404)
            try:
                return await handler(editing, request)
            except Misfit as misfit:
                problems = [asdict(each) for each in misfit.problems]
                body = {"ok": False, "error": str(misfit), "problems": problems}
                return web.json_response(body, status=422)

        return guards.operate(handle)

    async def upload(editing: Editing, request: web.Request) -> web.Response:
        kind = next((each for each in MAX_BYTES if each == request.query.get("kind")), None)
        if kind is None:
            raise Refused(f"kind: choose from {', '.join(MAX_BYTES)}")
        if arriving.locked():
            raise Refused(f"{_UPLOADS_AT_ONCE} uploads are under way; wait for one to end", 429)
        async with arriving:
            data = await read_body(request, f"a {kind}", MAX_BYTES[kind], UPLOAD_WAIT_S)
            kept = await editing.upload(kind, request.query.get("label", ""), data)
        return web.json_response(asdict(kept))

    return [
        web.get("/api/edits", guarded(_state)),
        web.patch("/api/edits", guarded(_change)),
        web.post("/api/edits/undo", guarded(_move(-1))),
        web.post("/api/edits/redo", guarded(_move(1))),
        web.post("/api/edits/preview", guarded(_preview)),
        web.post("/api/edits/uploads", guarded(upload)),
        web.get("/api/edits/uploads/{name}", guarded(_uploaded_picture)),
        web.get("/api/edits/config-picture", guarded(_config_picture)),
        web.get("/api/edits/config.yaml", guarded(_export)),
    ]
