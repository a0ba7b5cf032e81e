"""One channel's part of the store."""

import asyncio
import io
import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import av

from daemon.config.sections.history import HistorySettings
from daemon.store import tables
from daemon.store.errors import Unavailable
from daemon.store.records import Audio, Entry, Item
from daemon.store.store import Store
from daemon.store.tables import Db
from daemon.store.writes import Work, Worth, Write
from stages.encoding.ogg import ogg_opus
from stages.segment import SAMPLE_RATE, Picture, Segment, Speech

_RESUME_S = 20.0
_KEPT_INTERIMS = 5


@dataclass(frozen=True)
class Resumed:
    teller: str | None = None
    items: tuple[Item, ...] = ()
    next_seq: int = 1
    """Past every stored row, also one that could not be read."""
    notes: Mapping[str, str] = field(default_factory=dict)


def _decode(audio: Audio) -> Speech | None:
    """`None` if the sound is unreadable, so that it is spoken again."""
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    try:
        with av.open(io.BytesIO(audio.ogg), "r", format="ogg") as container:
            frames = [out for each in container.decode(audio=0) for out in resampler.resample(each)]
    except (av.FFmpegError, IndexError):
        return None
    pcm = b"".join(frame.to_ndarray().tobytes() for frame in frames)
    size = audio.samples * 2
    return Speech(pcm[:size].ljust(size, b"\0"), audio.words)


def _size(entry: Entry) -> int:
    passage = entry.passage
    return 2 * len(passage.text) + len(passage.scene)


def _usable(teller: str | None, last_story: int) -> str | None:
    """Without its state a teller would count stories from 1, and add to those that are stored."""
    with suppress(ValueError, RecursionError):
        json.loads(teller or "")
        return teller
    return json.dumps({"story": last_story}) if last_story else None


class Journal:
    """No write waits for the store, and each is tried until it is done or reported lost."""

    def __init__(self, store: Store, channel: str, history: HistorySettings) -> None:
        self.history = history
        self._store = store
        self._channel = channel

    def interim(self) -> "Journal":
        """For what airs while `resume` fails. Its name is new, so it can overwrite nothing."""
        prefix = f"{self._channel}.interim-"
        name = f"{prefix}{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}"
        journal = Journal(self._store, name, self.history)
        journal._write(lambda db: tables.prune_channels(db, prefix, _KEPT_INTERIMS - 1), Worth.TEXT)
        return journal

    async def resume(self) -> Resumed:
        """Raises `StoreError` unless the channel's true place is known."""

        def read(db: Db) -> Resumed:
            if self._store.holds_writes_of(self._channel):
                raise Unavailable("the channel's last writes are still waiting")
            items: list[Item] = []
            for entry in tables.unplayed(db, self._channel):
                audio = tables.audio(db, self._channel, entry.seq)
                picture = tables.picture(db, self._channel, entry.seq, held=not items)
                speech = _decode(audio) if audio else None
                items.append(Item(entry.seq, entry.passage, speech, picture, picture is None))
            seq, story = tables.last_numbers(db, self._channel)
            teller = _usable(tables.teller(db, self._channel), story)
            return Resumed(teller, tuple(items), seq + 1, tables.notes(db, self._channel))

        return await self._store.read(read, _RESUME_S)

    async def wrote(self, teller: str, items: Sequence[Item]) -> None:
        """The story's state and its new passages are saved together or not at all."""
        entries = [Entry(item.seq, item.passage, None) for item in items]

        def write(db: Db) -> None:
            tables.put_teller(db, self._channel, teller)
            for entry in entries:
                tables.put_entry(db, self._channel, entry)

        self._write(write, Worth.DRAFT, len(teller) + sum(map(_size, entries)))
        await asyncio.sleep(0)  # A teller that needs no model must not hold the loop.

    def voiced(self, segment: Segment) -> None:
        entry, speech = Entry(segment.seq, segment.passage, None), segment.speech

        def pack() -> tuple[Work, int]:
            audio = Audio(speech.samples, speech.words, ogg_opus(speech))
            return lambda db: tables.put_audio(db, self._channel, entry.seq, audio), len(audio.ogg)

        self._write(
            lambda db: tables.put_entry(db, self._channel, entry), Worth.DRAFT, _size(entry)
        )
        self._store.write(
            Write(lambda db: pack()[0](db), Worth.MEDIA, len(speech.pcm), self._channel, pack=pack)
        )

    def painted(self, seq: int, picture: Picture) -> None:
        def write(db: Db) -> None:
            tables.put_picture(db, self._channel, seq, picture)

        self._write(write, Worth.MEDIA, len(picture.jpeg))

    def aired(self, segment: Segment, at: str) -> None:
        # Not the segment itself: a write that waits would keep its sound in memory.
        entry = Entry(segment.seq, segment.passage, at)

        def write(db: Db) -> None:
            tables.put_entry(db, self._channel, entry)
            tables.prune(db, self._channel, entry.seq, self.history)

        self._store.write(Write(write, Worth.TEXT, _size(entry), self._channel, segments=1))

    async def image(self, seq: int) -> bytes | None:
        picture = await self._store.ask(
            lambda db: tables.picture(db, self._channel, seq, held=True)
        )
        return picture.jpeg if picture else None

    async def audio(self, seq: int) -> bytes | None:
        audio = await self._store.ask(lambda db: tables.audio(db, self._channel, seq))
        return audio.ogg if audio else None

    def _write(self, work: Work, worth: Worth, size: int = 0) -> None:
        self._store.write(Write(work, worth, size, self._channel))
