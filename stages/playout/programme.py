"""What is seen and heard in each 20 ms block. Live playout and films share it. No I/O."""

from collections import deque
from dataclasses import dataclass

from stages.graphics.ballot import Ballot
from stages.graphics.brand import NO_BRAND
from stages.graphics.cards import Card
from stages.graphics.moment import NOTICE_S, TITLE_S, Cue, Moment
from stages.playout.schedule import Schedule, Span
from stages.segment import SAMPLE_RATE, VIDEO_RATE, Aired

BLOCK = SAMPLE_RATE // 50
_NOTICES = 6
_NOTICE_CHARACTERS = 500


@dataclass(frozen=True)
class Block:
    at_sample: int
    aired: list[Aired]
    spans: list[Span]
    paused: bool
    moments: list[Moment]
    quiet: bool = False
    """Nothing plays, as planned."""
    off: bool = False


class Programme:
    def __init__(self, fps: int, start_sample: int = 0) -> None:
        self.schedule = Schedule(start_sample)
        self.card: Card | None = None
        self.ballot: Ballot | None = None
        self.brand = NO_BRAND
        self.off = False
        """The channel is off the air, so there is no music either."""
        self._fps = fps
        self._title = ("", 0)
        self._notices: deque[tuple[str, int]] = deque()

    def announce(self, text: str) -> None:
        """Notices take turns. One that would wait half a minute is not shown."""
        if text.strip() and len(self._notices) < _NOTICES:
            free = self._notices[-1][1] + round(NOTICE_S * SAMPLE_RATE) if self._notices else 0
            self._notices.append((text[:_NOTICE_CHARACTERS], max(free, self.schedule.now)))

    def clear_overlays(self) -> None:
        self._title = ("", 0)
        self._notices.clear()

    def step(self) -> Block:
        schedule = self.schedule
        start = schedule.now
        aired: list[Aired] = []
        spans: list[Span] = []
        moments = []

        def play_until(sample: int) -> None:
            started, heard = schedule.play(sample - schedule.now)
            aired.extend(started)
            spans.extend(heard)
            for each in started:
                if each.segment.passage.opens_story:
                    self._title = (each.segment.passage.title.strip(), each.at_sample)

        first, last = (-(-at * self._fps // SAMPLE_RATE) for at in (start, start + BLOCK))
        for frame in range(first, last):
            play_until(frame * SAMPLE_RATE // self._fps)
            moments.append(self._moment(frame * VIDEO_RATE // self._fps))
        play_until(start + BLOCK)
        quiet = schedule.complete and not (spans or schedule.buffer_s)
        return Block(start, aired, spans, schedule.paused, moments, quiet, self.off)

    def _cue(self, text: str, start: int, length_s: float) -> Cue | None:
        age_s = (self.schedule.now - start) / SAMPLE_RATE
        return Cue(text, age_s) if text and age_s < length_s else None

    def _moment(self, pts: int) -> Moment:
        schedule = self.schedule
        notice = None
        while self._notices and not (notice := self._cue(*self._notices[0], NOTICE_S)):
            self._notices.popleft()
        return Moment(
            pts=pts,
            picture=schedule.picture,
            card=self.card,
            playing=schedule.playing,
            position_s=schedule.position / SAMPLE_RATE,
            upcoming=schedule.upcoming(2),
            paused=schedule.paused,
            title=self._cue(*self._title, TITLE_S),
            notice=notice,
            cuts=schedule.cuts,
            ballot=self.ballot,
            brand=self.brand,
        )
