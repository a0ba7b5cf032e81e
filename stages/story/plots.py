"""The shape of a story: beats, written as templates."""

import random
from collections.abc import Mapping
from typing import Annotated

import regex
from pydantic import AfterValidator, Field

from stages.settings import Settings
from stages.story.words import at, capital

SLOTS = ("hero", "friend", "visitor", "a_visitor", "thing", "a_thing", "home", "place", "far")
WORK_SLOTS = ("work", "working", "verb", "job", "a_job", "case", "a_case")
"""Only some premises fill these."""
_SLOT = regex.compile(r"\{([^{}]*)\}")
_CHOICE = regex.compile(r"\[([^\[\]]*)\]")
_AT_PLACE = regex.compile(r"\b[Aa]t(?= \{(home|place|far)\})")
_SENTENCE_START = regex.compile(r'(?:^"?|[.!?] "?|[.!?]" (?=\{))\K\{[^{}]*\}')


def _known_slots(template: str) -> str:
    for name in _SLOT.findall(template):
        if name not in (known := SLOTS + WORK_SLOTS):
            raise ValueError(f"{{{name}}} is not a slot; use one of {', '.join(known)}")
    # A trailing space would be a token of its own, which derails a model.
    return template.strip()


Template = Annotated[str, Field(max_length=400), AfterValidator(_known_slots)]


class Beat(Settings):
    """One scene. `{hero}` is a slot, and `[this|that]` is a random choice."""

    what: Template = Field(min_length=1)
    """What the model is asked to write."""
    opening: Template = ""
    """The scene's first words. End in mid-sentence, so that the model has something to decide."""
    pause: bool = False
    """A detour may follow: the hero and the friend are together, and nothing is urgent."""


class Plot(Settings):
    title: Template = Field(min_length=1)
    """The story's title. It may hold slots and choices, as a beat does."""
    beats: tuple[Beat, ...] = Field(min_length=1, max_length=24)
    """From the event that starts the story to the one that settles it."""
    gentle: bool = True
    """False keeps it off a `gentle` channel."""


def slots_in(template: str) -> set[str]:
    return set(_SLOT.findall(template))


def _preposition(written: str, place: str) -> str:
    right = at(place).split()[0]
    return capital(right) if written.istitle() else right


def fill(template: str, slots: Mapping[str, str], rng: random.Random) -> str:
    text = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), template)
    text = _AT_PLACE.sub(lambda found: _preposition(found[0], slots[found[1]]), text)
    starts = {match.start() for match in _SENTENCE_START.finditer(text)}

    def value(slot: regex.Match[str]) -> str:
        words = slots[slot[1]]
        return capital(words) if slot.start() in starts else words

    return _SLOT.sub(value, text)
