"""Reads who is in a picture, and settles what their description leaves open."""

import random
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from stages.image.protocol import Figure
from stages.image.sketch.reading import COUNTS, DETERMINERS, first, nouns, singular, split
from stages.image.sketch.tables import Creature, Traits, about_people, creatures, things
from stages.image.sketch.vectors import COLOURS
from stages.image.sketch.words import LANDMARKS, REGIONS

_SKINS = {"pale": "f8d8c0", "fair": "f2c7a5", "olive": "d8a878", "tan": "c08858"}
_SKINS |= {"brown": "a06c44", "dark": "744830"}
_USUAL_SKINS = {"east": ("fair", "olive"), "desert": ("olive", "tan", "brown")}
_USUAL_SKINS |= {"africa": ("brown", "dark"), "india": ("tan", "brown")}
_HAIRS = ("2c2430", "2c2430", "4a2c28", "7a4830", "b85c30", "e0b858")
_NATURAL = {"d4483e": "c05828", "f2bc3c": "e0b858", "946444": "7a4830", "3c3846": "2c2430"}
"""Red hair is not the red of a coat."""
_STYLES = {
    "female": ("long", "bob", "bun", "ringlets", "plaits", "ponytail"),
    "male": ("short", "short", "spiky"),
    "": ("short", "curly", "spiky"),
}
_CUTS = {"spiky": {"spiky", "messy", "wild", "unruly"}, "long": {"long"}, "short": {"short"}}
_JOINS = {"in", "with", "wearing", "who", "that", "which", "whose", "of", "from", "and"}
# "A lion tamer" is no lion.
_HANDLERS = {"tamer", "keeper", "walker", "trainer", "hunter", "farmer", "owner"}
_PRONOUNS = {"she": "female", "her": "female", "female": "female"}
_PRONOUNS |= {"he": "male", "his": "male", "male": "male"}
_ALONE: tuple[list[str], ...] = ([], ["."], ["and"], ["build"], ["frame"], ["figure"], ["with"])
WORN = ("hats", "clothes", "neckwear", "marks")
"""The sections of `people.yaml` whose words are things that one has on."""
_DRESS = ("outfit", "hat", "glasses", "made")
_LONG_AGO = re.compile(
    r"(?i)\b(in (1[0-6]|[1-9])\d\d|ancient (rome|greece|egypt|china)|medieval)\b"
)
_PELT = re.compile(r"\bwith an? (\w+,? ){1,3}coat\b")
_HER_NAME = re.compile(r"[A-Z]\w+(a|elle|ette|ine|lyn)\b")
"""A guess, for someone of whom nothing else is known."""
_PAIRS = re.compile(r"\b(bow(?= tie)|guinea(?= pig)|sea(?= lion)|red(?= panda)|lab(?= coat)) (\w+)")
_OWNED = re.compile(r"(?i)(?:^|(?<=\. ))(?:her|his) (?=([^.,;]*))")
_LONGEST_LOOK = 1000
_PLURALS = {"men", "women", "children", "mice", "geese", "wolves", "elves", "oxen", "fishermen"}


@dataclass(frozen=True)
class Actor:
    creature: Creature | None
    """`None` for a person or a robot."""
    traits: Traits
    speaks: bool = False
    picture: Path | None = None
    upright: bool = True
    """On two legs, with arms to pose."""
    pose: str = ""
    face: str = ""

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
    if {"with", "her", "his"} & {*words[max(start - 2, 0) : start]}:
        end = 0
    for at, word in nouns(words[:end], _beings()):
        if word not in creatures():
            traits |= about_people("nouns")[word]
        elif _HANDLERS.isdisjoint(words[at + 1 : at + 2]) and words[at - 1 : at] != ["teddy"]:
            creature = creatures()[word]
    if (own := _colour(words[:end])) and (creature or "made" in traits):
        traits["fur" if creature else "coat"] = own
    for at, word in enumerate(words):
        before = words[max(at - 2, 0) : at]
        # "An old coat" and "round glasses" say nothing of whoever wears them.
        if word in about_people("bodies") and (at < end or words[at + 1 : at + 2] in _ALONE):
            traits |= about_people("bodies")[word]
        if word in _PRONOUNS:
            traits.setdefault("sex", _PRONOUNS[word])
        for section, paint in (
            ("marks", ""),
            ("clothes", "coat"),
            ("hats", "cloth"),
            ("neckwear", "tied"),
        ):
            if known := singular(word, about_people(section)):
                traits |= about_people(section)[known]
                traits |= {paint: _colour(before)} if paint and _colour(before) else {}
        if word == "hat":
            kinds = about_people("kinds of hat")
            traits["hat"] = next((kinds[each] for each in before if each in kinds), traits["hat"])
        elif word in ("hair", "haired", "curls", "braids", "beard", "moustache", "mustache"):
            if colour := _colour(before):
                traits["hair"] = _NATURAL.get(colour, colour)
            traits |= {"hair": _HAIRS[0]} if "dark" in before else {}
            cut = {*words[max(at - 5, 0) : at]} if word in ("hair", "haired", "curls") else set()
            if cut & {"curly", "wavy", "frizzy"}:
                traits["style"] = "ringlets" if "long" in cut else "curly"
            elif length := next((name for name, said in _CUTS.items() if cut & said), ""):
                traits["style"] = length
        elif word in ("skin", "skinned") and (tones := [w for w in before if w in _SKINS]):
            traits["skin"] = _SKINS[tones[0]]
        elif word in ("fur", "furred", "feathers", "scales", "wool") and _colour(before):
            traits["fur"] = _colour(before)
        elif word in ("body", "casing", "exterior", "plating") and "made" in traits:
            traits |= {"coat": _colour(before)} if _colour(before) else {}
        elif word == "in" and (worn := _colour(words[at + 1 : at + 2])):
            traits["coat"] = worn
    if creature and "made" in traits:
        traits.setdefault("fur", "a4b4c8")
    return creature, traits


