"""Looks up past stories for the ways in."""

from collections.abc import Callable
from typing import TypeVar

from daemon.api.commands import Refused
from daemon.api.status import DumpReport, StorySummary
from daemon.store import archive, dumps
from daemon.store.errors import StoreError
from daemon.store.store import Store
from daemon.store.tables import Db
from stages.graphics.brand import NO_BRAND, Brand

_ARCHIVE_S = 8.0
_BOOK_PICTURE_BYTES = 12_000_000
T = TypeVar("T")


async def stories(store: Store, channel: str, before: int | None, most: int) -> list[StorySummary]:
    return await look_up(store, lambda db: archive.stories(db, channel, before, most))


async def book(
    store: Store, channel: str, story: int, brand: Brand = NO_BRAND, timezone: str | None = None
) -> str | None:
    return await look_up(
        store,
        lambda db: archive.story_book(db, channel, story, _BOOK_PICTURE_BYTES, brand, timezone),
    )


async def dumped(store: Store, channel: str, most: int) -> list[DumpReport]:
    return await look_up(store, lambda db: dumps.log(db, channel, most))


async def look_up(store: Store, read: Callable[[Db], T]) -> T:
    try:
        return await store.read(read, _ARCHIVE_S)
    except StoreError:
        raise Refused("the store cannot be read now; /api/status has any warning", 503) from None
