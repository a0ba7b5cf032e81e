"""What a show has put on the air, and may still put there before it gives way. No I/O."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from daemon.channel.producer import pause_s
from daemon.store.records import Airing
from stages.segment import Passage, Segment


@dataclass(frozen=True)
class Handed:
    airing: Airing
    passage: Passage
    begins: bool
    """The segment before it on air was of another story."""


class Airtime:
    """The rest of a slot, or the stories of a `play`. By default it has no end.

    `ahead_s` is always the time until the segment or story in question would start.
    """

    def __init__(
        self,
        left_s: Callable[[], float] = lambda: math.inf,
        shortest_s: Callable[[], float] = lambda: 0.0,
        stories: float = math.inf,
        punctual: bool = True,
    ) -> None:
        """With less than `shortest_s` left no story begins, but for the first if `punctual`."""
        self.left_s = left_s
        self.stories = stories
        self.handed: deque[Handed] = deque()
        """What playout has been given, from the segment on air."""
        self.begun = 0
        self._shortest_s = shortest_s
        self._punctual = punctual
        self._withdrawn: int | None = None

    @property
    def requested(self) -> bool:
        return self.stories < math.inf

    @property
    def stories_left(self) -> int:
        """Of those that were requested, counting the one on air."""
        aired = self.begun - sum(each.begins for each in [*self.handed][1:])
        return int(self.stories) - max(aired - 1, 0)

    @property
    def between_stories(self) -> bool:
        last = self.handed[-1].passage if self.handed else None
        return last is None or last.closes_story or last.story == self._withdrawn

    def hand(self, airing: Airing, passage: Passage, first: bool) -> None:
        """`first` is set where a rerun starts, which may be in the middle of its story."""
        begins = first or self._begins(passage)
        self.begun += begins
        self.handed.append(Handed(airing, passage, begins))

    def take_back(self) -> Airing:
        last = self.handed.pop()
        self.begun -= last.begins
        return last.airing

    def cut_off(self, story: int) -> None:
        """The story on air is dumped, so it does not count."""
        self.stories, self._withdrawn = self.stories + 1, story

    def started(self, seq: int) -> Airing:
        while self.handed[0].airing.seq < seq:
            self.handed.popleft()
        return self.handed[0].airing

    def _begins(self, passage: Passage) -> bool:
        last = self.handed[-1].passage if self.handed else None
        return last is None or passage.opens_story or passage.story != last.story

    def admits_story(self, ahead_s: float) -> bool:
        if self._punctual and not (self.begun or ahead_s > 0):
            return True
        return self.begun < self.stories and self.left_s() - ahead_s >= self._shortest_s()

    def admits(self, segment: Segment, ahead_s: float, first: bool = False) -> bool:
        """The pause after its words may be cut."""
        passage = segment.passage
        if self._punctual and not self.begun:
            return True
        # In a slot, a story that was interrupted goes on for as long as there is time.
        begins = first or (self._begins(passage) if self.requested else passage.opens_story)
        if begins and not self.admits_story(ahead_s):
            return False
        return ahead_s + segment.speech.duration_s - pause_s(passage) <= self.left_s()
