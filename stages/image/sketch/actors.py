"""Reads who is in a picture, and settles what their description leaves open."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from stages.image.protocol import Figure
from stages.image.sketch.reading import COUNTS, DETERMINERS, nouns, singular, split
from stages.image.sketch.tables import Creature, Traits, about_people, creatures
from stages.image.sketch.vectors import COLOURS
from stages.image.sketch.words import LANDMARKS

_SKINS = {"pale": "f8d8c0", "fair": "f2c7a5", "olive": "d8a878", "tan": "c08858"}
_SKINS |= {"brown": "a06c44", "dark": "744830"}
_HAIRS = ("2c2430", "2c2430", "4a2c28", "7a4830", "b85c30", "e0b858")
_STYLES = {
    "female": ("long", "bob", "bun", "curly", "plaits", "ponytail"),
    "male": ("short", "short", "spiky", "curly"),
    "": ("short", "bob", "curly", "spiky"),
}
_JOINS = {"in", "with", "wearing", "who", "that", "which", "whose", "of", "from", "and"}
# "A lion tamer" is no lion.
_HANDLERS = {"tamer", "keeper", "walker", "trainer", "hunter", "farmer", "owner"}
_PLURALS = {"men", "women", "children", "mice", "geese", "wolves", "elves", "oxen", "fishermen"}


@dataclass(frozen=True)
class Actor:
    creature: Creature | None
    """`None` for a person or a robot."""
    traits: Traits
    speaks: bool = False
    picture: Path | None = None

    @property
    def kind(self) -> str:
        if self.creature:
            return self.creature.name
        return "robot" if self.traits.get("made") else "person"

    @property
    def moves(self) -> str:
        return self.creature.moves if self.creature and not self.picture else ""


def _beings() -> set[str]:
    return {*creatures(), *about_people("nouns")}


def _colour(words: list[str]) -> str:
    colours = about_people("colours")
    return next((colours[word] for word in reversed(words) if word in colours), "")


def _said(words: list[str]) -> tuple[Creature | None, dict[str, str]]:
    """The creature is in the first phrase, so "a girl with a cat" is a girl."""
    beings = dict(nouns(words, _beings()))
    start = min(beings, default=0)
    ends = (at for at, word in enumerate(words) if at > start and word in {".", *_JOINS})
    end = next(ends, len(words))
    creature, traits = None, dict[str, str]()
    for at, word in nouns(words[:end], _beings()):
        if word not in creatures():
            traits |= about_people("nouns")[word]
        elif _HANDLERS.isdisjoint(words[at + 1 : at + 2]) and words[at - 1 : at] != ["teddy"]:
            creature = creatures()[word]
    if (own := _colour(words[:end])) and (creature or "made" in traits):
        traits["fur" if creature else "coat"] = own
    for at, word in enumerate(words):
        before = words[max(at - 2, 0) : at]
        for section, paint in (("marks", ""), ("clothes", "coat"), ("hats", "cloth")):
            if known := singular(word, about_people(section)):
                traits |= about_people(section)[known]
                traits |= {paint: _colour(before)} if paint and _colour(before) else {}
        if word in ("hair", "haired", "curls", "beard"):
            traits |= {"hair": _colour(before)} if _colour(before) else {}
            traits |= {"hair": _HAIRS[0]} if "dark" in before else {}
            if length := next((each for each in before if each in ("long", "short")), ""):
                traits["style"] = length
        elif word in ("skin", "skinned") and (tones := [w for w in before if w in _SKINS]):
            traits["skin"] = _SKINS[tones[0]]
        elif word == "in" and (worn := _colour(words[at + 1 : at + 2])):
            traits["coat"] = worn
    if creature and "made" in traits:
        traits.setdefault("fur", "a4b4c8")
    return creature, traits


def read_actor(figure: Figure, world: str) -> Actor:
    """The same for the same name, look and world, whatever else is in the picture."""
    name, look = split(figure.name), split(figure.look)
    # "Captain Reyes" and "the fox" say what their bearers are, but "Robin" does not.
    titled = name if figure.name[:1].islower() or len(name) > 1 or not look else []
    creature, said = _said(look)
    named_creature, named = _said(titled)
    if not any(nouns(look, _beings())):
        creature = named_creature
    said = named | said | ({"sex": figure.sex} if figure.sex else {})
    rng = random.Random(f"{world}\n{' '.join(name)}".encode(errors="replace"))
    turn = rng.randrange(1200)
    if figure.rank is not None:
        turn = random.Random(world.encode(errors="replace")).randrange(1200) + figure.rank
    sex, age = said.get("sex", ""), said.get("age", "")
    coats = creature.coats.split() if creature else []
    traits = {
        "coat": COLOURS[turn % len(COLOURS)],
        "trim": rng.choice(("fff0d0", "f8d060", "fff0d0", "f0a088")),
        "trousers": rng.choice(("38405c", "5a4438", "40587c", "484850")),
        "skin": rng.choice([*_SKINS.values()]),
        "hair": "dcdce0" if age == "old" else rng.choice(_HAIRS),
        "style": rng.choice(_STYLES[sex]),
        "build": rng.choice(("", "", "slim", "stout")) if age != "child" else "",
        "outfit": rng.choice(("dress", "dress", "coat") if sex == "female" else ("shirt", "coat")),
        "model": str(turn % 3),
        "fur": coats[turn % len(coats)] if coats else "",
    }
    if age == "old":
        traits |= {
            "glasses": rng.choice(("round", "")),
            "style": "bald" if sex == "male" else "bun",
        }
    if sex == "male" and age != "child":
        traits["beard"] = rng.choice(("", "", "full", "moustache"))
    if creature and not creature.face and not titled:
        # Two of a kind may share a coat, so one that has a name of its own has a hat too.
        traits["hat"] = ("cap", "bobble", "bow" if sex != "male" else "brim", "top")[turn % 4]
    traits["cloth"] = said.get("coat", traits["coat"])
    return Actor(creature, traits | said, figure.speaks, figure.picture)


def find_figures(text: str) -> list[Figure]:
    """Those whom plain words name, each once, unless the words count several."""
    words = split(text)
    found = dict(nouns(words, _beings()))
    figures: dict[str, list[Figure]] = {}
    for at, word in found.items():
        # A flock is part of the sky.
        if at + 1 in found or words[at] in LANDMARKS["birds"].split():
            continue
        start = at
        while start and at - start < 3 and words[start - 1] not in {".", *DETERMINERS, *_JOINS}:
            start -= 1
            if start in found and start < at - 1:
                start += 1
                break
        end = at + 1
        if words[end : end + 1] in (["in"], ["with"], ["wearing"]):
            stops = (n for n in range(end, len(words)) if words[n] == "." or n in found)
            end = min(next(stops, len(words)), at + 10)
        several = 2 if word != words[at] or word in _PLURALS else 1
        count = COUNTS.get(words[start - 1], several) if start else several
        figure = Figure(f"the {word}", " ".join(words[start:end]))
        group = [replace(figure, rank=rank) for rank in range(count)]
        figures.setdefault(word, group if count > 1 else [figure])
    if not figures and (pronoun := next((w for w in words if w in ("she", "he")), "")):
        return [Figure(pronoun, pronoun)]
    return [figure for group in figures.values() for figure in group]
