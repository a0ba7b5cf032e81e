"""Holds the teller at a fork while the audience votes, for as long as the buffer can spare."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from daemon.api.commands import Refused, Vote
from daemon.api.status import PollOption, PollStatus
from daemon.channel.ballot_box import BallotBox
from daemon.channel.gate import Gate
from daemon.config.schema import ChannelSettings
from stages.story.protocol import Fork, Forking, Forks, Teller

log = logging.getLogger(__name__)

RESULT_S = 7.0
_LOOK_S = 0.25
# What must be left at the close: a share of the buffer, or the time to make the next scene.
_SHARE_LEFT, _MOST_SHARE_S, _LEAST_LEFT_S = 0.6, 30.0, 10.0
_CAUTION = 1.5
_SCENES_TIMED = 6
_SLOWEST_S = 120.0
# The buffer goes on falling while a model thinks of the ways.
_ASKING_S = 10.0


@dataclass(frozen=True)
class Air:
    ahead_s: float
    """Of live story that is written and has not aired."""
    story: int | None
    behind: bool
    """Reruns are on air, or alternate with whole stories; or nobody is there to vote."""
    paused: bool


@dataclass
class _Poll:
    fork: Fork
    box: BallotBox
    left_s: float
    policy: str
    """Under which its words passed the gate."""
    winner: str = ""


def _note(times_s: deque[float], seconds: float) -> float:
    """One long wait, for loading or a repair, says little about the next job."""
    times_s.append(min(seconds, 1.5 * max(times_s, default=5.0) + 2, _SLOWEST_S))
    return times_s[-1]


class Polls:
    def __init__(self, air: Callable[[], Air], gate: Gate, settings: ChannelSettings) -> None:
        self.settings = settings
        self.changed: Callable[[], None] = lambda: None
        """Called when `status` may be another."""
        self._air = air
        self._gate = gate
        self._poll: _Poll | None = None
        self._scenes_s: deque[float] = deque(maxlen=_SCENES_TIMED)
        self._gains_s: deque[float] = deque(maxlen=_SCENES_TIMED)
        self._voices_s: deque[float] = deque(maxlen=_SCENES_TIMED)
        self._writing_s = 0.0

    @property
    def is_open(self) -> bool:
        return self._poll is not None and not self._poll.winner

    @property
    def enabled(self) -> bool:
        return self.settings.audience.votes and not self.settings.read

    @property
    def _margin_s(self) -> float:
        share_s = min(_SHARE_LEFT * self.settings.buffer_s, _MOST_SHARE_S)
        scene_s = _CAUTION * (max(self._scenes_s, default=0.0) + max(self._voices_s, default=0.0))
        return max(share_s, scene_s, _LEAST_LEFT_S)

    @property
    def _spare_s(self) -> float:
        return self._air().ahead_s - self._margin_s

    @property
    def lead_s(self) -> float:
        """How far ahead the story must be written for a poll to fit."""
        if not self.enabled or self._air().behind:
            return 0.0
        return self._margin_s + self.settings.audience.vote_s + _ASKING_S

    def turn_took(self, seconds: float, text_s: float) -> None:
        """A scene's time includes the planning and the failed tries before it."""
        self._writing_s += seconds
        if text_s:
            self._gains_s.append(text_s - _note(self._scenes_s, self._writing_s))
            self._writing_s = 0.0

    def voice_took(self, seconds: float) -> None:
        _note(self._voices_s, seconds)

    def status(self) -> PollStatus | None:
        if not (poll := self._poll):
            return None
        box = poll.box
        options = enumerate(zip(box.ways, box.counts, strict=True), 1)
        return PollStatus(
            box.id,
            poll.fork.question,
            tuple(PollOption(number, way, count) for number, (way, count) in options),
            left_s=0 if poll.winner else max(0, math.ceil(poll.left_s)),
            winner=box.ways.index(poll.winner) + 1 if poll.winner else None,
        )

    def vote(self, vote: Vote, sender: str) -> None:
        if not self.enabled:
            raise Refused("this channel holds no polls; they need audience.votes: true", 409)
        if not (self._poll and self.is_open):
            raise Refused("no poll is open", 409)
        self._poll.box.cast(vote, sender, self.settings.audience.voters_per_sender)

    def withdraw(self, story: int, with_later: bool) -> None:
        poll = self._poll
        if poll and (poll.fork.story == story or (with_later and poll.fork.story > story)):
            self._drop(poll)

    def _drop(self, poll: _Poll | None) -> None:
        if poll is self._poll:
            self._poll = None
            self.changed()

    async def hold(self, teller: Teller) -> bool:
        """Between two turns. True if a way was taken. After a cancellation, the poll goes on."""
        poll = self._poll if self.is_open else None
        if not poll and isinstance(teller, Forking):
            poll = await self._open(teller)
        if not poll:
            return False
        clock = asyncio.get_running_loop().time
        while isinstance(teller, Forking) and self._stands(poll, teller.forks):
            poll.left_s = min(poll.left_s, self._spare_s)
            if poll.left_s <= 0 or self._air().behind:
                self._close(poll, teller.forks)
                return True
            self.changed()
            before = clock()
            await asyncio.sleep(_LOOK_S)
            poll.left_s -= 0 if self._air().paused else clock() - before
        self._drop(poll)
        return False

    def _has_time(self) -> bool:
        enough = self._spare_s >= self.settings.audience.vote_s / 2
        # A writer that is no quicker than speech could never make up for the wait.
        return self.enabled and enough and sum(self._gains_s) >= 0 and not self._air().behind

    def _stands(self, poll: _Poll, forks: Forks) -> bool:
        """A new story or a reload may have come meanwhile."""
        blocked = any(map(self._gate.blocks, (poll.fork.question, *poll.box.ways)))
        passed = poll.policy == self._gate.policy and not blocked
        return forks.offer(self.enabled) == poll.fork and passed

    async def _open(self, teller: Forking) -> _Poll | None:
        if not (fork := teller.forks.offer(self._has_time())):
            return None
        policy, vote_s = self._gate.policy, self.settings.audience.vote_s
        ways = [way for way in fork.ways if await self._gate.passes(way, "poll")]
        if len(ways) < 2 or not await self._gate.passes(fork.question, "poll"):
            return None
        poll = _Poll(fork, BallotBox(ways), vote_s, policy)
        # As late as may be, when viewers are nearest to the fork.
        while self._has_time() and self._stands(poll, teller.forks):
            if self._spare_s <= vote_s + _LOOK_S and self._air().story == fork.story:
                self._poll = poll
                return poll
            await asyncio.sleep(_LOOK_S)
        return None

    def _close(self, poll: _Poll, forks: Forks) -> None:
        poll.winner = forks.take(poll.box.leading)
        log.info("a poll of %d votes chose %r", sum(poll.box.counts), poll.winner)
        self.changed()
        asyncio.get_running_loop().call_later(RESULT_S, self._drop, poll)