def _first_phrase(text: str) -> list[str]:
    return [*takewhile(lambda word: word not in _JOINS, split(text))]


def _come_alive(look: str) -> tuple[Creature, dict[str, str]] | None:
    """The thing that a look calls its bearer, as in "a red kettle with a whistle"."""
    found = None
    for sentence in look.split(". "):
        words = _first_phrase(sentence)
        beings = (word for _, word in nouns(words, _beings()))
        if any(word in creatures() or about_people("nouns")[word] for word in beings):
            return None
        noun = next((word for word in reversed(words) if word != "."), "")
        aloft = about_people("aloft").get(noun)
        art = aloft or about_people("alive").get(noun) or (noun in things() and things()[noun].art)
        worn = any(noun in about_people(part) for part in WORN)
        if art and not worn and not found and words[0] in ("a", "an", "the"):
            creature = Creature(noun, 56, head=0.5, moves="flies" if aloft else "", thing=art)
            found = creature, {"fur": _colour(words)}
    return found


def _unowned(look: str) -> str:
    """In "his little sister" the pronoun is someone else, but in "her long hair" it is not."""

    def reworded(found: re.Match[str]) -> str:
        return "a " if any(nouns(_first_phrase(found[1])[-1:], _beings())) else found[0]

    return _OWNED.sub(reworded, look)


def _described(look: str) -> tuple[Creature | None, dict[str, str]]:
    """Later phrases add what the first leaves out, as in "a young woman, baker"."""
    years = re.search(r"(\d{1,3})[- ]years?[- ]old", look)
    look = re.sub(r"\byears?[- ]old\b|\bmiddle[- ]aged\b", "", _unowned(look))
    look = _PAIRS.sub(r"\1\2", look.replace("artificial intelligence", "AI"))
    look = re.sub(r"(?i)german shepherd|border collie|great dane", "dog", look)
    creature, traits = _said(split(look))
    if not creature and (thing := _come_alive(look)):
        return thing[0], traits | thing[1]
    human = "sex" in traits and any(
        about_people("nouns")[word].keys() & {"sex", "age"}
        for _, word in nouns(split(look.partition(". ")[0]), about_people("nouns"))
    )
    # What comes after "with" is had, as in "a pirate with a patch, and a parrot".
    for phrase in re.split(r"[.,;] ", re.sub(r" with [^.;]*", "", look))[1:]:
        words = split(phrase)
        if min(dict(nouns(words, _beings())), default=9) > 3:
            continue
        other, more = _said(words)
        traits = {key: more[key] for key in _DRESS if key in more} | traits
        if other and not human and (not creature or creature.name in ("monster", "bird")):
            creature, traits = other, more | traits
    haunted = re.search(r"\b(?:ghost|spirit) of (.*)|\bghost(?:ly)? (\w+)", look)
    if haunted and (dead := _said(split(haunted[1] or haunted[2]))[0]):
        creature, traits["fur"] = dead, "d0ecf4"
    if years:
        age = int(years[1])
        traits["age"] = "child" if age < 14 else "old" if age > 64 else ""
    return creature, traits


def _kin(world: str) -> Creature | None:
    """In a story of beavers, someone who is only named is a beaver too."""
    words = split(world)
    at, word = next(nouns(words, _beings()), (0, ""))
    several = word and (words[at] != word or word in _PLURALS)
    return creatures().get(word) if several else None


