"""The routes for other people's apps: the playlist, the guide, the podcast and their pictures."""

import asyncio
from contextlib import aclosing
from dataclasses import asdict, dataclass
from functools import partial
from time import time

from aiohttp import web

from daemon.api.commands import Refused
from daemon.api.control import Control
from daemon.api.directory import Listing
from daemon.http import documents
from daemon.http.guards import PRIVATE, Guards, sender
from daemon.http.limits import Rate

MAX_DOWNLOADS = 32


@dataclass(frozen=True)
class ChannelLinks:
    title: str
    video: str
    audio: str
    podcast: str | None


@dataclass(frozen=True)
class Links:
    """The addresses to give to other apps. On a private stream they carry the watch key."""

    playlist: str
    guide: str
    channels: dict[str, ChannelLinks]


def find_listing(control: Control, request: web.Request) -> Listing:
    name = request.match_info["channel"]
    if (listing := control.directory.listings.get(name)) is None:
        raise Refused(f"there is no channel {name[:64]!r}; /api/status lists them", 404)
    return listing


def _wanted_bytes(request: web.Request, size: int, etag: str) -> range | None:
    """`None` is the whole. A header that asks for several ranges, or is malformed, is ignored."""
    if "Range" not in request.headers or request.headers.get("If-Range", etag) != etag:
        return None
    try:
        return range(size)[request.http_range]
    except ValueError:
        return None


def routes(control: Control, guards: Guards) -> list[web.RouteDef]:
    guides = Rate("guides", burst=20, per_s=0.2)
    feeds = Rate("podcast requests", burst=300, per_s=5)
    downloads = asyncio.Semaphore(MAX_DOWNLOADS)
    writing_guide = asyncio.Lock()

    def find_podcast(request: web.Request) -> Listing:
        if not guards.settings.podcast:
            raise Refused("podcasts are off; set http.podcast to true", 404)
        feeds.spend(sender(request))
        return find_listing(control, request)

    async def links(request: web.Request) -> web.Response:
        request[PRIVATE] = True
        base = control.directory.for_others(guards.base_url(request))

        def link(path: str) -> str:
            return guards.with_key(base + path)

        channels = {
            name: ChannelLinks(
                each.title,
                link(f"/{name}/live.ts"),
                link(f"/{name}/audio.mp3"),
                link(f"/{name}/feed.xml") if guards.settings.podcast else None,
            )
            for name, each in control.directory.listings.items()
        }
        return web.json_response(asdict(Links(link("/playlist.m3u"), link("/guide.xml"), channels)))

    async def playlist(request: web.Request) -> web.Response:
        listings = control.directory.listings.values()
        body = documents.playlist(listings, partial(guards.link, request))
        return web.Response(body=body, content_type="audio/x-mpegurl", charset="utf-8")

    async def guide(request: web.Request) -> web.Response:
        guides.spend(sender(request))
        directory, link = control.directory, partial(guards.link, request)
        listings = [*directory.listings.values()]
        async with writing_guide:
            entries = await asyncio.to_thread(directory.guide, time())
            body = await asyncio.to_thread(documents.guide, listings, entries, link)
        return web.Response(body=body, content_type="application/xml", charset="utf-8")

    def picture(request: web.Request, body: bytes, kind: str, edition: str) -> web.Response:
        kept = "private, max-age=86400" if request.query.get("v") == edition else "no-store"
        return web.Response(body=body, content_type=kind, headers={"Cache-Control": kept})

    async def logo(request: web.Request) -> web.Response:
        listing = find_listing(control, request)
        if listing.logo is None:
            raise Refused(f"the channel has no logo; set channels.{listing.name}.logo", 404)
        return picture(request, listing.logo.png, "image/png", listing.logo.edition)

    async def cover(request: web.Request) -> web.Response:
        listing = find_listing(control, request)
        jpeg = await control.directory.cover(listing.name)
        return picture(request, jpeg, "image/jpeg", listing.edition)

    async def feed(request: web.Request) -> web.Response:
        listing = find_podcast(request)
        episodes = await control.directory.episodes(listing.name)
        page = f"{guards.base_url(request)}/?channel={listing.name}"
        private = not guards.settings.public_watch
        body = documents.feed(listing, episodes, partial(guards.link, request), page, private)
        return web.Response(body=body, content_type="application/rss+xml", charset="utf-8")

    async def episode_picture(request: web.Request) -> web.Response:
        channel, number = find_podcast(request).name, int(request.match_info["number"])
        if (jpeg := await control.directory.picture(channel, number)) is None:
            raise Refused(f"no picture of story {number} is kept", 404)
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def episode_sound(request: web.Request) -> web.StreamResponse:
        channel, number = find_podcast(request).name, int(request.match_info["number"])
        episode = await control.directory.episode(channel, number)
        size, etag = episode.size, f'"{episode.edition}"'
        headers = {"Content-Type": "audio/mpeg", "Accept-Ranges": "bytes", "ETag": etag}
        wanted = _wanted_bytes(request, size, etag)
        if wanted is not None and not wanted:
            raise web.HTTPRequestRangeNotSatisfiable(headers={"Content-Range": f"bytes */{size}"})
        if wanted:
            headers["Content-Range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{size}"
        response = web.StreamResponse(status=206 if wanted else 200, headers=headers)
        part = wanted or range(size)
        response.content_length = len(part)
        if request.method == "HEAD":
            return response
        if downloads.locked():
            raise Refused(f"{MAX_DOWNLOADS} episodes are being sent already; try again", 503)
        sound = control.directory.sound(channel, number, part.start, part.stop)
        async with downloads, aclosing(sound):
            await response.prepare(request)
            try:
                async for data in sound:
                    await response.write(data)
            except (Refused, ConnectionError):
                # Only a broken connection tells an app that the file is not whole.
                if request.transport:
                    request.transport.abort()
        return response

    return [
        web.get("/api/links", guards.watch(links)),
        web.get("/playlist.m3u", guards.watch(playlist)),
        web.get("/guide.xml", guards.watch(guide)),
        web.get("/{channel}/logo.png", guards.watch(logo)),
        web.get("/{channel}/cover.jpg", guards.watch(cover)),
        web.get("/{channel}/feed.xml", guards.watch(feed)),
        web.get("/{channel}/episodes/{number:[0-9]{1,18}}.mp3", guards.watch(episode_sound)),
        web.get("/{channel}/episodes/{number:[0-9]{1,18}}.jpg", guards.watch(episode_picture)),
    ]
