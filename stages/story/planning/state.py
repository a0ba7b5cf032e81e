"""Everything that the planner saves. Each list has a bound, set where it is added to."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from stages.story.state import LiveFact
from stages.story.voices import Quote
from stages.text.protocol import Exchange

Sex = Literal["female", "male", ""]
Role = Literal[
    "want",
    "trouble",
    "obstacle",
    "setup",
    "turn",
    "payoff",
    "ending",
    "recall",
    "hook",
    "event",
    "own",
]
Arc = Literal["", "opens", "deepens", "pays"]


class Member(BaseModel):
    """One of the regular cast."""

    name: str
    who: str = ""
    look: str = ""
    sex: Sex = ""
    described: bool = False


class Place(BaseModel):
    name: str
    """With its preposition: `in the workshop`."""
    indoors: bool | None = None


class Series(BaseModel):
    """What the model made of the premise."""

    premise: str = ""
    """In English, which all planning is done in."""
    cast: list[Member] = []
    doubtful: list[str] = []
    """Names in the premise that may be characters or not."""
    listed: bool = False
    home: Place | None = None
    period: str = ""
    tone: str = ""
    task: str | None = None
    """What the hero has to do in every episode, as a sentence. Each outline starts from it."""


class Beat(BaseModel):
    """One scene of an outline. It is planned once it has `text` or `what`."""

    role: Role
    ask: str = ""
    """The question that `text` answers."""
    lead: str = ""
    """The first words that the model is given for `text`."""
    text: str = ""
    """What happens, in one sentence by the model."""
    what: str = ""
    """An instruction in place of `text`: a user's own, or one for a sentence that never came."""
    opening: str = ""
    place: Place | None = None
    drafts: list[list[str]] = []
    """The sentences of each try at its scene that has passed moderation, until one is told."""

    @property
    def planned(self) -> bool:
        return bool(self.text or self.what)

    @property
    def clause(self) -> str:
        """The sentence without the words that join it to the last, to be quoted in another."""
        return self.text.removeprefix(self.lead.partition("{")[0]).strip(" .!")


class Candidate(BaseModel):
    """A problem that an episode might start from: the first two sentences of its outline."""

    want: str
    trouble: str | None = None
    score: float | None = None
    fit: bool = True
    nearest: int = 0
    """The number of the past story that is most like it."""


class Way(BaseModel):
    text: str
    """A sentence for the outline."""
    label: str
    """What the audience reads. It is empty until it is translated."""


class Crossroads(BaseModel):
    """What the hero could do before the scene `at`."""

    at: int
    asked: int = 0
    ways: list[Way] = []
    passed: bool = False


class Episode(BaseModel):
    beats: list[Beat] = Field(min_length=1)
    shape: str = ""
    about: str = ""
    arc: Arc = ""
    earlier: str = ""
    """What the outline is told of past episodes."""
    title: str | None = None
    thing: str = ""
    """What is set up and paid off."""
    sky: str = ""
    candidates: list[Candidate] = []
    at: int = Field(default=0, ge=0)
    """The next scene to write."""
    opened: bool = False
    crossroads: Crossroads | None = None
    guests: list[str] = []
    history: list[Exchange] = []
    pending: list[str] = []
    quote: Quote | None = None

    @model_validator(mode="after")
    def _scene_exists(self) -> Self:
        self.at = min(self.at, len(self.beats) - 1)
        return self

    def beat(self, role: Role) -> Beat | None:
        return next((beat for beat in self.beats if beat.role == role), None)


class Entry(BaseModel):
    """A finished episode."""

    story: int
    problem: str
    trouble: str = ""
    outcome: str
    title: str = ""
    recalled: int = 0


class Thread(BaseModel):
    """Something left unexplained, and each sign of it so far."""

    signs: list[str] = Field(min_length=1)


class Record(BaseModel):
    episodes: list[Entry] = []
    known: dict[str, str] = {}
    """Who and what has come up, each with the latest sentence about it."""
    looks: dict[str, str] = {}
    """How each guest among them was introduced."""
    dead: list[str] = []
    thread: Thread | None = None


class State(BaseModel):
    kind: Literal["planner"] = "planner"
    version: Literal[1] = 1
    story: int = 1
    """The number of the story being told, or about to be."""
    premise: str = ""
    """A digest of the premise and language."""
    casting: str = ""
    """A digest of what the config says of the cast and places."""
    inherited: list[str] = []
    """Names that another teller gave to the premise's unnamed characters."""
    series: Series = Series()
    record: Record = Record()
    current: Episode | None = None
    upcoming: Episode | None = None
    laid_out: int = 0
    used: list[str] = []
    turn: int = 0
    scenes: int = 0
    spare: int = 0
    """Questions that may be asked ahead of need before the next scene."""
    tries: dict[str, int] = {}
    """Failures so far of each step that is still open."""
    told: list[str] = []
    suggestions: list[str] = []
    facts: dict[str, LiveFact] = {}
