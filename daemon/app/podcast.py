"""A channel's finished stories as MP3 files, which are made as they are sent and never stored."""

import asyncio
import hashlib
import textwrap
import time
import uuid
from collections import deque
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache, partial

import av

from daemon.api.commands import Refused
from daemon.api.directory import Episode
from daemon.app.archive import look_up
from daemon.store import episodes, tables
from daemon.store.archive import summary_of
from daemon.store.dumps import KEPT_DUMPS
from daemon.store.journal import decode_speech
from daemon.store.records import Audio
from daemon.store.store import Store
from stages.encoding import mp3
from stages.segment import SAMPLE_RATE

MAX_EPISODES = 100
CORE_SHARE = 0.25
"""Of one core: the most that all downloads together may take."""
_SUMMARY_CHARACTERS = 400


@lru_cache(maxsize=32)
def _encoded(audio: Audio) -> bytes:
    """Kept a while, since players ask for the same bytes again as they probe and seek."""
    speech = decode_speech(audio)
    return mp3.piece(speech.pcm if speech else bytes(2 * audio.samples))


def _timed(audio: Audio) -> tuple[bytes, float]:
    began = time.thread_time()
    return _encoded(audio), time.thread_time() - began


class Transcoder:
    """One segment at a time, with a rest after each. A low priority would not do: a thread that
    is put aside while it holds the interpreter's lock holds up playout too."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._rested_at = 0.0

    async def encode(self, audio: Audio) -> bytes:
        async with self._turn:
            await asyncio.sleep(self._rested_at - time.monotonic())
            began = time.monotonic()
            data, cpu_s = await asyncio.to_thread(_timed, audio)
            self._rested_at = began + cpu_s / CORE_SHARE
            return data


@dataclass(frozen=True)
class _File:
    episode: Episode
    tag: bytes
    pieces: dict[int, int]
    """The size of each segment's part, by `seq`."""


class Podcast:
    def __init__(self, channel: str, store: Store, transcoder: Transcoder) -> None:
        self._channel = channel
        self._store = store
        self._transcoder = transcoder
        self._title = channel
        self._blocks: Callable[[str], bool] = lambda text: False
        self._files: dict[tuple[int, tuple[int, int]], _File | None] = {}
        self._listing = asyncio.Lock()
        # The store still has a dumped story while its disk is full or slow.
        self._dumped: deque[int] = deque(maxlen=KEPT_DUMPS)

    def reconfigure(self, title: str, blocks: Callable[[str], bool]) -> None:
        self._title, self._blocks, self._files = title, blocks, {}

    def withdraw(self, story: int) -> None:
        self._dumped.append(story)

    async def episodes(self) -> list[Episode]:
        found = [file.episode for file in (await self._present()).values()]
        pictured = await look_up(
            self._store,
            lambda db: {
                each.number
                for each in found
                if episodes.first_picture(db, self._channel, each.number) is not None
            },
        )
        return [replace(each, has_picture=each.number in pictured) for each in found]

    async def episode(self, number: int) -> Episode:
        return (await self._file(number)).episode

    async def picture(self, number: int) -> bytes | None:
        await self._file(number)

        def read(db: tables.Db) -> bytes | None:
            seq = episodes.first_picture(db, self._channel, number)
            found = None if seq is None else tables.picture(db, self._channel, seq)
            return found.jpeg if found else None

        return await look_up(self._store, read)

    async def sound(self, number: int, start: int, end: int) -> AsyncGenerator[bytes]:
        file = await self._file(number)
        if start < (at := len(file.tag)):
            yield file.tag[start:end]
        for seq, size in file.pieces.items():
            if start < at + size and at < end:
                read = partial(tables.audio, channel=self._channel, seq=seq)
                audio = await look_up(self._store, read)
                data = await self._transcoder.encode(audio) if audio else b""
                if len(data) != size or number in self._dumped:
                    raise self._gone(number)
                yield data[max(0, start - at) : end - at]
            at += size

    async def _file(self, number: int) -> _File:
        if (file := (await self._present()).get(number)) is None:
            raise self._gone(number)
        return file

    def _gone(self, number: int) -> Refused:
        return Refused(f"story {number} is not in the podcast; feed.xml lists those that are", 404)

    async def _present(self) -> dict[int, _File]:
        # One at a time, so that listeners cannot fill the queue that the story's reads wait in.
        async with self._listing:
            known = self._files
            read = partial(episodes.candidates, channel=self._channel, most=MAX_EPISODES + 1)
            spans = (await look_up(self._store, read)).items()
            for gone in known.keys() - spans:
                del known[gone]
            for span in spans:
                if span not in known:
                    known[span] = await self._examine(span[0])
        files = (known[span] for span in spans if span[0] not in self._dumped)
        return {file.episode.number: file for file in [*filter(None, files)][:MAX_EPISODES]}

    async def _examine(self, number: int) -> _File | None:
        read = partial(episodes.whole, channel=self._channel, story=number)
        if (spoken := await look_up(self._store, read)) is None:
            return None
        story, texts = summary_of(spoken.entries[-1]), [e.passage.text for e in spoken.entries]
        for text in (story.title, *texts):
            if self._blocks(text):
                return None
            await asyncio.sleep(0)  # A chapter may have hundreds.
        tag = mp3.id3_tag({"TIT2": story.title, "TALB": self._title, "TPE1": self._title})
        sizes = zip(spoken.entries, map(mp3.piece_size, spoken.samples), strict=True)
        pieces = {entry.seq: size for entry, size in sizes}
        # Not from the time on air, which a restart may change; and a new store counts from 1 again.
        guid = uuid.uuid5(uuid.NAMESPACE_OID, ascii((self._channel, number, texts)))
        made_of = (guid, tag, spoken.samples, av.library_versions)
        text = " ".join(texts)[: 2 * _SUMMARY_CHARACTERS]
        opening = textwrap.fill(text, _SUMMARY_CHARACTERS, max_lines=1, placeholder=" …")
        episode = Episode(
            number=number,
            guid=str(guid),
            title=story.title,
            summary=opening,
            aired_at=datetime.fromisoformat(story.aired_at),
            duration_s=sum(pieces.values()) / mp3.FRAME_BYTES * mp3.FRAME_SAMPLES / SAMPLE_RATE,
            size=len(tag) + sum(pieces.values()),
            edition=hashlib.sha256(ascii(made_of).encode()).hexdigest()[:16],
            has_picture=False,
        )
        return _File(episode, tag, pieces)
