"""The order of the planner's work: cast, outline, write, and plan ahead between the scenes."""

import hashlib
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from stages.chunking.grouping import join_sentences
from stages.segment import Passage
from stages.story.avoiding import without_blocked
from stages.story.editor import edit
from stages.story.inbox import note_fact, queue_suggestion
from stages.story.memory import Memory
from stages.story.persona import Persona
from stages.story.planning import drafts, record
from stages.story.planning.casting import casting_question, look_question, new_series
from stages.story.planning.events import event_question
from stages.story.planning.forks import PlannerForks
from stages.story.planning.layout import lay_out
from stages.story.planning.outlining import beat_question, place_question, title_question
from stages.story.planning.passages import passages
from stages.story.planning.questions import BadAnswer, Desk, Question
from stages.story.planning.scenes import prose, remember, scene_job
from stages.story.planning.shortening import shorten, shortest_s
from stages.story.planning.state import Beat, Episode, State
from stages.story.planning.stored import premise_digest, restore
from stages.story.protocol import Draft
from stages.story.words import mentions
from stages.story.world import is_english
from stages.text.protocol import TextJob

_SCENE_TRIES = 3
# An outline takes between two and three questions for each of its scenes.
_QUESTIONS_BETWEEN_SCENES = 3
HURRIED_UNDER_S = 28.0
"""With less than this ready to air, the planner asks only for what the next scene needs."""
_TOLD_SENTENCES = 200
_log = logging.getLogger(__name__)

_Turn = Question | TextJob | Beat
"""A question, a scene, or a beat that must do with its best draft or else with its sentence."""


