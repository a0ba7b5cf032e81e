"""Holds the story of an on-demand channel while nobody is there. No I/O, and it reads no clock."""

import logging
import math
from typing import Protocol

from stages.playout.feed import Feed
from stages.segment import Segment

log = logging.getLogger(__name__)

# A viewer's stream begins at a keyframe, and the first word must not come before that.
_TUNING_IN_S = 0.15
# Models load more slowly side by side, and a writer then has its prompt to read.
_LEAD_PER_LOAD_S = 3.0
_LEAST_LEAD_S, _MOST_LEAD_S = 60.0, 240.0


class Holdable(Protocol):
    """Playout, or its schedule."""

    @property
    def resting(self) -> bool: ...

    @property
    def paused(self) -> bool: ...

    @property
    def playing(self) -> Segment | None: ...

    def rest(self, resting: bool) -> None: ...


def lead_for(load_s: float) -> float:
    """The story to hold beyond the buffer, for models that take so long to load."""
    return min(max(_LEAD_PER_LOAD_S * load_s, _LEAST_LEAD_S), _MOST_LEAD_S)


class Rest:
    def __init__(self, name: str, playout: Holdable, feed: Feed, on_demand: bool) -> None:
        self.wanted = not on_demand
        self._name = name
        self._playout = playout
        self._feed = feed
        self._unwanted_at = self._rested_at = -math.inf
        playout.rest(on_demand)
        feed.rest(on_demand)

    def follow(self, now: float, wanted: bool) -> bool:
        """Call it several times a second. True when the story goes on after a rest."""
        playout, was_resting = self._playout, self._playout.resting
        if wanted and not self.wanted:
            self._unwanted_at = now
        self.wanted = wanted
        playout.rest(not wanted or now - self._unwanted_at < _TUNING_IN_S)
        # A recording gets the end of the passage that was on air.
        self._feed.rest(not wanted and (playout.paused or playout.playing is None))
        if playout.resting:
            self._rested_at = now
        if playout.resting != was_resting:
            news = "it rests until somebody is there" if playout.resting else "it plays again"
            log.info("channel %s: %s", self._name, news)
        return was_resting and not playout.resting

    def lead_s(self, now: float, load_s: float) -> float:
        """It stays for a while after a rest, so that the models start work once they are loaded."""
        lead_s = lead_for(load_s)
        return lead_s if now - self._rested_at < lead_s else 0.0
