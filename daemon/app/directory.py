"""The `Directory` of a running station. It follows each reload."""

import asyncio
import hashlib
from collections.abc import AsyncGenerator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import get_args

from daemon.api.commands import Refused
from daemon.api.directory import Episode, GuideEntry, Listing
from daemon.api.status import ChannelStatus
from daemon.app.addresses import is_local, page_url
from daemon.app.brands import read_brand
from daemon.app.guide import description_of, guide_of
from daemon.app.podcast import Podcast, Transcoder
from daemon.channel.gate import scope_of
from daemon.config.schema import ChannelSettings, Config
from daemon.store.store import Store
from stages.graphics.brand import Brand
from stages.graphics.cards import draw_cover
from stages.moderation.blocklist import Blocklist
from stages.moderation.scope import Scope
from stages.rating.rules import Rating

_cover = lru_cache(maxsize=64)(draw_cover)


def _personas(channel: ChannelSettings) -> list[ChannelSettings]:
    return [channel.of_show(show) for show in (None, *channel.shows)]


def _listing(name: str, channel: ChannelSettings, brand: Brand) -> Listing:
    title = brand.title or name
    looks = ascii((title, brand.logo and brand.logo.edition))
    return Listing(
        name=name,
        title=title,
        description=description_of(channel),
        language=channel.language_tag,
        rating=max((each.rating for each in _personas(channel)), key=get_args(Rating).index),
        logo=brand.logo,
        video=channel.video,
        edition=hashlib.sha256(looks.encode()).hexdigest()[:12],
    )


def _blocks(blocklist: Blocklist, scopes: set[Scope], text: str) -> bool:
    """Text that any of the channel's shows may air is fit for its podcast."""
    return all(blocklist.blocks(text, scope) for scope in scopes)


async def read_brands(config: Config) -> dict[str, Brand]:
    return {n: await asyncio.to_thread(read_brand, each) for n, each in config.channels.items()}


class StationDirectory:
    def __init__(self, config: Config, store: Store) -> None:
        self.listings: dict[str, Listing] = {}
        self.brands: Mapping[str, Brand] = {}
        self._config = config
        self._store = store
        self._transcoder = Transcoder()
        self._podcasts: dict[str, Podcast] = {}
        self._drawing = asyncio.Lock()

    def apply(self, config: Config, brands: Mapping[str, Brand], blocklist: Blocklist) -> None:
        self._config, self.brands = config, brands
        self.listings = {n: _listing(n, each, brands[n]) for n, each in config.channels.items()}
        self._podcasts = {
            name: self._podcasts.get(name) or Podcast(name, self._store, self._transcoder)
            for name in config.channels
        }
        for name, podcast in self._podcasts.items():
            scopes = {scope_of(each) for each in _personas(config.channels[name])}
            podcast.reconfigure(self.listings[name].title, partial(_blocks, blocklist, scopes))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"channel {name}: its logo cannot be read, and is left out; see the log"
            for name, listing in self.listings.items()
            if self._config.channels[name].logo and not listing.logo
        )

    def branded(self, channel: str, status: ChannelStatus, base_url: str) -> ChannelStatus:
        if (listing := self.listings.get(channel)) is None:  # A reload is removing it.
            return status
        logo_url = listing.logo_path and base_url + listing.logo_path
        return replace(status, channel_title=listing.title, logo_url=logo_url)

    def withdraw(self, channel: str, story: int) -> None:
        if podcast := self._podcasts.get(channel):
            podcast.withdraw(story)

    def for_others(self, url: str) -> str:
        return page_url(self._config.http, url) if is_local(url) else url

    def guide(self, now: float) -> dict[str, list[GuideEntry]]:
        config = self._config
        return {
            name: [*guide_of(each.title or name, each, config.timetable(name), now)]
            for name, each in config.channels.items()
        }

    async def cover(self, channel: str) -> bytes:
        listing = self.listings[channel]
        async with self._drawing:
            return await asyncio.to_thread(_cover, listing.title, listing.logo, listing.video.font)

    def _podcast(self, channel: str) -> Podcast:
        if channel not in self._podcasts:
            raise Refused("this channel has been removed", 404)
        return self._podcasts[channel]

    async def episodes(self, channel: str) -> list[Episode]:
        return await self._podcast(channel).episodes()

    async def episode(self, channel: str, number: int) -> Episode:
        return await self._podcast(channel).episode(number)

    async def picture(self, channel: str, number: int) -> bytes | None:
        return await self._podcast(channel).picture(number)

    def sound(self, channel: str, number: int, start: int, end: int) -> AsyncGenerator[bytes]:
        return self._podcast(channel).sound(number, start, end)
