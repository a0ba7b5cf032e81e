"""Turns what comes from outside the story, a suggestion or a live fact, into a scene."""

import random
from collections.abc import Sequence

import regex

from stages.story.echoes import gist
from stages.story.state import LiveFact, Step, Story
from stages.story.words import capital, word_set, words

_CHANGED_GAP_TURNS = 8
_UNCHANGED_GAP_TURNS = 30
_ANY_FACT_GAP_TURNS = 3
_PLACEHOLDERS = word_set(
    "unavailable unknown undefined uninitialized none null nil nan inf na notavailable nodata error"
)


def _quoted(text: str) -> str:
    """Without double quotes of its own, the text cannot end the quotation that holds it."""
    return '"' + regex.sub(r'["“”„«»]', "'", text) + '"'


def cast_of(story: Story, regulars: Sequence[str]) -> str:
    return " ".join((*regulars, story.hero, story.friend, *story.places))


def suggestion_step(
    text: str, story: Story, rng: random.Random, regulars: Sequence[str] = ()
) -> Step:
    """A small model overlooks a request, so the idea is told for it, and it writes what follows."""
    opening = rng.choice(("Just then,", "All at once,", "At that moment,"))
    if event := gist(text, story.hero, story.friend, cast_of(story, regulars)):
        opening += f" {event}. {capital(story.hero)}"
    return Step(what=f"This happens in the story: {_quoted(text)}", opening=opening)


def is_placeholder(value: str) -> bool:
    """What a sensor sends while it has no reading: `unavailable`, `NaN`, `--`."""
    said = "".join(words(value))
    return said in _PLACEHOLDERS or not (said or regex.search(r"\p{So}", value))


def due_fact(facts: dict[str, LiveFact], turn: int) -> str | None:
    """A changed fact comes soon, but a sensor that never rests cannot take the story over."""
    ages = {
        name: _UNCHANGED_GAP_TURNS if fact.told_at is None else turn - fact.told_at
        for name, fact in facts.items()
        if not is_placeholder(fact.value)
    }
    if not ages or min(ages.values()) < _ANY_FACT_GAP_TURNS:
        return None
    due = [
        (changed, age, name)
        for name, age in ages.items()
        for changed in [facts[name].value != facts[name].told]
        if age >= (_CHANGED_GAP_TURNS if changed else _UNCHANGED_GAP_TURNS)
    ]
    return max(due)[2] if due else None


def fact_step(name: str, value: str, story: Story) -> Step:
    name = " ".join(words(name))
    opening = f"{capital(story.hero)} stopped to check the {name}"
    if regex.fullmatch(r"[\w°%-][\w °%.,-]{0,60}", value):
        opening += f". It was {value.rstrip('.')}"
    return Step(what=f"The characters notice the {name}: {_quoted(value)}", opening=opening)
