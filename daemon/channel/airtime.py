"""What a show may put on the air before it gives way. No I/O, and it reads no clock itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from daemon.channel.producer import pause_s
from stages.segment import Segment


@dataclass
class Airtime:
    """The rest of a slot, or the stories of a `play`. By default it has no end."""

    left_s: Callable[[], float] = lambda: math.inf
    shortest_s: Callable[[], float] = lambda: 0.0
    """With less time than this, no story begins."""
    stories: float = math.inf
    punctual: bool = True
    """The first segment airs, however short the slot is."""

    @property
    def requested(self) -> bool:
        return self.stories < math.inf

    def admits_story(self, ahead_s: float, begun: int) -> bool:
        """One that would begin in `ahead_s`, when so many have begun."""
        if self.punctual and not begun:
            return True
        return begun < self.stories and self.left_s() - ahead_s >= self.shortest_s()

    def has_room_for(self, segment: Segment, ahead_s: float) -> bool:
        """The pause after its words may be cut."""
        return ahead_s + segment.speech.duration_s - pause_s(segment.passage) <= self.left_s()
