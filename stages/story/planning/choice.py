"""Gives each story to the teller that suits the text model in use when the story begins."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import Literal

from stages.backend import ModelSpec
from stages.segment import Passage
from stages.story import state as templates
from stages.story.persona import Persona
from stages.story.planning import record, stored
from stages.story.planning.forgetting import without_story
from stages.story.planning.layout import with_cast
from stages.story.planning.state import State
from stages.story.planning.teller import HURRIED_UNDER_S, Planner
from stages.story.protocol import Draft, Forks, Reviser
from stages.story.teller import Storyteller
from stages.text.protocol import TextJob
from stages.text.size import local_parameters, stated_parameters

Writer = Literal["small", "able", "large"]

_PLANS_FROM = 1.4e9
_LARGE_FROM = 3e9
_log = logging.getLogger(__name__)


def writer_of(spec: ModelSpec) -> Writer:
    """A server's model counts as large, and any other as small, unless its size is known."""
    name = spec.model or ""
    if spec.url:
        size = stated_parameters(name) or _LARGE_FROM
    else:
        size = (name and local_parameters(name)) or 0
    return "large" if size >= _LARGE_FROM else "able" if size >= _PLANS_FROM else "small"


def plans(persona: Persona, writer: Writer) -> bool:
    if persona.teller != "auto":
        return persona.teller == "planner"
    return writer != "small" and not (persona.openings and "openings" in persona.model_fields_set)


class ChosenTeller:
    """A `Teller` that is the planner or the template teller, and changes between two stories.

    The series outlasts a spell of the template teller, which is given its cast.
    """

    def __init__(
        self,
        channel: str,
        persona: Persona,
        writer: Callable[[], Writer],
        saved: str | None = None,
        seed: int = 0,
        blocks: Callable[[str], bool] = lambda text: False,
    ) -> None:
        self._channel, self._persona, self._seed, self._blocks = channel, persona, seed, blocks
        self._writer = writer
        self._put_by: State | None = None
        self._time_s = HURRIED_UNDER_S
        self._within_s = math.inf
        self._open(saved, stored.is_planners(saved) if saved else plans(persona, writer()))

    def _open(self, saved: str | None, planning: bool) -> None:
        persona, large = self._persona, self._writer() == "large"
        self._planning, self._large, self._put_by = planning, large, None
        self._teller: Planner | Storyteller
        if planning:
            self._teller = Planner(self._channel, persona, saved, self._seed, self._blocks, large)
            return
        state = stored.planner_state(saved)
        if state and stored.is_planners(saved):
            saved = stored.for_templates(state, persona)
        if state and state.premise == stored.premise_digest(persona):
            persona, self._put_by = with_cast(persona, state.series), state
            state.current, state.upcoming, state.told = None, None, []
        self._teller = Storyteller(self._channel, persona, saved, self._seed, self._blocks)

    def _in_a_story(self, saved: str) -> bool:
        state = stored.planner_state(saved) if self._planning else templates.restore(saved)
        return bool(state and state.current and state.current.opened)

    def next_job(self) -> TextJob | None:
        writer = self._writer()
        planning = plans(self._persona, writer)
        if planning != self._planning and not self._in_a_story(saved := self.save()):
            name = "planner" if planning else "template teller"
            _log.info("channel %s: the %s tells the next story", self._channel, name)
            self._open(saved, planning)
        elif self._planning and self._large != (writer == "large"):
            # A smaller model has stepped in. It can finish the outline if it is led through it.
            self._open(self.save(), planning=True)
        if isinstance(self._teller, Reviser):
            self._teller.has_time(self._time_s)
        self._teller.end_within(self._within_s)
        return self._teller.next_job()

    @property
    def shortest_s(self) -> float:
        return self._teller.shortest_s

    def end_within(self, seconds: float) -> None:
        self._within_s = seconds

    def renumber(self, story: int, by: int) -> None:
        self._teller.renumber(story, by)
        if self._put_by:
            record.renumber(self._put_by.record, story, by)

    def has_time(self, seconds: float) -> None:
        self._time_s = seconds

    @property
    def forks(self) -> Forks:
        return self._teller.forks

    def read(self, reply: str) -> Draft:
        return self._teller.read(reply)

    def commit(self, draft: Draft, allowed: int) -> Sequence[Passage]:
        return self._teller.commit(draft, allowed)

    def give_up(self) -> None:
        self._teller.give_up()

    def suggest(self, text: str) -> bool:
        return self._teller.suggest(text)

    def set_fact(self, name: str, value: str) -> None:
        self._teller.set_fact(name, value)

    def new_story(self) -> None:
        self._teller.new_story()

    def forget(self, story: int, with_later: bool) -> None:
        self._open(without_story(self.save(), story, with_later), self._planning)

    def save(self) -> str:
        saved = self._teller.save()
        return stored.with_series(saved, self._put_by) if self._put_by else saved
