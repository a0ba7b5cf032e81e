"""One channel's part of the store."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import av

from daemon.config.sections.history import HistorySettings
from daemon.store import tables
from daemon.store.records import Audio, Entry, Item
from daemon.store.store import Store
from daemon.store.tables import Db
from stages.encoding.ogg import ogg_opus
from stages.segment import SAMPLE_RATE, Picture, Segment, Speech

_RESUME_S = 60.0


@dataclass(frozen=True)
class Resumed:
    teller: str | None = None
    items: tuple[Item, ...] = ()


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


class Journal:
    def __init__(self, store: Store, channel: str, history: HistorySettings) -> None:
        self.history = history
        self._store = store
        self._channel = channel

    async def resume(self) -> Resumed:
        def read(db: Db) -> Resumed:
            items: list[Item] = []
            for entry in tables.unplayed(db, self._channel):
                audio = tables.audio(db, self._channel, entry.seq)
                picture = tables.picture(db, self._channel, entry.seq, held=not items)
                speech = _decode(audio) if audio else None
                items.append(Item(entry.seq, entry.passage, speech, picture, picture is None))
            return Resumed(tables.teller(db, self._channel), tuple(items))

        return await self._store.ask(read, _RESUME_S) or Resumed()

    async def wrote(self, teller: str, items: Sequence[Item]) -> None:
        """The story's state and its new passages are saved together or not at all."""
        entries = [Entry(item.seq, item.passage, None) for item in items]

        def write(db: Db) -> None:
            tables.put_teller(db, self._channel, teller)
            for entry in entries:
                tables.put_entry(db, self._channel, entry)

        await self._store.ask(write)

    def voiced(self, segment: Segment) -> None:
        def write(db: Db) -> None:
            speech = segment.speech
            audio = Audio(speech.samples, speech.words, ogg_opus(speech))
            tables.put_entry(db, self._channel, Entry(segment.seq, segment.passage, None))
            tables.put_audio(db, self._channel, segment.seq, audio)

        self._store.post(write)

    def painted(self, seq: int, picture: Picture) -> None:
        self._store.post(lambda db: tables.put_picture(db, self._channel, seq, picture))

    def aired(self, segment: Segment, at: str) -> None:
        def write(db: Db) -> None:
            tables.put_entry(db, self._channel, Entry(segment.seq, segment.passage, at))
            tables.prune(db, self._channel, segment.seq, self.history)

        self._store.post(write)

    async def image(self, seq: int) -> bytes | None:
        picture = await self._store.ask(
            lambda db: tables.picture(db, self._channel, seq, held=True)
        )
        return picture.jpeg if picture else None

    async def audio(self, seq: int) -> bytes | None:
        audio = await self._store.ask(lambda db: tables.audio(db, self._channel, seq))
        return audio.ogg if audio else None
