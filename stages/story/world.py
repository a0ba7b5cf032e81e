"""The cast and places of a channel: those of its persona, else those that its premise names."""

import random
from dataclasses import dataclass

import regex

from stages.story.persona import Character, Persona
from stages.story.phrases import noun_phrases, proper_names
from stages.story.stock import stock
from stages.story.words import bare, definite, indefinite, word_set, words

_CREATURES = word_set("""
    alien android badger bear bee bird cat crab crow deer dinosaur dog dolphin dragon duck elephant
    fairy fish fox frog ghost giant goat goblin hedgehog horse kitten lion monkey monster mouse
    octopus otter owl parrot penguin pig puppy rabbit rat raven robot seal sheep snail spider
    squirrel tiger troll turtle unicorn whale wolf
""")
_PEOPLE = word_set("""
    apprentice artist astronaut baker boy brother captain chef child cook cowboy daughter detective
    doctor driver engineer explorer farmer father friend girl grandfather grandmother granny hunter
    inventor keeper king knight librarian man mechanic merchant monk mother musician nurse pilot
    pirate prince princess queen reporter sailor samurai scientist sheriff singer sister soldier son
    spy student teacher thief twin vampire witch wizard woman
""")
_PLACES = word_set("""
    bakery bar beach cafe camp castle cave circus city coast colony cottage desert farm forest
    garden harbor harbour hospital hotel house inn island jungle kingdom kitchen lake library
    lighthouse market mill moon mountain museum ocean office palace planet port restaurant river
    school sea ship shop spaceship starship station submarine swamp temple tower town train valley
    village woods workshop zoo
""")
_SPACE = word_set("asteroid galaxy orbit planet space spaceship starship")
_RANKS = word_set("captain commander detective doctor inspector professor sheriff")
_WHERE = r"\b(?:in|on|at|aboard|near|under|inside|across|through|to) "
_LIKE_A_NAME = r"(?:,| and \p{Lu}| \p{Ll}+(?:s|ed)\b| (?:and (?:h\w+|an?|the)|had|can)\b|['’]s)"


@dataclass(frozen=True)
class World:
    cast: tuple[Character, ...]
    """At least two, the hero first."""
    places: tuple[str, ...]
    """At least one, home first."""
    times: tuple[str, ...]
    weather: tuple[str, ...]


def is_english(persona: Persona) -> bool:
    return regex.match(r"(?i)(?:en|eng|english)(?:$|[-_])", persona.language) is not None


def _head(phrase: str) -> str:
    return phrase.split()[-1].lower()


def short_name(name: str) -> str:
    """`Captain Imara` is `Imara` once introduced."""
    rank, _, rest = name.partition(" ")
    return rest if rest.istitle() and rank.lower() in _RANKS else name


def _places(premise: str) -> list[str]:
    found = [
        regex.sub(r"^\S+", "the", phrase)
        for phrase in noun_phrases(premise)
        if _head(phrase) in _PLACES
        or (
            regex.search(_WHERE + regex.escape(phrase), premise)
            and _head(phrase) not in _CREATURES | _PEOPLE
        )
    ]
    found += [
        name
        for name in proper_names(premise)
        if regex.search(r"\b(?:in|on|at|near|across) " + regex.escape(name), premise)
    ]
    found.sort(key=lambda place: _head(place) not in _PLACES)
    found += [f"the {word}" for word in words(premise) if word in _PLACES]
    by_head: dict[str, str] = {}
    for place in found:
        by_head.setdefault(_head(place), place)
    return [*by_head.values()]


def _outfit(rng: random.Random) -> str:
    return f"in {indefinite(rng.choice(stock().colours))} {rng.choice(stock().clothes)}"


def _look(kind: str, rng: random.Random) -> str:
    return kind if _head(kind) in _CREATURES else f"{kind} {_outfit(rng)}"


def _is_name(name: str, premise: str) -> bool:
    """A capital proves nothing at the start of a sentence, so there a verb must follow."""
    quoted = regex.escape(name)
    if _head(name).removesuffix("s") in _CREATURES | _PEOPLE | _PLACES:
        return False
    if regex.search(rf"\b(?:[Tt]he|[Aa]n?) {quoted}|{quoted} (?:stor|tale|adventure)", premise):
        return False
    return bool(regex.search(rf"[\p{{Ll}},] {quoted}|{quoted}{_LIKE_A_NAME}", premise))


def _cast(premise: str, places: list[str], rng: random.Random) -> list[Character]:
    kinds = [p for p in noun_phrases(premise) if _head(p) in _CREATURES | _PEOPLE]
    found: list[tuple[int, Character]] = []
    for name in proper_names(premise):
        if any(name in place for place in places) or not _is_name(name, premise):
            continue
        quoted = regex.escape(name)
        who = ""
        for kind in kinds:
            it = f"(?i:{regex.escape(kind)})"
            if regex.search(
                rf"{quoted}(?:,| is)? {it}|{it},? (?:named |called )?{quoted}", premise
            ):
                who = indefinite(bare(regex.sub(r"^\S+", "the", kind)))
                kinds.remove(kind)
                break
        sex = regex.search(rf"{quoted}[^.]*?\b(?:(she|her)|he|his|him)\b", premise)
        rank = next((indefinite(word) for word in words(name) if word in _PEOPLE), "")
        kind = who or rank or ("a person" if not sex else "a woman" if sex[1] else "a man")
        character = Character(name=name[:80], who=who[:160], look=_look(kind, rng)[:120])
        found.append((premise.find(name), character))
    for kind in {_head(kind): kind for kind in reversed(kinds)}.values():
        look = _look(indefinite(kind.split(" ", 1)[1]), rng)[:120]
        character = Character(name=f"the {_head(kind)}", look=look)
        found.append((premise.lower().find(kind.lower()), character))
    return [character for _, character in sorted(found, key=lambda pair: pair[0])][:6]


def _skies(persona: Persona) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Times and weather. A rainy city is never sunny, and no snow falls in space."""
    said = {word.removesuffix("s") for word in words(persona.premise)}
    times = tuple(time for time in stock().times if time in said)
    weather = tuple(sky for sky in stock().weather if sky in said)
    if said & _SPACE:
        times, weather = ("night",), ("starry", "quiet")
    return persona.times or times or stock().times, persona.weather or weather or stock().weather


def build_world(persona: Persona) -> World:
    """The same for the same persona, so that a character's look never changes."""
    rng = random.Random(persona.premise)
    premise = persona.premise
    if not is_english(persona):
        unnamed = (Character(name="the main character"), Character(name="the companion"))
        cast = (*persona.cast, *unnamed[len(persona.cast) :])
        return World(cast, persona.places or ("their home",), *_skies(persona))

    places = _places(premise)
    people = [
        one if one.look else one.model_copy(update={"look": _plain_look(one, rng)})
        for one in persona.cast or _cast(premise, places, rng)
    ]
    plural = [w[:-1] for w in words(premise) if w[-1] == "s" and w[:-1] in _CREATURES | _PEOPLE]
    who = indefinite(plural[0]) if plural else ""
    spare = [name for name in stock().names if all(name not in one.name for one in people)]
    for name in rng.sample(spare, max(0, 2 - len(people))):
        people.append(Character(name=name, who=who, look=_look(who or "a person", rng)))
    homes = tuple(map(definite, persona.places or places))
    return World(tuple(people), homes or ("the house",), *_skies(persona))


def _plain_look(character: Character, rng: random.Random) -> str:
    kinds = noun_phrases(character.who) or noun_phrases(character.name) or ["a person"]
    return _look(kinds[0], rng)
