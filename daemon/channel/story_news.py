"""Says when a story starts and when it ends. No I/O, and it reads no clock."""

from collections.abc import Callable
from dataclasses import dataclass

from daemon.api.status import StoryEvent
from stages.segment import Segment


@dataclass
class _Open:
    title: str
    show: str | None
    live: bool


class StoryNews:
    """A story that is only interrupted has not ended, and does not start again when it goes on."""

    def __init__(self, report: Callable[[StoryEvent], None]) -> None:
        self._report = report
        self._open: dict[int, _Open] = {}
        self.closing: int | None = None
        """The story whose last segment is on air."""

    def aired(self, segment: Segment, show: str | None) -> None:
        passage, live = segment.passage, not segment.rerun
        self.fell_silent()
        for story, other in [*self._open.items()]:
            if other.show == show and story != passage.story and (live or not other.live):
                self.end(story)
        if passage.opens_story:
            self._report(StoryEvent("started", passage.story, passage.title, show))
        before = self._open.get(passage.story)
        self._open[passage.story] = _Open(passage.title, show, live or bool(before and before.live))
        self.closing = passage.story if passage.closes_story else None

    def fell_silent(self) -> None:
        if self.closing is not None:
            self.end(self.closing)

    def left(self, show: str | None, for_good: bool) -> None:
        """The show is off the air. Its live story goes on later, unless it is left for good."""
        self.closing = None
        for story, other in [*self._open.items()]:
            if other.show == show and (for_good or not other.live):
                self.end(story)

    def end(self, story: int, with_title: bool = True) -> None:
        if story == self.closing:
            self.closing = None
        if ended := self._open.pop(story, None):
            self._report(StoryEvent("ended", story, ended.title * with_title, ended.show))