class Planner:
    """A `Teller`. The same arguments and replies give the same stories.

    `blocks` says what moderation is sure to refuse, so that the model is not led into it. A
    `large` writer is given longer scenes, and more freedom in them.
    """

    def __init__(
        self,
        channel: str,
        persona: Persona,
        saved: str | None = None,
        seed: int = 0,
        blocks: Callable[[str], bool] = lambda text: False,
        large: bool = False,
    ) -> None:
        persona = without_blocked(channel, persona, blocks)
        self._state = state = restore(saved, persona)
        self._turn: _Turn | None = None
        premise = premise_digest(persona)
        given = ([(one.name, one.who, one.look) for one in persona.cast], persona.places[:1])
        casting = hashlib.sha256(ascii((premise, given)).encode()).hexdigest()
        recast = state.casting != casting
        if recast:
            self.new_story()
        if state.premise != premise:
            kept = {"story", "scenes", "suggestions", "facts"}
            self._state = state = State(**state.model_dump(include=kept))
        self._desk = Desk(channel, persona, state, seed, blocks, large)
        if recast:
            state.series = new_series(self._desk, state.series)
        state.premise, state.casting = premise, casting
        self._memory = Memory(state.told)
        self._time_s = HURRIED_UNDER_S
        self._within_s = math.inf
        self.forks = PlannerForks(self._desk)

    def has_time(self, seconds: float) -> None:
        self._time_s = seconds

    @property
    def shortest_s(self) -> float:
        return shortest_s(self._desk)

    def end_within(self, seconds: float) -> None:
        self._within_s = seconds

    def renumber(self, story: int, by: int) -> None:
        self._state.story += by
        record.renumber(self._state.record, story, by)

    def next_job(self) -> TextJob | None:
        self._turn = turn = self._next_step()
        if isinstance(turn, Beat):
            return None
        job = turn.job if isinstance(turn, Question) else turn
        return replace(job, seed=self._desk.rng("sample").getrandbits(31))

    def read(self, reply: str) -> Draft:
        turn, persona = self._turn, self._desk.persona
        if isinstance(turn, TextJob):
            asked = f"{persona.system}\n\n{turn.request.rpartition(': ')[0] or turn.request}"
            return Draft(tuple(edit(prose(reply), turn.opening, asked, self._memory, persona)))
        if isinstance(turn, Beat):
            if turn.drafts:
                return Draft(tuple(drafts.best(turn)))
            return Draft((turn.text,) if turn.text and is_english(persona) else ())
        try:
            # Answers reach the air later, so they pass through moderation as a sentence does.
            answer = (turn.check(reply),) if turn else ()
        except BadAnswer as reason:
            # This is no `Fault`: a model that is well gives such answers all the time.
            _log.debug("channel %s: an answer is refused, as %s", self._desk.channel, reason)
            answer = ()
        return Draft(answer, planning=True)

    def commit(self, draft: Draft, allowed: int) -> Sequence[Passage]:
        turn, self._turn = self._turn, None
        if turn is None:  # `new_story` came in the middle of this turn.
            return []
        self._state.turn += 1
        kept = draft.sentences[: max(allowed, 0)]
        if isinstance(turn, Question):
            self._settle(turn, kept)
            return []
        return self._tell(turn, kept)

    def give_up(self) -> None:
        self.commit(Draft(()), 0)

    def suggest(self, text: str) -> bool:
        return queue_suggestion(self._state.suggestions, text)

    def set_fact(self, name: str, value: str) -> None:
        note_fact(self._state.facts, name, value)

    def new_story(self) -> None:
        state = self._state
        if state.current and state.current.opened:
            state.story += 1
        # The next episode may follow from the one that is dropped.
        state.current = state.upcoming = self._turn = None
        state.tries.clear()
        state.turn += 1

    def save(self) -> str:
        self._state.told = self._memory.told[-_TOLD_SENTENCES:]
        return self._state.model_dump_json()

    def _next_step(self) -> _Turn:
        desk, state = self._desk, self._state
        if question := casting_question(desk):
            return question
        episode = state.current = state.current or lay_out(desk)
        if not shorten(desk, episode, self._within_s):
            question = event_question(desk, episode) or self.forks.question(episode)
        question = question or self._plan(episode, episode.at + 1)
        hurried = self._time_s < HURRIED_UNDER_S
        if not question and state.spare and not hurried:
            question = self._plan_ahead(episode)
        if question:
            return question
        beat, tries = episode.beats[episode.at], state.tries.get("scene", 0)
        if tries >= _SCENE_TRIES or (beat.drafts and (tries or not self._wants_another(beat))):
            return beat
        return scene_job(desk, episode, tries, hurried)

    def _wants_another(self, beat: Beat) -> bool:
        """Outlines are in English, so a scene in another language cannot be held against one."""
        persona = self._desk.persona
        room = self._time_s >= drafts.TIME_FOR_ANOTHER_S and len(beat.drafts) < persona.drafts
        return room and is_english(persona) and drafts.is_weak(beat)

    def _plan(self, episode: Episode, scenes: int) -> Question | None:
        """The first thing that is missing for the first so many scenes."""
        desk, cast = self._desk, self._state.series.cast
        for index in range(episode.at, scenes):
            if question := beat_question(desk, episode, index):
                return question
            beat = episode.beats[index]
            present = {name for *_, name in mentions(beat.text, [one.name for one in cast])}
            for member in cast:
                if not member.described and (member is cast[0] or member.name in present):
                    return look_question(desk, member)
            if beat.place is None and (question := place_question(desk, episode, index)):
                return question
        want = episode.beat("want")
        if episode.title is None and want and not want.planned:
            return beat_question(desk, episode, episode.beats.index(want)) or self._plan(episode, 0)
        return title_question(desk, episode) if episode.title is None else None

    def _plan_ahead(self, episode: Episode) -> Question | None:
        desk, state = self._desk, self._state
        if member := next((one for one in state.series.cast if not one.described), None):
            return look_question(desk, member)
        if question := self._plan(episode, len(episode.beats)):
            return question
        state.upcoming = state.upcoming or lay_out(desk)
        return self._plan(state.upcoming, len(state.upcoming.beats))

    def _failed(self, key: str, most: int) -> bool:
        """Count a failure, and say whether it was the last that this step may have."""
        tries = self._state.tries
        tries[key] = tries.get(key, 0) + 1
        return tries[key] >= most

    def _settle(self, question: Question, answer: Sequence[str]) -> None:
        state = self._state
        state.spare = max(state.spare - 1, 0)
        if answer:
            question.keep(answer[0])
        elif self._failed(question.key, question.tries):
            question.do_without()
        else:
            return
        state.tries.pop(question.key, None)

    def _tell(self, turn: TextJob | Beat, sentences: Sequence[str]) -> list[Passage]:
        desk, state = self._desk, self._state
        episode = state.current
        assert episode
        if not sentences and isinstance(turn, TextJob):
            self._failed("scene", _SCENE_TRIES)
            return []
        state.tries.pop("scene", None)
        beat = episode.beats[episode.at]
        if isinstance(turn, TextJob):
            beat.drafts.append([*sentences])
            if self._wants_another(beat):
                return []
            sentences = drafts.best(beat)
        if sentences:
            self._memory.add(sentences)
            if beat.drafts:
                remember(episode, scene_job(desk, episode, 0).request, join_sentences(sentences))
        beat.drafts = []
        over = episode.at == len(episode.beats) - 1
        made = passages(desk, episode, sentences, over)
        # The first scenes of all come one after the other, as there is no buffer yet.
        state.scenes += 1
        state.spare = _QUESTIONS_BETWEEN_SCENES if state.scenes > 2 else 0
        if not over:
            episode.at += 1
            return made
        if episode.opened:
            record.enter(state.record, episode, state.story)
            state.story += 1
        state.current, state.upcoming = state.upcoming, None
        state.tries.clear()
        return made
