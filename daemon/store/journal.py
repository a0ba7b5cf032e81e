"""One channel's part of the store, or that of one of its shows."""

import asyncio
import io
import json
import uuid
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import av

from daemon.api.status import SegmentReport
from daemon.config.sections.history import HistorySettings
from daemon.store import airings, dumps, reserve, tables, transcript
from daemon.store.errors import Unavailable
from daemon.store.records import INTERIM, OF_SHOW, SPAN, Airing, Audio, Entry, Item
from daemon.store.reserve import ReservedStory
from daemon.store.store import Store
from daemon.store.tables import Db
from daemon.store.writes import Work, Worth, Write
from stages.encoding.ogg import ogg_opus
from stages.segment import SAMPLE_RATE, Passage, Picture, Segment, Speech

_RESUME_S = 20.0
_KEPT_INTERIMS = 5
_VETTED = "vetted"


@dataclass(frozen=True)
class Resumed:
    teller: str | None = None
    items: tuple[Item, ...] = ()
    next_seq: int = 1
    """Past every stored row, also one that could not be read."""
    notes: Mapping[str, str] = field(default_factory=dict)
    last_airing: Airing | None = None
    transcript: tuple[SegmentReport, ...] = ()
    last_seq: int = 0
    """This and the next are the highest of the whole channel, with all its shows."""
    last_story: int = 0

    @property
    def policy(self) -> str | None:
        """As in the `Rules` that the reserve had last, if it had any."""
        kept, noted, _ = self.notes.get(_VETTED, "").partition(" ")
        return kept if noted else None

    def vetted_from(self, policy: str) -> int | None:
        """As in the `Rules` that the reserve had last, if they were for this policy."""
        kept, _, seq = self.notes.get(_VETTED, "").partition(" ")
        return int(seq) if kept == policy and seq.isdecimal() else None


def decode_speech(audio: Audio) -> Speech | None:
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


@dataclass
class _OfChannel:
    """What the journals of a channel's shows share."""

    name: str
    history: HistorySettings
    # Reads pass writes that wait for the disk, and would still find these stories.
    dumped: deque[int] = field(default_factory=lambda: deque(maxlen=dumps.KEPT_DUMPS))
    dumping: Future[None] | None = None


