"""The cast and places of a channel: those of its persona, else those that its premise names."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

import regex

from stages.story.nouns import ANIMALS, CREATURES, MEN, PEOPLE, RELATIONS, WOMEN
from stages.story.persona import Character, Persona
from stages.story.phrases import noun_phrases
from stages.story.premise import Person, Reading, read_premise
from stages.story.setting import Setting, find_setting
from stages.story.stock import stock
from stages.story.words import definite, indefinite, word_set, words

_RANKS = word_set("captain commander detective doctor inspector professor sheriff")
_MOST_CAST = 12
_SKIES = {
    "sunny": "sunny",
    "foggy": "fog|foggy|misty",
    "rainy": "rain|rainy|monsoon",
    "windy": "windy|windswept",
    "snowy": "snowy|snowbound",
    "cloudy": "cloudy",
    "stormy": "stormy",
}


@dataclass(frozen=True)
class World:
    cast: tuple[Character, ...]
    """At least one, the hero first."""
    places: tuple[str, ...]
    """At least one, home first."""
    times: tuple[str, ...]
    weather: tuple[str, ...]
    setting: Setting = field(default_factory=Setting)
    region: str = ""
    """Where all the places lie: `on the moon`."""
    visitors: tuple[str, ...] = ()
    """Those whom the premise speaks of in the plural."""
    work: Mapping[str, str] = field(default_factory=dict)
    """The slots of a plot that say what the hero does."""
    epithet: str = ""
    """Follows the hero's name as a story begins: `the midwife`."""


def is_english(persona: Persona) -> bool:
    return persona.language_tag.partition("-")[0] == "en"


def _head(phrase: str) -> str:
    return phrase.rpartition(" ")[2].lower()


def short_name(name: str) -> str:
    """`Captain Imara` is `Imara` once introduced."""
    rank, _, rest = name.partition(" ")
    return rest if rest.istitle() and rank.lower() in _RANKS else name


def _look(kind: str, setting: Setting, rng: random.Random) -> str:
    if not CREATURES.isdisjoint(words(kind)):
        return kind
    colour, clothes = rng.choice(stock().colours), rng.choice(setting.offers("clothes"))
    return f"{kind} in {indefinite(colour)} {clothes}"


def _character(person: Person, premise: str, setting: Setting, rng: random.Random) -> Character:
    who = indefinite(person.kind) if person.kind else ""
    sex = regex.search(rf"{regex.escape(person.name)}[^.]*?\b(?:(she|her)|he|his|him)\b", premise)
    rank = next((indefinite(word) for word in words(person.name) if word in PEOPLE), "")
    kind = who or rank or ("a person" if not sex else "a woman" if sex[1] else "a man")
    return Character(
        name=person.name[:80],
        who="" if person.name.startswith("the ") else who[:160],
        look=_look(kind, setting, rng)[:120],
    )


def _people(reading: Reading, premise: str, rng: random.Random) -> list[Person]:
    """Those whom the premise does not name get a name; a story needs at least a hero."""
    spare = rng.sample(stock().names, len(stock().names))
    spare.sort(key=lambda name: name in premise)

    def take(kind: str) -> str:
        def unfit(name: str) -> bool:
            return _head(kind) in (MEN if name in stock().womens_names else WOMEN)

        spare.remove(name := min(spare, key=unfit))
        return name

    people = reading.people[:_MOST_CAST] or [Person("")]
    return [Person(one.name or take(one.kind), one.kind) for one in people]


def _skies(persona: Persona, setting: Setting) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Times and weather. A rainy city is never sunny, and no snow falls in space."""
    said = {word.removesuffix("s") for word in words(persona.premise)}
    times = [time for time in stock().times if time in said]
    weather = [sky for sky, signs in _SKIES.items() if said & {*signs.split("|")}]
    return (
        persona.times or tuple(times or setting.offers("times")),
        persona.weather or tuple(weather or setting.offers("weather")),
    )


def build_world(persona: Persona) -> World:
    """The same for the same persona, so that a character's look never changes."""
    premise = persona.premise
    if not is_english(persona):
        cast = persona.cast or (Character(name="the main character"),)
        return World(cast, persona.places or ("their home",), *_skies(persona, Setting()))

    rng, reading = random.Random(premise), read_premise(premise)
    people = [] if persona.cast else _people(reading, premise, rng)
    kinds = [one.kind for one in people] or [_plain_kind(one) for one in persona.cast]
    setting = find_setting(
        " ".join((premise, persona.scenery, *persona.places[:1])),
        animals=all(not ANIMALS.isdisjoint(words(kind)) for kind in kinds),
    )
    cast = tuple(_character(one, premise, setting, rng) for one in people) or tuple(
        one if one.look else one.model_copy(update={"look": _look(kind, setting, rng)})
        for one, kind in zip(persona.cast, kinds, strict=True)
    )
    home = next((each.home for each in setting.backdrops if each.home), "the house")
    role = _head(people[0].kind) if people and " " not in people[0].name else ""
    return World(
        cast,
        tuple(map(definite, persona.places or reading.places)) or (home,),
        *_skies(persona, setting),
        setting=setting,
        region="" if persona.places else reading.region,
        visitors=tuple(reading.visitors),
        work=reading.work,
        epithet=f"the {role}" if role and role not in RELATIONS else "",
    )


def _plain_kind(character: Character) -> str:
    return (noun_phrases(character.who) or noun_phrases(character.name) or ["a person"])[0]
