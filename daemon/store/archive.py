"""The stories that have aired, as a list, as books and as media."""

import math
from dataclasses import dataclass, replace

from daemon.api.status import StorySummary
from daemon.store import airings, tables
from daemon.store.book import Leaf, book
from daemon.store.journal import decode_speech
from daemon.store.records import INTERIM, Audio, Entry
from daemon.store.tables import Db
from stages.graphics.brand import NO_BRAND, Brand
from stages.runtime.wording import wording
from stages.segment import Passage, Picture, Speech


@dataclass(frozen=True)
class Kept:
    """What is left of a segment that has aired."""

    passage: Passage
    audio: Audio | None
    picture: Picture | None

    def speech(self) -> Speech | None:
        """Decoded on each call, because the sound of a long story would not fit in memory."""
        return decode_speech(self.audio) if self.audio else None


def summary_of(last: Entry) -> StorySummary:
    passage = last.passage
    printable = "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in passage.title)
    untitled = wording(passage.language).story.format(number=passage.story)
    title = " ".join(printable.split()) or untitled
    return StorySummary(passage.story, title, passage.closes_story, last.seq, last.aired_at or "")


def stories(db: Db, channel: str, before: int | None = None, most: int = -1) -> list[StorySummary]:
    """Oldest first: the last `most` of those numbered below `before`."""
    return [
        replace(summary_of(last), last_seq=airings.first_aired_as(db, channel, last.seq))
        for last in tables.stories(db, channel, before, most)
    ]


def interims(db: Db, channel: str) -> list[str]:
    """The names under which the channel aired stories while its place could not be read."""
    names = (name for name in tables.channels(db) if name.startswith(channel + INTERIM))
    return [name for name in names if tables.stories(db, name, most=1)]


def story_media(db: Db, channel: str, number: int) -> list[Kept]:
    """Each segment once, however often a restart or a rerun has played it."""
    return [
        Kept(
            each.passage, tables.audio(db, channel, each.seq), tables.picture(db, channel, each.seq)
        )
        for each in tables.story(db, channel, number)
    ]


def story_book(
    db: Db,
    channel: str,
    number: int,
    picture_bytes: int | None = None,
    brand: Brand = NO_BRAND,
    timezone: str | None = None,
) -> str | None:
    """With `picture_bytes`, the pictures of a long story are thinned evenly to about that size."""
    if not (entries := tables.story(db, channel, number)):
        return None
    sizes = tables.picture_sizes(db, channel, entries[0].seq, entries[-1].seq)
    every = math.ceil(sum(sizes.values()) / picture_bytes) if picture_bytes and sizes else 1
    pictures = {seq: tables.picture(db, channel, seq) for seq in [*sizes][:: max(every, 1)]}
    jpegs = {seq: picture.jpeg for seq, picture in pictures.items() if picture}
    leaves = [Leaf(entry.passage.text, jpegs.get(entry.seq)) for entry in entries]
    story = summary_of(entries[-1])
    language = entries[-1].passage.language
    told_on = wording(language).told_on.format(channel=brand.title or channel.partition(INTERIM)[0])
    byline = f"{told_on} · {story.day_in(timezone)}"
    return book(story.title, byline, leaves, story.finished, language, brand.logo)
