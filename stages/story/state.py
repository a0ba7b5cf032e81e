"""Everything that a storyteller saves. Each list has a bound, set where it is added to."""

import json
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from stages.story.voices import Quote
from stages.text.protocol import Exchange


class Step(BaseModel):
    """A beat with its slots filled."""

    what: str
    opening: str = ""
    detour: bool = False


class View(BaseModel):
    """What the last picture showed."""

    place: str
    time: str
    weather: str
    people: list[str] = []


class Story(BaseModel):
    title: str
    steps: list[Step] = Field(min_length=1)
    last_words: str
    hero: str
    friend: str
    visitor: str
    guest: str = ""
    """Keeps a lone hero company, for this story only."""
    thing: str
    places: list[str]
    view: View
    step: int = Field(default=0, ge=0)
    tries: int = 0
    """Failures of the present turn."""
    begun: bool = False
    """Part of the present step is already told."""
    asides: int = 0
    """Turns spent on suggestions and live facts."""
    ideas: list[str] = []
    """The suggestions that the model has read, and must not copy."""
    forked: bool = False
    """The audience has had its vote."""
    opened: bool = False
    title_asked: bool = False
    history: list[Exchange] = []
    summary: list[str] = []
    recalled: list[str] = []
    pending: list[str] = []
    quote: Quote | None = None

    @model_validator(mode="after")
    def _step_exists(self) -> Self:
        self.step = min(self.step, len(self.steps))
        return self


class LiveFact(BaseModel):
    value: str
    told: str = ""
    told_at: int | None = None


class State(BaseModel):
    kind: Literal["storyteller"] = "storyteller"
    version: Literal[1] = 1
    story: int = 1
    """The number of the story being told, or about to be."""
    premise: str = ""
    """A digest of the premise and language."""
    cast: list[str] = []
    casting: int = 1
    """The edition of the rules that made `cast`."""
    turn: int = 0
    current: Story | None = None
    invent: bool = False
    """Ask the model for an ingredient before the next story."""
    invented: dict[str, list[str]] = {}
    used: list[str] = []
    chronicle: list[str] = []
    told: list[str] = []
    lore: list[str] = []
    suggestions: list[str] = []
    facts: dict[str, LiveFact] = {}


def restore(saved: str | None) -> State:
    """From another kind of teller or another version, only the story's number is kept."""
    if saved is None:
        return State()
    try:
        data = json.loads(saved)
    except (ValueError, RecursionError):
        return State()
    if not isinstance(data, dict):
        return State()
    try:
        if data.get("kind") == "storyteller":
            return State.model_validate(data)
    except ValidationError:
        pass
    number = data.get("story")
    return State(story=max(number, 0) + 1 if isinstance(number, int) else 1)
