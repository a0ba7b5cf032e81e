"""Gives each character a role, such as `female-2`, which a speech backend turns into a voice."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, count

import regex

from stages.segment import Person
from stages.story.nouns import MEN, WOMEN
from stages.story.persona import Character, Persona
from stages.story.stock import stock
from stages.story.words import word_set, words

_FEMALE = WOMEN | word_set("female she miss mrs ms madam dame mom mum mama maid lass")
_MALE = MEN | word_set("male he mr sir lord gentleman dad papa lad")
_OWNER = regex.compile(r"\w+['’]s\b")
_GUEST_ROLES = 3


def _draw(name: str, choices: int) -> int:
    return zlib.crc32(name.encode(errors="replace")) % choices


def _sex(person: Person) -> str:
    """Where nothing says, a guess that rests on the name alone is at least always the same."""
    if person.sex:
        return person.sex
    for word in words(_OWNER.sub("", f"{person.look}, {person.name}")):
        if word in _FEMALE or word in _MALE or word.endswith(("woman", "sman", "rman")):
            return "female" if word in _FEMALE or word.endswith("woman") else "male"
    if person.name in stock().womens_names:
        return "female"
    if person.name[:1].isupper():
        guess = person.name not in stock().names and person.name.endswith(("a", "e", "i", "y"))
        return "female" if guess else "male"
    return ("female", "male")[_draw(person.name, 2)]


def people_of(cast: Iterable[Character]) -> list[Person]:
    return [Person(one.name, f"{one.who}, {one.look}") for one in cast]


def give_roles(
    persona: Persona, regulars: Sequence[Person], guests: Sequence[Person] = ()
) -> dict[str, str]:
    """No two get the same, and a regular's does not depend on who the guests are.

    A guest's follows from their name, so one who returns mostly sounds as before.
    """
    if not persona.character_voices:
        return {}
    named = {one.name: one.voice for one in persona.cast if one.voice}
    taken = {persona.voice, *named.values()}
    roles: dict[str, str] = {}

    def give(person: Person, numbers: Iterable[int]) -> None:
        if person.name not in roles:
            free = (f"{_sex(person)}-{number}" for number in numbers)
            roles[person.name] = next(role for role in free if role not in taken)
            taken.add(roles[person.name])

    # The best voices go to those who have none. The others need a role only on a fallback.
    for person in sorted(regulars, key=lambda one: one.name in named):
        give(person, count(1))
    of_regulars = [*roles.values()]
    for person in guests:
        first = 1 + sum(role.startswith(_sex(person)) for role in of_regulars)
        give(person, chain([first + _draw(person.name, _GUEST_ROLES)], count(first)))
    return roles
