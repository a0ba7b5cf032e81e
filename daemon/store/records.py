"""The values that go into the store and come out of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from stages.chunking.grouping import speech_seconds
from stages.segment import Passage, Picture, Speech, Word

INTERIM = ".interim-"
"""Follows a channel's name in that of its stand-in, for a time when its place cannot be read."""
OF_SHOW = "/"
"""Parts a channel's name from a show's, for the teller and the notes of that show."""
SPAN = 10**12
"""Each show of a channel stores its segments in a range of numbers that is this long."""


def span_of(seq: int) -> tuple[int, int]:
    """The range that a stored segment is in. The channel's own stories have the one from 0."""
    start = seq - seq % SPAN
    return start, start + SPAN - 1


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
    """`seq` less the stored number of the show's last live segment. On a channel with no shows,
    that is the count of its reruns and recaps up to here."""