class Journal:
    """No write waits for the store, and each is tried until it is done or reported lost."""

    def __init__(self, store: Store, channel: str, history: HistorySettings) -> None:
        self._store = store
        self._whole = _OfChannel(channel, history)
        self._show = ""
        self.base = 0
        """Where its range of stored segments starts."""
        self._reserve: reserve.Rules | None = None
        self._reserve_notes: dict[str, str] = {}

    def of_show(self, show: str, number: int) -> "Journal":
        """With its own teller, notes, segments and reserve. `number` is the show's for good."""
        journal = Journal(self._store, self._channel, self.history)
        journal._whole = self._whole
        journal._show, journal.base = OF_SHOW + show, number * SPAN
        return journal

    @property
    def _channel(self) -> str:
        return self._whole.name

    @property
    def history(self) -> HistorySettings:
        return self._whole.history

    @history.setter
    def history(self, history: HistorySettings) -> None:
        self._whole.history = history

    @property
    def _teller(self) -> str:
        """The name that the teller and the notes are kept under."""
        return self._channel + self._show

    @property
    def is_interim(self) -> bool:
        return INTERIM in self._channel

    def interim(self) -> "Journal":
        """For what airs while `resume` fails. Its name is new, so it can overwrite nothing."""
        prefix = self._channel + INTERIM
        name = f"{prefix}{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}"
        journal = Journal(self._store, name, self.history)
        journal._write(lambda db: tables.prune_channels(db, prefix, _KEPT_INTERIMS - 1), Worth.TEXT)
        return journal

    def own(self) -> "Journal":
        """The one that an interim journal stands in for."""
        return Journal(self._store, self._channel.partition(INTERIM)[0], self.history)

    def become_own(self) -> None:
        """The channel turned out to have no past. Writes that still wait take the new name."""
        interim, self._whole.name = self._channel, self._channel.partition(INTERIM)[0]
        self._write(lambda db: tables.rename_channel(db, interim, self._channel), Worth.TEXT)

    def keep(self, teller: str, notes: Mapping[str, str]) -> None:
        """The teller's state and all of the channel's notes, together."""

        def write(db: Db) -> None:
            tables.put_teller(db, self._teller, teller)
            tables.put_notes(db, self._teller, {**notes, **self._reserve_notes})

        self._write(write, Worth.DRAFT, len(teller) + sum(map(len, notes.values())))

    async def resume(self) -> Resumed:
        """Raises `StoreError` unless the channel's true place is known."""

        def read(db: Db) -> Resumed:
            if self._store.holds_writes_of(self._teller):
                raise Unavailable("the channel's last writes are still waiting")
            items: list[Item] = []
            notes, last = tables.notes(db, self._teller), airings.last(db, self._channel, self.base)
            last_live = last.seq - last.inserted if last else 0
            for entry in tables.unplayed(db, self._channel, self.base):
                if entry.aired_at and entry.seq < last_live:
                    continue  # What aired after it was dumped.
                audio = tables.audio(db, self._channel, entry.seq)
                picture = tables.picture(db, self._channel, entry.seq, held=bool(entry.aired_at))
                speech = decode_speech(audio) if audio else None
                items.append(Item(entry.seq, entry.passage, speech, picture, picture is None))
            seq, story = tables.last_numbers(db, self._channel, self.base)
            teller = _usable(tables.teller(db, self._teller), story)
            reports = transcript.reports(db, self._channel)
            latest = airings.last(db, self._channel)
            return Resumed(
                teller,
                tuple(items),
                max(seq, last_live) + 1,
                notes,
                last,
                reports,
                latest.seq if latest else 0,
                max(story, dumps.highest_story(db, self._channel)),
            )

        return await self._store.read(read, _RESUME_S)

    async def wrote(self, teller: str, items: Sequence[Item]) -> None:
        """The story's state and its new passages are saved together or not at all."""
        self.rewrite(teller, items)
        await asyncio.sleep(0)  # A teller that needs no model must not hold the loop.

    def rewrite(self, teller: str, items: Sequence[Item], from_seq: int | None = None) -> None:
        """For passages that have not aired. Those stored from `from_seq` on are removed first."""
        entries = [Entry(item.seq, item.passage, None) for item in items]

        def write(db: Db) -> None:
            if from_seq:
                tables.remove_from(db, self._channel, from_seq)
            tables.put_teller(db, self._teller, teller)
            for entry in entries:
                tables.put_entry(db, self._channel, entry)

        self._write(write, Worth.DRAFT, len(teller) + sum(map(_size, entries)))

    def voiced(self, segment: Segment) -> None:
        entry, speech = Entry(segment.seq, segment.passage, None), segment.speech

        def put(db: Db, audio: Audio) -> None:
            tables.put_audio(db, self._channel, entry.seq, audio)

        self._write(
            lambda db: tables.put_entry(db, self._channel, entry), Worth.DRAFT, _size(entry)
        )
        if not speech.unspoken:  # A restart then tries the voice again.
            self._write_speech(speech, put)

    def painted(self, seq: int, picture: Picture) -> None:
        def write(db: Db) -> None:
            tables.put_picture(db, self._channel, seq, picture)

        self._write(write, Worth.MEDIA, len(picture.jpeg))

    def aired(self, segment: Segment, at: str, airing: Airing | None = None) -> None:
        """`segment` has the number that it is stored with."""
        # Not the segment itself: a write that waits would keep its sound in memory.
        entry, rules = Entry(segment.seq, segment.passage, at), self._reserve

        on_air = airing or Airing(segment.seq, segment.seq)

        def write(db: Db) -> None:
            channel, history = self._channel, self.history
            airings.put(db, channel, on_air, keep=max(history.pictures, history.audio))
            if on_air.kind == "rerun":
                reserve.note_heard(db, channel, on_air.source, on_air.seq)
            elif on_air.kind == "live":
                tables.put_entry(db, channel, entry)
                kept = reserve.update(db, channel, rules, on_air.inserted, self.base)
                spared = [(each.first, each.last) for each in kept]
                tables.prune(db, channel, entry.seq, history, spared)

        if on_air.kind == "live":
            self._store.write(Write(write, Worth.TEXT, _size(entry), self._teller, segments=1))
        else:
            self._write(write, Worth.DRAFT, _size(entry))
        if on_air.kind == "recap" or segment.speech.unspoken:
            self._write_speech(
                segment.speech,
                lambda db, own: airings.put_sound(db, self._channel, on_air.seq, own.ogg),
            )

    def reported(self, report: SegmentReport) -> None:
        keep = min(transcript.KEPT_REPORTS, self.history.text)
        self._write(
            lambda db: transcript.put(db, self._channel, report, keep),
            Worth.DRAFT,
            len(report.text),
        )

    def dump(self, order: dumps.Order, teller: str, moved: Sequence[Item]) -> None:
        """The story goes together with the teller's memory of it. `moved` are stored anew."""
        entries = [Entry(item.seq, item.passage, None) for item in moved]

        def write(db: Db) -> None:
            dumps.remove(db, self._channel, order, frozenset(e.passage.story for e in entries))
            tables.put_teller(db, self._teller, teller)
            for entry in entries:
                tables.put_entry(db, self._channel, entry)

        self._whole.dumped.append(order.story)
        erasure = Write(write, Worth.ERASURE, len(teller), self._teller)
        self._whole.dumping = self._store.write(erasure)

    @property
    def is_dumping(self) -> bool:
        return (dumping := self._whole.dumping) is not None and not dumping.done()

    async def base_of(self, story: int) -> int | None:
        """The `base` of the show that has this story. This and the next two raise `StoreError`."""
        found = await self._store.read(
            lambda db: tables.stored_as(db, self._channel, story), _RESUME_S
        )
        return None if found is None or story in self._whole.dumped else found - found % SPAN

    async def told(self, story: int, last: int) -> range:
        """A story from its start to the segment `last`. Empty unless all of it has its speech."""

        def read(db: Db) -> range:
            entries = tables.story(db, self._channel, story)
            if not (entries and entries[0].passage.opens_story):
                return range(0)
            seqs = range(entries[0].seq, last + 1)
            spoken = {entry.seq for entry, _ in tables.spoken(db, self._channel, seqs.start - 1)}
            return seqs if spoken.issuperset(seqs) else range(0)

        return await self._store.read(read)

    async def still_recorded(self) -> list[tuple[int, str]]:
        return await self._store.read(lambda db: dumps.still_recorded(db, self._channel))

    def erased(self, story: int) -> None:
        self._write(lambda db: dumps.note_erased(db, self._channel, story), Worth.DRAFT)

    def keep_reserve(self, rules: reserve.Rules | None) -> None:
        """`None` keeps none. What is in the history with its speech is taken in at once."""
        self._reserve = rules
        vetted = f"{rules.policy} {rules.vetted_from}" if rules and rules.vetted_from else ""
        self._reserve_notes = notes = {_VETTED: vetted}

        def write(db: Db) -> None:
            tables.put_notes(db, self._teller, tables.notes(db, self._teller) | notes)
            reserve.update(db, self._channel, rules, 0, self.base)

        self._write(write, Worth.DRAFT)

    def passed(self, story: ReservedStory, policy: str) -> None:
        self._write(lambda db: reserve.note_passed(db, self._channel, story, policy), Worth.DRAFT)

    async def reserve(self) -> list[ReservedStory]:
        """This and the next two raise `StoreError`."""
        found = await self._store.read(lambda db: reserve.stories(db, self._channel, self.base))
        return [each for each in found if each.story not in self._whole.dumped]

    async def passages(self, story: ReservedStory) -> list[Passage]:
        found = await self._store.read(
            lambda db: tables.entries(db, self._channel, story.first, story.last)
        )
        return [entry.passage for entry in found]

    async def segment(self, seq: int, held: bool) -> Segment | None:
        """`None` if its text or speech is gone. `held` is as for `tables.picture`."""

        def read(db: Db) -> Segment | None:
            found = tables.entries(db, self._channel, seq, seq)
            audio = tables.audio(db, self._channel, seq)
            if not (found and audio and (speech := decode_speech(audio))):
                return None
            picture = tables.picture(db, self._channel, seq, held and not self.is_dumping)
            return Segment(self._channel, seq, found[0].passage, speech, picture)

        return await self._store.read(read, _RESUME_S)

    async def image(self, seq: int) -> bytes | None:
        """This and `audio` take the number on air."""

        def read(db: Db) -> Picture | None:
            return tables.picture(db, self._channel, airings.source(db, self._channel, seq), True)

        picture = await self._store.ask(read)
        return picture.jpeg if picture else None

    async def audio(self, seq: int) -> bytes | None:
        return await self._store.ask(lambda db: airings.sound(db, self._channel, seq))

    def _write_speech(self, speech: Speech, put: Callable[[Db, Audio], None]) -> None:
        def pack() -> tuple[Work, int]:
            audio = Audio(speech.samples, speech.words, ogg_opus(speech))
            return lambda db: put(db, audio), len(audio.ogg)

        self._store.write(
            Write(lambda db: pack()[0](db), Worth.MEDIA, len(speech.pcm), self._teller, pack=pack)
        )

    def _write(self, work: Work, worth: Worth, size: int = 0) -> None:
        self._store.write(Write(work, worth, size, self._teller))
