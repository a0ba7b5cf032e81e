"""The template teller's turn of the story: where it leads, who comes into it, or what happens."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files

import regex
import yaml

from stages.settings import Settings
from stages.story.persona import Persona
from stages.story.plots import Template, fill
from stages.story.protocol import WAYS, Fork
from stages.story.state import State, Step, Story
from stages.story.words import at, bare, capital, definite, mentions
from stages.story.world import World

# A poll runs well before its turn airs, and by then viewers should know what the story is about.
_EARLIEST_STEP = 4


class _Twist(Settings):
    way: Template
    what: Template
    opening: Template


@cache
def _twists() -> tuple[_Twist, ...]:
    text = files("stages.story").joinpath("twists.yaml").read_text(encoding="utf-8")
    return tuple(map(_Twist.model_validate, yaml.safe_load(text)))


@dataclass(frozen=True)
class _Turn:
    question: str
    ways: dict[str, Callable[[], None]]
    """What taking each does to the story. The teller's own choice is the first."""


def _reword(story: Story, changes: dict[str, str]) -> None:
    changes |= {capital(old): capital(new) for old, new in changes.items()}
    either = "|".join(map(regex.escape, sorted(changes, key=len, reverse=True)))

    def changed(text: str) -> str:
        return regex.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda found: changes[found[0]], text)

    for step in story.steps[story.step :]:
        step.what, step.opening = changed(step.what), changed(step.opening)
    story.last_words = changed(story.last_words)


def _go_to(story: Story, place: str) -> None:
    old, story.places[-1] = story.places[-1], place
    _reword(story, {at(old): at(place), old: place})


def _meet(story: Story, visitor: str) -> None:
    def short(name: str) -> str:
        return name if name == bare(name) else f"the {name.split()[-1]}"

    old, story.visitor = story.visitor, visitor
    _reword(story, {old: visitor, definite(old): definite(visitor), short(old): short(visitor)})


def _enters_now(story: Story, name: str) -> bool:
    """The next scene is the first to speak of it, so it can still be another."""
    before = (f"{step.what} {step.opening}" for step in story.steps[: story.step])
    if mentions(" ".join((story.title.lower(), story.title, *before)), [name]):
        return False
    step = story.steps[story.step]
    return bool(mentions(f"{step.what} {step.opening}", [name]))


class TemplateForks:
    """`Forks`, with one in each story. They need no model, for a small one could invent none."""

    def __init__(
        self, persona: Persona, world: World, state: State, seed: str, blocks: Callable[[str], bool]
    ) -> None:
        self._persona, self._world, self._state = persona, world, state
        self._seed, self._blocks = seed, blocks

    def offer(self, wanted: bool) -> Fork | None:
        if not (wanted and (turn := self._turn())):
            return None
        return Fork(self._state.story, turn.question, tuple(sorted(turn.ways)))

    def take(self, among: Sequence[str]) -> str:
        turn, story = self._turn(), self._state.current
        assert turn and story
        way = next(each for each in turn.ways if each in among)
        turn.ways[way]()
        story.forked = True
        return way

    def _turn(self) -> _Turn | None:
        story = self._state.current
        if not story or story.forked or story.begun or story.tries or not story.opened:
            return None
        last = len(story.steps) - 1
        if not min(_EARLIEST_STEP, last - 1) <= story.step < last:
            return None
        rng = random.Random(f"{self._seed} {self._state.story} fork")
        persona, setting = self._persona, self._world.setting
        if _enters_now(story, far := story.places[-1]):
            own = self._world.places[1:]
            places = (
                own if persona.places and len(own) > WAYS else (*own, *setting.offers("places"))
            )
            if len(found := self._with_others(far, places, story.places, rng)) > 1:
                ways = {capital(each): partial(_go_to, story, each) for each in found}
                return _Turn("Where does the story lead?", dict(ways))
        if _enters_now(story, story.visitor):
            visitors = persona.visitors or setting.offers("visitors")
            taken = (story.visitor, story.guest, *self._state.cast)
            if len(found := self._with_others(story.visitor, visitors, taken, rng)) > 1:
                ways = {capital(each): partial(_meet, story, each) for each in found}
                return _Turn("Who comes into the story?", dict(ways))
        return self._twist(story, rng) if self._is_last_chance(story) else None

    def _with_others(
        self, planned: str, pool: Sequence[str], taken: Sequence[str], rng: random.Random
    ) -> list[str]:
        by_head = {each.split()[-1]: each for each in pool if not self._blocks(each)}
        heads = {each.split()[-1] for each in taken if each.strip()}
        free = [each for head, each in by_head.items() if head not in heads]
        return [planned, *rng.sample(free, min(len(free), WAYS - 1))]

    def _is_last_chance(self, story: Story) -> bool:
        later = (story.model_copy(update={"step": step}) for step in range(len(story.steps) - 1))
        return not any(
            _enters_now(each, name)
            for each in later
            if each.step > story.step
            for name in (story.places[-1], story.visitor)
        )

    def _twist(self, story: Story, rng: random.Random) -> _Turn | None:
        def happen(step: Step) -> None:
            story.steps.insert(story.step, step)

        ways: dict[str, Callable[[], None]] = {}
        for twist in rng.sample(_twists(), len(_twists())):
            parts = (twist.way, twist.what, twist.opening)
            way, what, opening = (fill(each, {"hero": story.hero}, rng) for each in parts)
            whole = f"{way}. {what} {opening}"
            if len(ways) < WAYS and self._world.setting.allows(whole) and not self._blocks(whole):
                ways[way] = partial(happen, Step(what=what, opening=opening))
        return _Turn("What happens now?", ways) if len(ways) > 1 else None
