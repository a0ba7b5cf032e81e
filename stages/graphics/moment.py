"""What playout asks the compositor to draw."""

from dataclasses import dataclass

from stages.graphics.ballot import Ballot
from stages.graphics.brand import NO_BRAND, Brand
from stages.graphics.cards import Card
from stages.segment import Picture, Segment

TITLE_S = 5.5
NOTICE_S = 5.0


@dataclass(frozen=True)
class Cue:
    """Text that has been up for `age_s`."""

    text: str
    age_s: float


@dataclass(frozen=True)
class Moment:
    """All that one video frame shows."""

    pts: int
    picture: Picture | None
    card: Card | None
    playing: Segment | None
    position_s: float
    upcoming: tuple[Segment, ...]
    paused: bool
    title: Cue | None
    notice: Cue | None
    cuts: int = 0
    """When this rises, nothing of the frames before may be left on screen."""
    ballot: Ballot | None = None
    brand: Brand = NO_BRAND
