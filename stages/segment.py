"""The frozen values that flow between stages."""

from dataclasses import dataclass, field
from typing import Literal

SAMPLE_RATE = 48_000
VIDEO_RATE = 90_000


@dataclass(frozen=True)
class Line:
    """A stretch of spoken text in one voice. `None` is the speech backend's own voice."""

    text: str
    voice: str | None = None
    speaker: str | None = None
    """The character who says it. `None` for narration, and when that is not known."""
    role: str = ""
    """Such as `female-2`: the speaker's voice with any backend that does not have `voice`."""


@dataclass(frozen=True)
class Person:
    """Someone of the story, as voices and pictures need them."""

    name: str
    look: str = ""
    sex: Literal["female", "male", ""] = ""


@dataclass(frozen=True)
class InView:
    """The teller's account of what can be seen during a passage, in English."""

    place: str
    indoors: bool | None = None
    who: tuple[Person, ...] = ()
    """Everyone who speaks in the passage is among them."""
    action: str = ""
    things: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    """The text of one segment, before it has sound or a picture."""

    text: str
    """What captions and transcripts show."""
    lines: tuple[Line, ...]
    """What is spoken. Empty when the text has only symbols."""
    scene: str = ""
    """What the picture should show, most important words first, without the channel's style."""
    story: int = 0
    """Rises by one with each story on the channel."""
    title: str = ""
    opens_story: bool = False
    closes_story: bool = False
    view: InView | None = None
    """What `scene` was worded from, if the teller knows that much."""
    language: str = ""
    """The tag of the channel's language, from the time that the passage is vetted."""


@dataclass(frozen=True)
class Word:
    """A spoken word, timed from the start of its speech."""

    text: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Speech:
    """Checked sound: 16-bit little-endian mono at `SAMPLE_RATE`, planned pauses included."""

    pcm: bytes = field(repr=False)
    words: tuple[Word, ...] = ()
    unspoken: bool = False
    """No voice could be had, so this is silence for as long as the captions take to read."""

    @property
    def samples(self) -> int:
        return len(self.pcm) // 2

    @property
    def duration_s(self) -> float:
        return self.samples / SAMPLE_RATE


@dataclass(frozen=True)
class Picture:
    """A checked picture, and the backend that made it."""

    jpeg: bytes = field(repr=False)
    backend: str


@dataclass(frozen=True)
class Segment:
    """What playout airs. Without a picture, the one on screen is held."""

    channel: str
    seq: int
    passage: Passage
    speech: Speech
    picture: Picture | None = None
    rerun: bool = False
    """It has aired before."""


@dataclass(frozen=True)
class Aired:
    """A segment at the moment it starts to play."""

    segment: Segment
    at_sample: int
    """Its start on the playout clock, in samples."""
    on_screen: Picture | None
    """Its own picture or a held one; `None` under a card."""