def read_actor(figure: Figure, world: str) -> Actor:
    """The same for the same name, look and world, whatever else is in the picture."""
    name, look = split(figure.name), split(figure.look)
    # "Captain Reyes" and "the fox" say what their bearers are, but "Robin" does not.
    titled = name if figure.name[:1].islower() or len(name) > 1 or not look else []
    creature, said = _described(figure.look[:_LONGEST_LOOK])
    named_creature, named = _said(titled)
    if not any(nouns(look, _beings())):
        creature = creature or named_creature
        if not creature and not any(nouns(titled[-1:], _beings())):
            creature = _kin(world)
    said = named | said | ({"sex": figure.sex} if figure.sex else {})
    if creature and "coat" in said and _PELT.search(figure.look):
        said = {"fur": said["coat"]} | {
            k: v for k, v in said.items() if k not in ("coat", "outfit")
        }
    if not creature and _HER_NAME.match(figure.name):
        said.setdefault("sex", "female")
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
        "style": rng.choice(_STYLES[sex]),
        "build": rng.choice(("", "", "slim", "stout")) if age not in ("child", "teen") else "",
        "outfit": rng.choice(("dress", "dress", "coat") if sex == "female" else ("shirt", "coat")),
        "model": str(turn % 3 if figure.rank is not None else rng.randrange(3)),
        "fur": coats[turn % len(coats)] if coats else "",
    }
    traits |= _colouring(said, first(split(world), REGIONS), rng)
    if _LONG_AGO.search(world):
        traits["outfit"] = "robe"
    # A look that goes into detail would have named glasses or a beard.
    sketchy = not {"with", "young"} & {*look}
    if age == "old":
        traits["glasses"] = rng.choice(("round", "")) * sketchy
        traits["style"] = "bun" if sex != "male" else "short" if "hair" in look else "bald"
    if sex == "male" and age not in ("child", "teen"):
        traits["beard"] = rng.choice(("", "", "full", "moustache")) * sketchy
    has_name = not figure.name.removeprefix("The ").islower()
    upright = not creature or _stands(creature, said, has_name)
    if creature and upright:
        traits |= {"outfit": "fur", "build": "", "glasses": "", "beard": ""}
    elif creature and has_name and not creature.thing:
        # Two of a kind may share a coat, so one that has a name of its own has a hat too.
        traits["hat"] = ("cap", "bobble", "bow" if sex != "male" else "brim", "top")[turn % 4]
    traits["cloth"] = said.get("coat", traits["coat"])
    traits["tied"] = COLOURS[(turn + 2) % len(COLOURS)]
    if sex == "female" and said.get("style") in ("short", "spiky"):
        said["style"] = "bob"
    return Actor(creature, traits | said, figure.speaks, figure.picture, upright)


def _colouring(said: Traits, region: str, rng: random.Random) -> Traits:
    """Hair must stand out from the skin, or the face is lost in it."""
    skins = [_SKINS[name] for name in _USUAL_SKINS.get(region, _SKINS)]
    hairs = ["dcdce0"] if said.get("age") == "old" else _HAIRS[:1] if region else _HAIRS
    pairs = [(said.get("skin", skin), said.get("hair", hair)) for skin in skins for hair in hairs]
    fair = said.get("hair") in ("c05828", "e0b858") and "skin" not in said
    pairs = [(_SKINS["pale"], said["hair"])] if fair else pairs
    pairs = [pair for pair in pairs if _stands_out(*pair)] or pairs
    skin = rng.choice([*dict(pairs)])
    return {"skin": skin, "hair": rng.choice([hair for own, hair in pairs if own == skin])}


def _stands_out(skin: str, hair: str) -> bool:
    darker = sum(bytes.fromhex(skin)) - sum(bytes.fromhex(hair))
    return darker > 100 or (darker < 0 and hair not in _HAIRS)


def _stands(creature: Creature, said: Traits, named: bool) -> bool:
    """An animal gets up on two legs for clothes or a trade, and a wild one for a name too."""
    if not creature.face:
        return False
    dressed = not said.keys().isdisjoint(("outfit", "glasses", "hat"))
    return dressed or not (creature.art or creature.layers) or (named and not creature.pet)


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
        group = [
            Figure(f"{figure.name} {'i' * rank}", figure.look, rank=rank) for rank in range(count)
        ]
        figures.setdefault(word, group if count > 1 else [figure])
    if not figures and (pronoun := next((w for w in words if w in ("she", "he")), "")):
        return [Figure(pronoun, pronoun)]
    return [figure for group in figures.values() for figure in group]
