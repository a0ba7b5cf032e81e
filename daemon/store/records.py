"""The values that go into the store and come out of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from stages.chunking.grouping import speech_seconds
from stages.segment import Passage, Picture, Speech, Word

INTERIM = ".interim-"
"""Follows a channel's name in that of its stand-in, for a time when its place cannot be read."""


@dataclass
class Item:
    seq: int
    passage: Passage
    speech: Speech | None = None
    picture: Picture | None = None
    wants_picture: bool = True
    released: bool = False
    """Handed to playout."""

    @cached_property
    def _estimate_s(self) -> float:
        return speech_seconds(self.passage.text)

    @property
    def duration_s(self) -> float:
        return self.speech.duration_s if self.speech else self._estimate_s


@dataclass(frozen=True)
class Audio:
    """Speech as Ogg Opus: raw sound would write 8 GB a day to the disk."""

    samples: int
    words: tuple[Word, ...]
    ogg: bytes


@dataclass(frozen=True)
class Entry:
    seq: int
    passage: Passage
    aired_at: str | None


@dataclass(frozen=True)
class Airing:
    """What went out under one `seq`. Reruns and recaps take numbers too, so a segment's number on
    air can be higher than the one that it is stored with."""

    seq: int
    source: int
    """The stored segment; for a recap, the one that it recalls."""
    kind: Literal["live", "rerun", "recap"] = "live"
    inserted: int = 0
    """The count of the channel's reruns and recaps up to here."""
