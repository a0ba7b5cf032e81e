"""Invents stories. The teller holds their shape, and the model writes one scene at a time."""

import hashlib
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from stages.chunking.grouping import Grouper, join_sentences
from stages.chunking.sentences import split_sentences
from stages.segment import Passage, Person
from stages.story import prompts
from stages.story.asides import cast_of, due_fact, fact_step, suggestion_step
from stages.story.avoiding import can_open, without_blocked
from stages.story.echoes import without_echoes
from stages.story.editor import edit, is_assistant_talk
from stages.story.forks import TemplateForks
from stages.story.inbox import note_fact, queue_suggestion
from stages.story.lore import triggered
from stages.story.memory import Memory
from stages.story.persona import Persona
from stages.story.planner import plan_story
from stages.story.protocol import Draft
from stages.story.roles import give_roles, people_of
from stages.story.scenes import describe, follow, in_view
from stages.story.state import LiveFact, State, Step, Story, restore
from stages.story.timing import scene_seconds, scenes_that_fit
from stages.story.voices import cast_lines
from stages.story.words import capital
from stages.story.world import build_world, is_english, short_name
from stages.text.protocol import Exchange, TextJob

_MAX_TRIES = 3
_MAX_ASIDES = 8
_MAX_INVENTED = 16
_MAX_PLANS = 8
# With the system prompt and a reply, this fits a window of 2,048 tokens.
_HISTORY_BYTES = 5600
_SUMMARY_SENTENCES = 5
_LORE_CHARACTERS = 400
_CASTING = 2
_LEAST_SCENES = 7
# The scene that settles the plot, and the ending.
_LAST_STEPS = 2

# Target, least and most tokens.
_FIRST_LENGTH = (16, 8, 64)
_SHORT_LENGTH = (20, 12, 80)
_GUIDED_LENGTH = (36, 28, 110)
_FREE_LENGTH = (110, 40, 220)


@dataclass(frozen=True)
class _Turn:
    """What a job was for. Kept from `next_job` to `commit`, whatever arrives in between."""

    kind: Literal["step", "suggestion", "fact", "invention", "title", "close"]
    job: TextJob | None = None
    key: str = ""
    value: str = ""
    recalled: tuple[str, ...] = ()


