"""Turns what comes from outside the story, a suggestion or a live fact, into a scene."""

import random

import regex

from stages.story.phrases import noun_phrases
from stages.story.state import LiveFact, Step, Story
from stages.story.words import COMMON, capital, mentions, word_set, words

_CHANGED_GAP_TURNS = 8
_UNCHANGED_GAP_TURNS = 30
_ANY_FACT_GAP_TURNS = 3
_ASKING = word_set("add bring give happen maybe please put start story suggest tell want")


def _quoted(text: str) -> str:
    """Without double quotes of its own, the text cannot end the quotation that holds it."""
    return '"' + regex.sub(r'["“”„«»]', "'", text) + '"'


def suggestion_step(text: str, story: Story, rng: random.Random) -> Step:
    """A small model overlooks a request, so the idea's subject goes into its mouth too."""
    cast = [story.hero, story.friend]
    subjects = [
        regex.sub(r"^(?:my|your|his|her|its|their) ", "the ", phrase)
        for phrase in noun_phrases(text)
        if not mentions(phrase, cast) and phrase.split()[-1] not in _ASKING
    ]
    lead = rng.choice(("Just then,", "All at once,", "At that moment,"))
    if subjects and text.lower().startswith(subjects[0].lower()):
        opening = f"{lead} {subjects[0]}"
    elif subjects:
        opening = f"{lead} {story.hero} {rng.choice(('saw', 'noticed'))} {subjects[0]}"
    else:
        skip = COMMON | _ASKING | set(words(" ".join(cast)))
        topic = [word for word in words(text) if word not in skip][-2:]
        opening = f"{lead} there was a surprise: {' '.join(topic)}"[:120] if topic else lead
    return Step(what=f"This happens in the story: {_quoted(text)}", opening=opening)


def due_fact(facts: dict[str, LiveFact], turn: int) -> str | None:
    """A changed fact comes soon, but a sensor that never rests cannot take the story over."""
    ages = {
        name: _UNCHANGED_GAP_TURNS if fact.told_at is None else turn - fact.told_at
        for name, fact in facts.items()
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
