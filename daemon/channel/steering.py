"""Tells a teller how much time its story has left. No I/O, and it reads no clock."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from daemon.channel.airtime import Airtime
from daemon.store.records import Item
from stages.chunking.grouping import speech_seconds
from stages.segment import Passage
from stages.story.protocol import Teller, Timed

# Of a book, so that a chapter is not begun for the sake of one passage.
_SHORTEST_READING_S = 30.0
_PAUSE_AT_THE_END_S = 3.0
_TURNS_TIMED = 24
# What is written last must still be spoken and heard.
_SHARE_FOR_WRITING = 0.85


class Steering:
    """Tellers count in estimated seconds of speech, and the schedule in true ones."""

    def __init__(self) -> None:
        self._stretch = 1.0
        self._turns: deque[tuple[float, float]] = deque(maxlen=_TURNS_TIMED)
        self._warm = False

    def turn_took(self, seconds: float, passages: Sequence[Passage]) -> None:
        """Until the first passage, the time went into loading and casting."""
        if self._warm:
            self._turns.append((seconds, sum(speech_seconds(each.text) for each in passages)))
        self._warm |= bool(passages)

    @property
    def _pace(self) -> float:
        """Estimated seconds of story that are written in a second."""
        took_s, made_s = (sum(each[at] for each in self._turns) for at in (0, 1))
        return made_s / took_s if took_s and made_s else math.inf

    def shortest_s(self, teller: Teller) -> float:
        return (
            teller.shortest_s * self._stretch if isinstance(teller, Timed) else _SHORTEST_READING_S
        )

    def listen(self, items: Iterable[Item]) -> None:
        """Learn how slowly the voice speaks."""
        spoken = [each for each in items if each.speech and each.passage.lines]
        if estimate_s := sum(speech_seconds(each.passage.text) for each in spoken):
            self._stretch = sum(each.duration_s for each in spoken) / estimate_s

    def within_s(
        self, airtime: Airtime, ahead_s: float, waiting: Sequence[Item], between: bool
    ) -> float:
        """For the story being written. It has no limit if it will begin in a later slot.

        `waiting` is written and will follow the `ahead_s` that playout has. `between` says that
        the last of all closed its story.
        """
        left_s = airtime.left_s()
        if left_s == math.inf:
            return left_s
        for item in waiting:
            if item.passage.opens_story and not airtime.admits_story(ahead_s):
                return math.inf
            ahead_s += item.duration_s * (1 if item.speech else self._stretch)
        if between and not airtime.admits_story(ahead_s):
            return math.inf
        to_say_s = (left_s - ahead_s - _PAUSE_AT_THE_END_S) / self._stretch
        return min(to_say_s, max(left_s, 1) * _SHARE_FOR_WRITING * self._pace)
