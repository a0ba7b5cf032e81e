"""Chooses between live story and reruns, and numbers what airs. No I/O, and it reads no clock."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from daemon.channel.airtime import Airtime
from daemon.channel.retelling import Retelling
from daemon.store.records import Airing
from stages.playout.schedule import goes_with
from stages.segment import Picture, Segment

MARGIN_S = 1.5
"""The next segment is chosen when playout has this much left."""
MOST_AHEAD_S = 600.0
# The share of the channel's buffer that live story must have before it returns.
HEALTHY = 2 / 3
_RERUN_IS_FINISHED_WITHIN_S = 120.0
# Running out again this soon after a return shows that the models cannot keep up.
_RELAPSE_S = 1800.0
# They keep up again once this much story was made at this many times the speed of speech.
_PROOF_S, _PROOF_PACE = 90.0, 1.25
_KEEPING_FULL = 0.97
_MOST_HELD = 200
# More than the pause after a story, which may run over the end of a slot.
_OVERRUN_S = 3.5


@dataclass(frozen=True)
class Rerun:
    """A segment from the reserve, under the number that it is stored with."""

    segment: Segment
    left_s: float
    """From its start to the end of its story."""
    story_s: float
    first: bool
    whole: bool
    """Its story is finished or long, and not merely the little that has aired so far."""


@dataclass(frozen=True)
class Position:
    """Where a channel starts. A live segment airs under its own number plus `inserted`."""

    last_seq: int = 0
    """Of the live segment before the first that will be added."""
    inserted: int = 0
    """The count of all reruns and recaps so far."""
    interrupted: Segment | None = None
    """That segment, if a rerun has aired since."""


class Supply(Protocol):
    @property
    def next(self) -> Rerun | None: ...

    def take(self, as_seq: int) -> None: ...

    def rewind(self) -> None:
        """Live story is back, so the next rerun starts at a story's beginning."""


class Timeline(Protocol):
    """Playout, or its schedule."""

    complete: bool

    @property
    def buffer_s(self) -> float: ...

    @property
    def live_s(self) -> float: ...

    @property
    def left_s(self) -> float: ...

    @property
    def paused(self) -> bool: ...

    @property
    def resting(self) -> bool: ...

    @property
    def story(self) -> int | None: ...

    def add(self, segment: Segment) -> None: ...

    def illustrate(self, seq: int, picture: Picture) -> None: ...

    def withdraw(self, story: int, with_later: bool) -> list[Segment]: ...

    def drop_waiting(self) -> list[Segment]: ...


def _seconds(segments: Iterable[Segment]) -> float:
    return sum(each.speech.duration_s for each in segments)