class Storyteller:
    """A `Teller`. The same arguments and replies give the same stories.

    `blocks` says what moderation is sure to refuse, so that the model is not led into it.
    """

    def __init__(
        self,
        channel: str,
        persona: Persona,
        saved: str | None = None,
        seed: int = 0,
        blocks: Callable[[str], bool] = lambda text: False,
    ) -> None:
        persona = without_blocked(channel, persona, blocks)
        self._channel, self._persona, self._seed, self._blocks = channel, persona, seed, blocks
        self._world = build_world(persona)
        self._guided = persona.openings and is_english(persona)
        self._turn: _Turn | None = None
        self._within_s = math.inf
        self._state = state = restore(saved)
        premise = hashlib.sha256(ascii((persona.premise, persona.language)).encode()).hexdigest()
        cast = [character.name for character in self._world.cast]
        given = [character.name for character in persona.cast]
        # Where only the rules of casting have changed, the story on air is told to its end.
        same_cast = state.cast == cast or (
            state.casting != _CASTING and state.cast[: len(given)] == given
        )
        if state.premise != premise or not same_cast:
            self.new_story()
        if state.premise != premise:
            # Turns count from zero again, so a fact must forget the turn when it was last told.
            facts = {name: LiveFact(value=fact.value) for name, fact in state.facts.items()}
            state = State(story=state.story, suggestions=state.suggestions, facts=facts)
        state.premise, state.cast, state.casting = premise, cast, _CASTING
        self._state = state
        self._memory = Memory(state.told, state.lore)
        self.forks = TemplateForks(persona, self._world, state, f"{seed} {channel}", blocks)

    @property
    def shortest_s(self) -> float:
        return _LEAST_SCENES * self._scene_s

    def end_within(self, seconds: float) -> None:
        self._within_s = seconds

    def renumber(self, story: int, by: int) -> None:
        self._state.story += by

    @property
    def _scene_s(self) -> float:
        story = self._state.current
        length = _GUIDED_LENGTH if self._guided else _FREE_LENGTH
        return scene_seconds(story.history if story else (), length[0])

    def _shorten(self, story: Story) -> bool:
        """Pass over the steps that there is no time for. True if there is none for an aside.

        Detours go first, and then the middle. Each goes only when its turn has come, for the
        scenes until then may be shorter than was thought.
        """
        fit = scenes_that_fit(self._within_s, self._scene_s, [*story.pending, story.last_words])
        kept = [*range(story.step, len(story.steps))]
        while len(kept) > fit:
            detours = [at for at in kept if story.steps[at].detour]
            kept.remove((detours or kept[:-_LAST_STEPS] or kept[:1])[-1])
        if story.opened and kept[0] > story.step:
            del story.steps[story.step : kept[0]]
            story.begun = False
        return len(kept) >= fit

    def next_job(self) -> TextJob | None:
        self._turn = self._plan_turn()
        return self._turn.job

    def read(self, reply: str) -> Draft:
        turn, story = self._turn, self._state.current
        if turn is None:
            return Draft(())
        if turn.job is None:  # The last scene could not be written.
            return Draft((story.last_words,) if story and story.opened and story.last_words else ())
        if turn.kind in ("invention", "title"):
            # These reach the screen later, so they pass through moderation as a sentence does.
            titled = turn.kind == "title"
            found = prompts.read_title(reply) if titled else prompts.read_invention(turn.key, reply)
            return Draft((found,) if found and not is_assistant_talk(found) else ())
        asked = f"{self._persona.system}\n\n{turn.job.request}"
        if turn.kind != "step":
            asked = self._persona.system  # The audience's words are meant to be taken up.
        sentences = edit(reply, turn.job.opening, asked, self._memory, self._persona)
        if story:
            ideas = [*story.ideas, *[turn.value] * (turn.kind == "suggestion")]
            own = cast_of(story, self._state.cast)
            sentences = without_echoes(sentences, ideas, own, is_english(self._persona))
        if story and story.last_words and not story.tries and self._ends(story, turn):
            sentences.append(story.last_words)
        return Draft(tuple(sentences))

    def commit(self, draft: Draft, allowed: int) -> Sequence[Passage]:
        turn, self._turn = self._turn, None
        if turn is None:  # `new_story` came in the middle of this turn.
            return []
        self._state.turn += 1
        kept = draft.sentences[: max(allowed, 0)]
        if turn.kind == "invention":
            self._keep_invention(turn.key, kept)
            return []
        story = self._story()
        if turn.kind == "title":
            story.title, story.title_asked = kept[0] if kept else story.title, True
            return []
        if kept and turn.job:
            self._remember(story, turn, turn.job.request, kept)
        if len(kept) < len(draft.sentences):
            story.begun |= bool(kept) and turn.kind == "step"
            self._fail(story, turn)
        elif turn.kind != "close":
            self._advance(story, turn)
        return self._passages(story, kept)

    def give_up(self) -> None:
        turn, self._turn = self._turn, None
        self._state.turn += 1
        if turn is None:
            return
        if turn.kind == "invention":
            self._state.invent = False
        elif turn.kind == "title":
            self._story().title_asked = True
        elif turn.kind != "close":
            self._fail(self._story(), turn)

    def suggest(self, text: str) -> bool:
        return queue_suggestion(self._state.suggestions, text)

    def set_fact(self, name: str, value: str) -> None:
        note_fact(self._state.facts, name, value)

    def new_story(self) -> None:
        state = self._state
        if state.current and state.current.opened:
            state.story += 1
        state.current, state.invent, self._turn = None, False, None
        state.turn += 1

    def save(self) -> str:
        memory = {"told": self._memory.told, "lore": self._memory.lore}
        return self._state.model_copy(update=memory).model_dump_json()

    def _rng(self, purpose: str) -> random.Random:
        state = self._state
        return random.Random(f"{self._seed} {self._channel} {state.story} {state.turn} {purpose}")

    def _story(self) -> Story:
        state = self._state
        if state.current is None:
            state.current = self._plan_story()
        return state.current

    def _plan_story(self) -> Story:
        rng = self._rng("plan")
        for _ in range(_MAX_PLANS):
            story = plan_story(self._persona, self._world, self._state, rng)
            drawn = (story.title, story.thing, story.visitor, story.guest)
            if not any(map(self._blocks, (*drawn, *story.places))):
                break
        if self._blocks(story.last_words):
            story.last_words = ""
        return story

    def _plan_turn(self) -> _Turn:
        state = self._state
        if state.invent and not state.suggestions:
            kind = [*prompts.INVENTIONS][state.story % len(prompts.INVENTIONS)]
            request, opening = prompts.INVENTIONS[kind]
            return _Turn("invention", self._job(request, opening, (8, 4, 14)), kind)
        story = self._story()
        if story.step == len(story.steps):
            return _Turn("close")
        # The title is settled before the first word airs, and stays.
        if not (self._guided or story.title_asked or story.opened):
            plot = " ".join(step.what for step in story.steps[1:4] if not self._blocks(step.what))
            return _Turn("title", self._job(f"{plot}\n{prompts.TITLE_REQUEST}", "", (12, 1, 24)))
        if self._shorten(story):
            return self._scene("step", story, story.steps[story.step])
        if state.suggestions and story.step:
            text = state.suggestions[0]
            step = suggestion_step(text, story, self._rng("aside"), state.cast)
            return self._scene("suggestion", story, step, value=text)
        if story.step and not story.begun and (name := due_fact(state.facts, state.turn)):
            value = state.facts[name].value
            return self._scene("fact", story, fact_step(name, value, story), name, value)
        return self._scene("step", story, story.steps[story.step])

    def _scene(
        self,
        kind: Literal["step", "suggestion", "fact"],
        story: Story,
        step: Step,
        key: str = "",
        value: str = "",
    ) -> _Turn:
        replies = [exchange.reply for exchange in story.history]
        known = " ".join((self._persona.premise, *self._state.cast, *story.places))
        known += f" {story.visitor} {story.guest} {story.thing}"
        cue = f"{' '.join(replies[-1:])} {value}"
        in_prompt = " ".join((*replies, *story.recalled, *story.summary))
        recalled = self._memory.recall(cue, in_prompt, known, is_english(self._persona))
        what = prompts.ANY_SCENE if self._blocks(step.what) else capital(step.what)
        recalled += self._lore(story, f"{cue} {what} {step.opening}")
        request = f"Next scene: {what}" if replies else what
        if recalled:
            request = f"Remember: {' '.join(recalled)}\n{request}"
        openings = [step.opening, capital(story.hero)] if self._guided else []
        if story.tries > 1 or (story.begun and kind == "step"):
            # The opening has been told already, or it may be what keeps failing.
            del openings[:1]
        opening = next((each for each in openings if can_open(each, self._blocks)), "")
        if story.tries:
            request += " Tell it another way." if story.tries > 1 else " Keep it simple."
        # In some scripts the quick first turn has too few tokens for one whole sentence.
        if not self._memory.told and not story.tries:
            length = _FIRST_LENGTH
        elif not self._guided:
            length = _FREE_LENGTH
        else:
            edge = kind == "step" and story.step in (0, len(story.steps) - 1)
            length = _SHORT_LENGTH if edge else _GUIDED_LENGTH
        return _Turn(kind, self._job(request, opening, length), key, value, tuple(recalled))

    def _lore(self, story: Story, cue: str) -> list[str]:
        """Lore without keys is about its owner, so it comes only in a story that has them."""
        entries = (
            entry
            for one in self._world.cast
            for entry in one.lore
            if entry.keys or (story.step and short_name(one.name) in (story.hero, story.friend))
        )
        return triggered(entries, cue, _LORE_CHARACTERS, " ".join(story.recalled), self._blocks)

    def _job(self, request: str, opening: str, length: tuple[int, int, int]) -> TextJob:
        story = self._state.current
        return TextJob(
            slot=self._channel,
            system=prompts.system_prompt(self._persona, self._world, self._state),
            request=prompts.in_language(request, self._persona),
            history=tuple(story.history) if story else (),
            opening=opening,
            target_tokens=length[0],
            min_tokens=length[1],
            max_tokens=length[2],
            sampling=prompts.sampling(self._persona),
            seed=self._rng("sample").getrandbits(31),
            banned=prompts.banned_phrases(self._persona),
        )

    def _keep_invention(self, kind: str, kept: Sequence[str]) -> None:
        state = self._state
        pool = dict.fromkeys((*state.invented.get(kind, ()), *kept))
        state.invented[kind], state.invent = [*pool][-_MAX_INVENTED:], False

    def _remember(self, story: Story, turn: _Turn, request: str, kept: Sequence[str]) -> None:
        self._memory.add(kept)
        story.history.append(Exchange(request, join_sentences(kept)))
        story.recalled += turn.recalled
        if turn.kind == "suggestion" and turn.value not in story.ideas:
            story.ideas.append(turn.value)  # A story's asides and steps are bounded.

        def size() -> int:
            return sum(len((old.request + old.reply).encode()) for old in story.history)

        if size() <= _HISTORY_BYTES:
            return
        # A trim costs a whole prefill, so it takes half at once and comes seldom.
        while len(story.history) > 1 and size() > _HISTORY_BYTES // 2:
            reply = story.history.pop(0).reply
            story.summary += split_sentences(reply, self._persona.language_tag)[:1]
        del story.summary[2 : 2 - _SUMMARY_SENTENCES]
        story.recalled = [s for s in story.recalled if any(s in e.request for e in story.history)]

    def _moves_plot(self, story: Story, turn: _Turn) -> bool:
        """Past a limit an aside takes a step's place, so that stories still end."""
        return turn.kind == "step" or story.asides >= _MAX_ASIDES + self._persona.detours

    def _ends(self, story: Story, turn: _Turn) -> bool:
        return story.step == len(story.steps) - 1 and self._moves_plot(story, turn)

    def _advance(self, story: Story, turn: _Turn) -> None:
        state = self._state
        if turn.kind == "suggestion":
            state.suggestions.remove(turn.value)
        elif turn.kind == "fact" and (fact := state.facts.get(turn.key)):
            fact.told, fact.told_at = turn.value, state.turn
        story.tries = 0
        if self._moves_plot(story, turn):
            story.step, story.begun = story.step + 1, False
        else:
            story.asides += 1
        state.invent = False

    def _fail(self, story: Story, turn: _Turn) -> None:
        story.tries += 1
        if story.tries >= _MAX_TRIES:
            self._advance(story, turn)

    def _passages(self, story: Story, sentences: Sequence[str]) -> list[Passage]:
        state = self._state
        over = story.step == len(story.steps)
        grouper = Grouper(story.pending, quick_start=not story.opened)
        texts = [text for sentence in sentences for text in grouper.add(sentence)]
        if over or not (story.opened or texts):
            texts += grouper.flush()
        story.pending = list(grouper.pending)
        guests = [Person(name) for name in (story.visitor, story.guest) if name]
        roles = give_roles(self._persona, people_of(self._world.cast), guests)
        names = [*state.cast, *(one.name for one in guests)]
        passages = []
        for at, text in enumerate(texts, 1):
            lines, story.quote = cast_lines(text, self._persona, story.quote, names, roles)
            story.view = follow(text, story, self._world)
            passages.append(
                Passage(
                    text=text,
                    lines=lines,
                    scene=describe(text, story, self._world, self._persona),
                    story=state.story,
                    title=story.title,
                    opens_story=not story.opened,
                    closes_story=over and at == len(texts),
                    view=in_view(text, story, self._world, self._persona),
                )
            )
            story.opened = True
        if over:
            if story.opened and story.title:
                state.chronicle = [*state.chronicle, story.title][-3:]
            self.new_story()
            state.invent = self._guided
        elif story.quote and not story.pending:
            story.quote = None  # One lost closing mark must not give the narration away.
        return passages
