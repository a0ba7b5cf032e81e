"""The routes that only an operator may read: incidents, trends, the buffer, stories and more."""

import re
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.api.trend import SPANS_S, IncidentMark, Span, Trend
from daemon.http.api import find_channel
from daemon.http.guards import Guards, sender
from daemon.http.limits import Rate

MAX_STORIES = 100
MAX_DUMPS = 100


def _number(request: web.Request, name: str) -> int | None:
    if (text := request.query.get(name)) is None:
        return None
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise Refused(f"{name}: {text[:20]!r} is not a whole number, such as 20")
    return int(text)


def _marked_trend(control: Control, span: Span) -> Trend:
    trend = control.trend(span)
    since = (datetime.fromisoformat(trend.at) - timedelta(seconds=SPANS_S[span])).isoformat()
    marks = (IncidentMark(each.at, each.model) for each in control.incidents() if each.at > since)
    return replace(trend, incidents=tuple(marks))


def routes(control: Control, guards: Guards) -> list[web.RouteDef]:
    books = Rate("books", burst=10, per_s=0.5)

    async def incidents(request: web.Request) -> web.Response:
        kept = control.incidents()
        if (last := _number(request, "last")) is not None:
            kept = kept[max(len(kept) - last, 0) :]
        return web.json_response([asdict(incident) for incident in kept])

    async def rejected(request: web.Request) -> web.Response:
        if (found := await control.rejected(request.match_info["id"])) is None:
            raise Refused("no output is kept for this incident", 404)
        charset = "utf-8" if found.media_type == "text/plain" else None
        return web.Response(body=found.content, content_type=found.media_type, charset=charset)

    async def trends(request: web.Request) -> web.Response:
        wanted = request.query.get("span", "10m")
        for span in SPANS_S:
            if span == wanted:
                return web.json_response(asdict(_marked_trend(control, span)))
        raise Refused(f"span: there is no {wanted[:20]!r}; choose from {', '.join(SPANS_S)}")

    async def drills(request: web.Request) -> web.Response:
        return web.json_response(asdict(control.drills()))

    async def suggestions(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        return web.json_response([each.as_json() for each in control.suggestions(channel)])

    async def buffer(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        return web.json_response([asdict(passage) for passage in control.buffer(channel)])

    async def buffered_image(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        if (jpeg := control.buffered_image(channel, int(request.match_info["number"]))) is None:
            raise Refused("no such picture is in the buffer", 404)
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def dumps(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        last = _number(request, "last")
        found = await control.dumps(channel, MAX_DUMPS if last is None else min(last, MAX_DUMPS))
        return web.json_response([asdict(dump) for dump in found])

    async def stories(request: web.Request) -> web.Response:
        channel, _ = find_channel(control, request)
        last = _number(request, "last")
        most = MAX_STORIES if last is None else min(last, MAX_STORIES)
        found = await control.stories(channel, _number(request, "before"), most)
        return web.json_response([asdict(story) for story in found])

    async def book(request: web.Request) -> web.Response:
        books.spend(sender(request))
        channel, _ = find_channel(control, request)
        number = int(request.match_info["number"])
        if (page := await control.book(channel, number)) is None:
            raise Refused(f"story {number} is not kept; /{channel}/stories lists them", 404)
        body = page.encode(errors="replace")
        return web.Response(body=body, content_type="text/html", charset="utf-8")

    return [
        web.get("/api/incidents", guards.operate(incidents)),
        web.get("/api/incidents/{id}/rejected", guards.operate(rejected)),
        web.get("/api/trends", guards.operate(trends)),
        web.get("/api/drills", guards.operate(drills)),
        web.get("/{channel}/suggestions", guards.operate(suggestions)),
        web.get("/{channel}/buffer", guards.operate(buffer)),
        web.get("/{channel}/buffer/{number:[0-9]{1,18}}.jpg", guards.operate(buffered_image)),
        web.get("/{channel}/dumps", guards.operate(dumps)),
        web.get("/{channel}/stories", guards.operate(stories)),
        web.get("/{channel}/stories/{number:[0-9]{1,18}}.html", guards.operate(book)),
    ]
