"""The ready buffer, and what plays when. No I/O and no clock of its own."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import islice

from stages.segment import SAMPLE_RATE, Aired, Picture, Segment

_EARLY_PICTURES = 32
_STORIES_SEEN = 64


@dataclass(frozen=True)
class Span:
    """`samples` of a segment's speech from `offset` on, heard at `at_sample` on the clock."""

    segment: Segment
    offset: int
    samples: int
    at_sample: int


def goes_with(segment: Segment, story: int, with_later: bool) -> bool:
    """Whether it leaves the buffer when that story does."""
    number = segment.passage.story
    return number == story or (with_later and number > story and not segment.rerun)


class Schedule:
    """Segments play back to back in the order added. The producer bounds it by `buffer_s`."""

    def __init__(self, start_sample: int = 0) -> None:
        self.now = start_sample
        self.paused = False
        self.resting = False
        """The playing segment is finished and no other starts, which is not dead air."""
        self.complete = False
        """No more is meant to be added for now, so the silence after the buffer is no dead air."""
        self.playing: Segment | None = None
        self.position = 0
        """Samples of `playing` that have been heard."""
        self.picture: Picture | None = None
        """The newest picture whose segment has started."""
        self.story: int | None = None
        """Of the segment that started last, until it is withdrawn."""
        self.cuts = 0
        """Rises when what is on screen must go at once, with no fade."""
        self._picture_story: int | None = None
        self._seen_until: dict[int, int] = {}
        self._started_seq: int | None = None
        self._waiting: deque[Segment] = deque()
        self._early: dict[int, Picture] = {}
        self._unplayed = 0
        self._unplayed_reruns = 0
        self._dead_air = 0
        self._rerun = 0

    @property
    def buffer_s(self) -> float:
        return self._unplayed / SAMPLE_RATE

    @property
    def live_s(self) -> float:
        """The part of the buffer that is not a rerun."""
        return (self._unplayed - self._unplayed_reruns) / SAMPLE_RATE

    @property
    def left_s(self) -> float:
        """Of the playing segment."""
        return (self.playing.speech.samples - self.position) / SAMPLE_RATE if self.playing else 0.0

    @property
    def rerun_s(self) -> float:
        return self._rerun / SAMPLE_RATE

    @property
    def dead_air_s(self) -> float:
        return self._dead_air / SAMPLE_RATE

    def upcoming(self, count: int) -> tuple[Segment, ...]:
        return tuple(islice(self._waiting, count))

    def add(self, segment: Segment) -> None:
        early = self._early.pop(segment.seq, None)
        if early and segment.picture is None:
            segment = replace(segment, picture=early)
        self._waiting.append(segment)
        self._count(segment, segment.speech.samples)

    def _count(self, segment: Segment, samples: int) -> None:
        self._unplayed += samples
        self._unplayed_reruns += samples * segment.rerun

    def illustrate(self, seq: int, picture: Picture) -> None:
        """Give a segment its picture. Once a later segment has started, it is dropped."""
        for index, segment in enumerate(self._waiting):
            if segment.seq == seq:
                self._waiting[index] = replace(segment, picture=picture)
                return
        if self._started_seq is None or seq > self._started_seq:
            self._early[seq] = picture
            if len(self._early) > _EARLY_PICTURES:
                del self._early[next(iter(self._early))]
        elif seq == self._started_seq and self.story is not None:
            self.picture, self._picture_story = picture, self.story

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def rest(self, resting: bool) -> None:
        self.resting = resting

    def skip(self) -> None:
        """End the playing segment. One that has not started is never skipped."""
        if self.playing:
            self._count(self.playing, self.position - self.playing.speech.samples)
            self.playing, self.position = None, 0

    def drop_waiting(self) -> list[Segment]:
        dropped = [*self._waiting]
        self._waiting.clear()
        self._early.clear()
        for segment in dropped:
            self._count(segment, -segment.speech.samples)
        return dropped

    def clear_screen(self) -> None:
        """End the playing segment, and let the story and its picture give way to a card."""
        self._note_seen()
        self.skip()
        self.picture = self._picture_story = self.story = None

    def seen_until(self, story: int) -> int | None:
        """When its words or its picture were last on screen, if that was lately."""
        on_screen = story in (self.story, self._picture_story)
        return self.now if on_screen else self._seen_until.get(story)

    def withdraw(self, story: int, with_later: bool) -> list[Segment]:
        """Cut a story off. What waits is given back, from the first segment that must go."""
        self.cuts += story in (self.story, self._picture_story)
        if story == self._picture_story:
            self.picture = self._picture_story = None
        if story == self.story:
            self.skip()
            self.story = None
        self._early.clear()
        taken: list[Segment] = []
        while any(goes_with(each, story, with_later) for each in self._waiting):
            taken.insert(0, self._waiting.pop())
            self._count(taken[0], -taken[0].speech.samples)
        return taken

    def advance(self, samples: int) -> list[Aired]:
        """Move the clock on, and return the segments that started, up to the new `now`."""
        return self.play(samples)[0]

    def play(self, samples: int) -> tuple[list[Aired], list[Span]]:
        """`advance`, and also say what was heard."""
        if samples < 0:
            raise ValueError(f"the clock cannot go back: samples is {samples}")
        aired: list[Aired] = []
        spans: list[Span] = []
        end = self.now + samples
        while not self.paused:
            if self.playing is None:
                if self.resting:
                    break
                if not self._waiting:
                    if self._started_seq is not None and not self.complete:
                        self._dead_air += end - self.now
                    break
                aired.append(self._start(self._waiting.popleft()))
                continue
            left = self.playing.speech.samples - self.position
            heard = min(left, end - self.now)
            if heard:
                spans.append(Span(self.playing, self.position, heard, self.now))
            self.now += heard
            self.position += heard
            self._count(self.playing, -heard)
            self._rerun += heard * self.playing.rerun
            if heard < left:
                break
            self.playing, self.position = None, 0
        self.now = end
        return aired, spans

    def _note_seen(self) -> None:
        for story in (self.story, self._picture_story):
            if story is not None:
                self._seen_until.pop(story, None)
                self._seen_until[story] = self.now
        while len(self._seen_until) > _STORIES_SEEN:
            del self._seen_until[next(iter(self._seen_until))]

    def _start(self, segment: Segment) -> Aired:
        self._note_seen()
        self.playing, self._started_seq, self.story = segment, segment.seq, segment.passage.story
        if segment.picture:
            self.picture, self._picture_story = segment.picture, self.story
        return Aired(segment, self.now, self.picture)