class Director:
    """The flow's `Player`. `changed` asks for a call of `top_up`."""

    def __init__(
        self,
        timeline: Timeline,
        reruns: Supply,
        target_s: float,
        changed: Callable[[], None],
        position: Position,
    ) -> None:
        self.target_s = target_s
        self.covering = position.interrupted is not None
        """Reruns are being handed to playout, and live segments are held back."""
        self.whole_stories = False
        """The models are too slow, so a story airs only once all of it is made."""
        self.recap: Segment | None = None
        self.airtime: Airtime | None = Airtime()
        """`None` while another show has the timeline. Live segments are then held."""
        self.retelling: Retelling | None = None
        """It airs before anything else."""
        self._picture: Picture | None = None
        self._timeline = timeline
        self._reruns = reruns
        self._changed = changed
        self._inserted = position.inserted
        self._last_live = position.interrupted
        self._last_seq = position.last_seq
        self._last_rerun: Rerun | None = None
        self._held: deque[Segment] = deque()
        self._made: deque[tuple[float, float]] = deque()
        self._returned_at = -math.inf
        self._arrived_s = 0.0
        self._screen: Callable[[Segment], Segment] = lambda segment: segment
        self._screen_to = 0

    @property
    def _airtime(self) -> Airtime:
        assert self.airtime, "the show is off the air"
        return self.airtime

    @property
    def buffer_s(self) -> float:
        """Of live story."""
        return (self._timeline.live_s if self.airtime else 0.0) + _seconds(self._held)

    @property
    def wanted_s(self) -> float:
        """How far ahead the flow should work."""
        return max(self.target_s, MOST_AHEAD_S * self.whole_stories)

    @property
    def last_seq(self) -> int:
        """Of the live segment that was handed to playout last."""
        return self._last_seq

    @property
    def running_dry(self) -> bool:
        """Playout is about to have nothing, and there is no rerun to give it."""
        low = self._timeline.buffer_s <= MARGIN_S and not self._timeline.resting
        wanted = self.airtime is not None and not self._timeline.complete
        return low and wanted and not (self._held or self._reruns.next)

    @property
    def is_done(self) -> bool:
        """Playout has all that this airtime allows."""
        if not self.airtime or self.retelling:
            return False
        if self.airtime.between_stories and not self.airtime.admits_story(self._timeline.buffer_s):
            return True
        rerun = self._reruns.next if self.covering else None
        if rerun and self._admits(rerun.segment, rerun.first):
            return False
        return not self._admits(self._held[0]) if self._held else rerun is not None

    @property
    def to_recap(self) -> Segment | None:
        """The last segment heard of the interrupted story, while `recap` is wanted for it."""
        last = self._last_live
        if not (self.covering and self._held and last) or self.recap:
            return None
        return None if self._starts_story(self._held[0], after=last) else last

    def add(self, segment: Segment) -> None:
        self._held.append(segment)
        self._arrived_s += segment.speech.duration_s
        if self.airtime and not (self.covering or self.retelling):
            self._release(self._releasable())
        self._changed()

    def take_air(self, airtime: Airtime, last_seq: int | None) -> None:
        """The next segment airs as the one after `last_seq`; with `None`, as `Position` said."""
        self.airtime = airtime
        if last_seq is not None:
            self._inserted = last_seq - self._last_seq

    def leave_air(self, cut: Segment | None, picture: Picture | None) -> None:
        """`cut` is the segment on air, if it is to be heard again, and `picture` is on screen."""
        self._take_back(self._timeline.drop_waiting())
        last = self._airtime.handed[-1].airing if self._airtime.handed else None
        if cut and last and (last.seq, last.kind) == (cut.seq, "live"):
            self._take_back([cut])
        self.airtime = self.retelling = self._last_rerun = None
        self._picture = picture or self._picture
        self._made.clear()
        self._reruns.rewind()

    def start_after(self, seq: int) -> None:
        """Forget the live story that is held. What is added next follows the segment `seq`."""
        self._inserted -= seq - self._last_seq
        self._held.clear()
        self._last_seq, self._screen_to, self.covering = seq, 0, False
        self._last_live = self.recap = self.retelling = None

    def renumber(self, from_seq: int, by: int) -> None:
        """Add to the numbers of the stories that are held from that segment on."""
        for index, segment in enumerate(self._held):
            if segment.seq >= from_seq:
                passage = replace(segment.passage, story=segment.passage.story + by)
                self._held[index] = replace(segment, passage=passage)

    def illustrate(self, seq: int, picture: Picture) -> None:
        for index, segment in enumerate(self._held):
            if segment.seq == seq:
                self._held[index] = replace(segment, picture=picture)
        for airing in (each.airing for each in (self.airtime.handed if self.airtime else ())):
            if (airing.kind, airing.source) == ("live", seq):
                self._timeline.illustrate(airing.seq, picture)
        if self._last_live and self._last_live.seq == seq:
            self._last_live = replace(self._last_live, picture=picture)

    def screen_held(self, screen: Callable[[Segment], Segment]) -> None:
        """Moderation may have changed. What is held now goes through `screen` before it airs."""
        self._screen, self._screen_to = screen, self._held[-1].seq if self._held else 0
        self.recap = self.recap and screen(self.recap)

    def withdraw(self, story: int, with_later: bool) -> bool:
        """Take a story off the timeline. True if a segment of a rerun was taken back with it."""
        if self.airtime and story == self._timeline.story:
            self.airtime.cut_off(story)
        taken = self._timeline.withdraw(story, with_later and self.airtime is not None)
        self._take_back(taken)
        self._picture = None
        if self.retelling and self.retelling.story == story:
            self.retelling = None
        self._held = deque(each for each in self._held if not goes_with(each, story, with_later))
        # Its picture may be one that was held over from that story.
        last = self._last_live
        self._last_live = last and replace(last, picture=None)
        if last and last.passage.story == story:
            self._last_live = None
        self.recap = self._last_rerun = None
        self._returned_at = -math.inf  # Running out now says nothing about the models.
        self._changed()
        return any(each.rerun for each in taken)

    def _take_back(self, segments: list[Segment]) -> None:
        """They are the last that were handed to playout."""
        for segment in reversed(segments):
            airing = self._airtime.take_back()
            self._inserted = airing.inserted - (airing.kind != "live")
            self._last_seq = airing.seq - 1 - self._inserted
            if airing.kind == "live":
                self._held.appendleft(replace(segment, seq=airing.source))
                self._last_live = None

    def started(self, seq: int) -> Airing:
        """What it is that playout has started under this number."""
        return self._airtime.started(seq)

    def top_up(self, now: float, skipping_s: float = 0.0) -> None:
        """Call it again when playout is down to `MARGIN_S`."""
        if not self.airtime:
            return
        self._note_pace(now)
        # After a pause, or when the clock was set, what waits no longer fits.
        if self._timeline.buffer_s > self.airtime.left_s() + _OVERRUN_S:
            self._take_back(self._timeline.drop_waiting())
        self._retell(skipping_s)
        if not self.retelling:
            self._fill(now, skipping_s)
        self._timeline.complete = self.is_done or bool(self.retelling and not self.airtime.begun)

    def _is_low(self, skipping_s: float) -> bool:
        return not self._timeline.resting and self._timeline.buffer_s - skipping_s <= MARGIN_S

    def _retell(self, skipping_s: float) -> None:
        while self.retelling and self.retelling.at_hand and self._is_low(skipping_s):
            self._insert(self.retelling.at_hand.popleft())
        if self.retelling and self.retelling.over:
            self.retelling = None

    def _fill(self, now: float, skipping_s: float) -> None:
        if not self.covering:
            self._release(self._releasable())
        while self._is_low(skipping_s):
            rerun = self._reruns.next
            if rerun and not (rerun.first or self._airtime.begun):
                if self._airtime.requested:
                    return  # The beginning of a story is being read in its place.
                rerun = None
            if rerun and not self._may_cover(rerun):
                rerun = None
            live = bool(self._held) and self._admits(self._held[0])
            if rerun and not (self.covering and live and self._may_return(rerun)):
                self._cover(rerun, now)
            elif live:
                self._return(now, self._releasable() if rerun else len(self._held))
            else:
                return

    def _admits(self, segment: Segment, first: bool = False) -> bool:
        return self._airtime.admits(segment, self._timeline.buffer_s, first)

    def _may_cover(self, rerun: Rerun) -> bool:
        """No rerun breaks into a story that was asked for, or takes the place of a card."""
        if not self.covering and self._airtime.requested and not self._airtime.between_stories:
            return False
        if not self.covering and self._held and not self._admits(self._held[0]):
            return False
        return self._admits(rerun.segment, rerun.first)

    def _note_pace(self, now: float) -> None:
        made = self._made
        if self._arrived_s:
            made.append((now, self._arrived_s))
            self._arrived_s = 0.0
            # The first entry gives only the time from which the others were made.
            made_s = sum(seconds for _, seconds in made) - made[0][1]
            while len(made) > 1 and made_s - made[1][1] >= _PROOF_S:
                made.popleft()
                made_s -= made[0][1]
            # With a full buffer, nothing is made faster than it airs.
            pace = _KEEPING_FULL if self.buffer_s >= _KEEPING_FULL * self.wanted_s else _PROOF_PACE
            if made_s >= max(_PROOF_S, pace * (now - made[0][0])):
                self.whole_stories = False

    def _releasable(self) -> int:
        """How many of the held segments may air now."""
        held = self._held
        if not self.whole_stories:
            return len(held)
        ends = [
            index + 1
            for index, each in enumerate(held)
            if each.passage.closes_story
            or (index + 1 < len(held) and self._starts_story(held[index + 1], after=each))
        ]
        # A story that is longer than the bound airs in long stretches.
        full = len(held) >= _MOST_HELD or _seconds(held) >= self.wanted_s
        count = ends[-1] if ends else 0
        return len(held) if full and not self._is_healthy(count) else count

    def _is_healthy(self, count: int) -> bool:
        return _seconds([*self._held][:count]) >= HEALTHY * self.target_s

    @staticmethod
    def _starts_story(segment: Segment, after: Segment) -> bool:
        passage = segment.passage
        return passage.opens_story or passage.story != after.passage.story

    def _may_return(self, rerun: Rerun) -> bool:
        count = self._releasable()
        if self._airtime.requested:
            whole = rerun.first and self._held[0].passage.opens_story
            return whole and (self._is_healthy(count) or self._ends_in_s() < math.inf)
        spare_s = self._airtime.left_s() - self._timeline.buffer_s - self._ends_in_s()
        if 0 <= spare_s < rerun.segment.speech.duration_s + _seconds(filter(None, [self.recap])):
            return True  # The last chance for the live story to end in time.
        if not count or (self.to_recap and not self._led_up_to_live()):
            return False
        # The few segments of a first story would be tiresome to hear again and again.
        outweighs = not rerun.whole and _seconds(self._held) >= rerun.story_s
        if not (self._is_healthy(count) or outweighs or count >= _MOST_HELD):
            return False
        patience_s = MOST_AHEAD_S if self.whole_stories else _RERUN_IS_FINISHED_WITHIN_S
        return rerun.first or rerun.left_s > patience_s

    def _ends_in_s(self) -> float:
        """The length of what is held up to a story's end, which is infinite if it has none."""
        ends = (at for at, each in enumerate(self._held, 1) if each.passage.closes_story)
        return _seconds([*self._held][:end]) if (end := next(ends, 0)) else math.inf

    def _led_up_to_live(self) -> bool:
        """The rerun was the interrupted story itself, up to the place where it stopped."""
        return self._last_rerun is not None and self._last_rerun.segment.seq == self._last_seq

    def _cover(self, rerun: Rerun, now: float) -> None:
        if not self.covering:
            self.covering = True
            self.whole_stories |= rerun.whole and now - self._returned_at < _RELAPSE_S
            self._made.clear()
        self._last_rerun = rerun
        self._reruns.take(self._insert(rerun.segment, rerun.first))

    def _return(self, now: float, count: int) -> None:
        if self.covering:
            if self.recap and not self._led_up_to_live():
                self._insert(self.recap)
            self.covering, self.recap, self._returned_at = False, None, now
            self._reruns.rewind()
        self._release(count)

    def _insert(self, segment: Segment, first: bool = False) -> int:
        self._inserted += 1
        seq = self._last_seq + self._inserted
        self._hand(segment, Airing(seq, segment.seq, "rerun" if segment.rerun else "recap"), first)
        return seq

    def _release(self, count: int) -> None:
        for _ in range(count):
            if not self._admits(self._held[0]):
                return
            if not (self._airtime.begun or self._held[0].picture):
                self._held[0] = replace(self._held[0], picture=self._picture)
            segment = self._held.popleft()
            if segment.seq <= self._screen_to:
                segment = self._screen(segment)
            held = segment.picture or (self._last_live.picture if self._last_live else None)
            self._last_live, self._last_seq = replace(segment, picture=held), segment.seq
            self._hand(segment, Airing(segment.seq + self._inserted, segment.seq, "live"))

    def _hand(self, segment: Segment, airing: Airing, first: bool = False) -> None:
        self._airtime.hand(replace(airing, inserted=self._inserted), segment.passage, first)
        self._timeline.add(replace(segment, seq=airing.seq))
