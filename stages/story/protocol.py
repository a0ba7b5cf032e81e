"""What a channel asks of the source of its story. All of it is synchronous, with no model call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from stages.segment import Passage
from stages.text.protocol import TextJob

WAYS = 3
"""The most that a fork has."""


@dataclass(frozen=True)
class Draft:
    """Clean sentences that are not yet part of the story."""

    sentences: tuple[str, ...]
    planning: bool = False
    """They are notes for the story and not its text, so this turn owes no passage."""


class Teller(Protocol):
    """One turn is `next_job`, `read`, moderation, then `commit` or `give_up`.

    Only the last two move the story, so the others can be repeated at no risk. `suggest`,
    `set_fact` and `new_story` may come at any moment, also in the middle of a turn.
    """

    def next_job(self) -> TextJob | None:
        """What to ask the text model. `None` if this turn needs no model; `read` then gets ''."""

    def read(self, reply: str) -> Draft:
        """Keep what is fit to air. Raise `Fault` if a model's reply has nothing new."""

    def commit(self, draft: Draft, allowed: int) -> Sequence[Passage]:
        """Take the first `allowed` sentences into the story, and return the finished passages.

        Moderation refused the sentence after those, so what follows is to be written again.
        """

    def give_up(self) -> None:
        """The job failed for good. Make the next one a different job."""

    def suggest(self, text: str) -> bool:
        """Queue moderated audience text. False if it cannot be taken."""

    def set_fact(self, name: str, value: str) -> None:
        """Note the latest moderated value of a live fact."""

    def new_story(self) -> None:
        """Drop the current story. The next passage opens a new one."""

    def save(self) -> str:
        """Bounded JSON, from which the constructor's `saved` argument resumes."""


@runtime_checkable
class Reviser(Protocol):
    """A teller that takes more care when there is time."""

    def has_time(self, seconds: float) -> None:
        """Comes before each turn, with the length of what is ready to air."""


@runtime_checkable
class Forgetting(Protocol):
    """A teller may have this too. One that lacks it gets `new_story` when its story is dumped."""

    def forget(self, story: int, with_later: bool) -> None:
        """Keep nothing of that story. `with_later` also drops all that was written after it."""


@runtime_checkable
class Timed(Protocol):
    """A teller that can bring its story to an end in time. Seconds are as in `speech_seconds`."""

    @property
    def shortest_s(self) -> float:
        """The least that a story needs, to be worth beginning."""

    def end_within(self, seconds: float) -> None:
        """Comes before each turn, with the time for all that is yet to be written of the story."""


@runtime_checkable
class Renumbering(Protocol):
    """A teller that can share the numbers of stories with the channel's other shows."""

    def renumber(self, story: int, by: int) -> None:
        """Add to the number of that story, and to those of all after it."""


@dataclass(frozen=True)
class Fork:
    """A turn of the story, with the ways that it could take from there, in words for viewers."""

    story: int
    question: str
    ways: tuple[str, ...]


class Forks(Protocol):
    """Both come between two turns. A fork that is not taken is passed by."""

    def offer(self, wanted: bool) -> Fork | None:
        """The fork that the story stands at. Work is spent on one only while it is `wanted`."""

    def take(self, among: Sequence[str]) -> str:
        """Go on by one of these ways of the fork on offer, and say which."""


@runtime_checkable
class Forking(Protocol):
    """A teller whose story the audience can vote on."""

    @property
    def forks(self) -> Forks: ...
