"""Reads who is in an English premise, where they are and what they do."""

from dataclasses import dataclass, field

import regex

from stages.story import nouns
from stages.story.grammar import (
    AUXILIARIES,
    COUNTS,
    OWNERS,
    Phrase,
    inflect,
    parse,
    sentences,
    singular,
)
from stages.story.words import indefinite, word_set, words

_WHERE = word_set("""
    aboard above across along around at beneath in inside near on outside through throughout under
    within
""")
_TOWARDS = word_set("behind below beside between beyond by from into off over to")
_TRAVELS = word_set("""
    conquer cross defend drive explore flee fly go guard haunt journey move patrol protect reach
    return roam rule sail tour travel wander
""")
_TAKES_A_PERSON = word_set("believe count depend laugh look rely shout smile spy wait")
_GOES_INTO_A_PERSON = word_set("bump change crash grow run shrink talk transform turn")
_BEFALLS_A_PLACE = word_set("""
    besieged bombed crumbling deserted evacuated flooded flooding invaded occupied overgrown overrun
    submerged underwater uninhabited
""")
_NO_WORK = word_set("""
    be become can dislike do dream enjoy fear feel get go hate have hear know like live lose love
    meet miss need see seem share spend think want wear work
""")
_RUNS = word_set("captain command drive fly guard haunt keep manage own pilot rule run sail tend")
_SOLVES = word_set("bust catch chase crack hunt investigate solve track uncover unravel")
_GROUPS = word_set("band couple crew family flock gang group herd pack pair team trio")
_AGENT = regex.compile(r"\w{3}(?:er|or|ist|ian|man|smith|wright)$")
_FOREMOST = regex.compile(r"\w{3}est|best|worst|first|last|only")
_TONGUE = regex.compile(r"\w{3}(?:ish|ese)|French|German|Latin|Greek")
_MOST_UNNAMED = 4


@dataclass
class Person:
    name: str
    """Empty for one whom the premise only counts, as in `two robots`."""
    kind: str = ""
    """Without an article: `clumsy panda`."""


@dataclass
class Reading:
    people: list[Person] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """Home first."""
    region: str = ""
    """Where home lies, with its preposition: `on the moon`."""
    visitors: list[str] = field(default_factory=list)
    work: dict[str, str] = field(default_factory=dict)
    """The slots of a plot that say what the hero does."""


def _kind(phrase: Phrase) -> str:
    return " ".join([*phrase.words[:-1], phrase.head][-4:])


def _is_being(phrase: Phrase) -> bool:
    return phrase.head in nouns.BEINGS


def _has_trade(kind: str) -> bool:
    head = kind.rpartition(" ")[2]
    by_ending = bool(_AGENT.search(head)) and head not in nouns.BEINGS | nouns.PLACES
    return head in nouns.TRADES or by_ending


def _describes(phrase: Phrase, before: Phrase) -> bool:
    """`Pip the hedgehog`, `Pip, a hedgehog`, `Pip is a hedgehog`."""
    if not before.name or phrase.name or phrase.plural or not phrase.determiner:
        return False
    if phrase.follows_verb:
        return phrase.verb == "be" and before.following in ("verb", "who", ",")
    adjoins = before.following == phrase.determiner == "the" and not before.follows_verb
    listed = phrase.following == "and" and phrase.determiner in OWNERS
    set_off = phrase.lead == before.following and phrase.lead in (",", "(", "-", "–", "—", ":")
    return (
        adjoins
        or (set_off and phrase.following != "verb" and not listed)
        or (before.following == phrase.determiner == "the" and _is_being(phrase))
    )


def _is_named_by(phrase: Phrase, following: Phrase) -> bool:
    """`a robot named Bolt`, `her parrot, Jo`, `two sisters, Ana and Bo`."""
    if phrase.name or not following.name or following.words or following.determiner:
        return False
    if following.lead in ("named", "called"):
        return True
    set_off = phrase.following == following.lead and following.lead in (",", "(", ":")
    return set_off and phrase.lead not in _WHERE and (_is_being(phrase) or not phrase.verb)


def _joined(phrases: list[Phrase]) -> list[Phrase]:
    """One phrase for each person or place, with both its name and what it is."""
    joined: list[Phrase] = []
    for phrase in phrases:
        last = joined[-1] if joined else None
        located = last and last.lead in _WHERE and phrase.head not in nouns.PLACES
        if last and last.head in _GROUPS and phrase.lead == "of" and not phrase.name:
            last.words, last.following = phrase.words, phrase.following
        elif last and not located and _describes(phrase, last) and not _is_being(last):
            last.determiner, last.words, last.following = "a", phrase.words, phrase.following
        elif last and _is_named_by(last, phrase):
            last.name, last.following = phrase.name, phrase.following
        else:
            joined.append(phrase)
    return joined


def _names_place(phrase: Phrase, before: Phrase | None, after_place: bool) -> bool:
    parts = words(phrase.name)
    if _is_being(phrase) or _has_trade(phrase.head) or (parts[0] in nouns.BEINGS and parts[1:]):
        return parts[-1] in nouns.PLACES and phrase.lead in _WHERE
    if phrase.head in nouns.PLACES:
        return True
    if phrase.lead in _WHERE:
        return phrase.verb not in _TAKES_A_PERSON
    if phrase.lead in ("into", "onto", "toward", "towards"):
        return phrase.verb not in _GOES_INTO_A_PERSON
    if phrase.following == "verb" and not phrase.lead:
        return phrase.name.lower() in nouns.SKY_BODIES
    if phrase.lead == "of" and before:
        return before.head not in nouns.GENRES | nouns.RELATIONS | {"help", "ghost"}
    if phrase.lead in ("and", ",") and after_place and phrase.verb and not phrase.words:
        return phrase.following != "verb"
    moves = phrase.verb in _TRAVELS and (phrase.follows_verb or phrase.lead in _TOWARDS)
    marked = phrase.determiner == "the" or (parts[-1] in nouns.PLACES and bool(phrase.verb))
    return moves or marked or phrase.lead == "from" or phrase.name.lower() in nouns.SKY_BODIES


def _is_spoken_of_as_place(name: str, tokens: list[str]) -> bool:
    """`Tunis has been besieged`, but not `Ida is flooded with letters`."""
    rest = tokens[tokens.index(last) + 1 :] if (last := name.split()[-1]) in tokens else []
    said, then, *_ = *(word for word in rest if word not in AUXILIARIES | {"been", "being"}), "", ""
    return said in _BEFALLS_A_PLACE and rest[0] in AUXILIARIES and then not in ("by", "with")


def _is_place(phrase: Phrase) -> bool:
    if phrase.head in nouns.PLACES:
        return not phrase.plural or phrase.lead in _WHERE
    if _is_being(phrase) or phrase.head in nouns.NOT_PLACES | nouns.GENRES:
        return False
    plain = phrase.determiner in ("a", "an", "the") and phrase.head.isalpha()
    return plain and phrase.lead in _WHERE and phrase.verb not in _TAKES_A_PERSON


def _place_name(phrase: Phrase) -> str:
    if not phrase.name:
        return " ".join(["the", *phrase.words[-3:]])
    if phrase.head in nouns.PLACES and phrase.determiner == "the" and len(phrase.words) == 1:
        return f"the {phrase.head} {phrase.name}"
    if not phrase.determiner:
        return " ".join([*phrase.words[-1:], phrase.name])  # `ancient Rome`
    return f"the {phrase.name}" if phrase.determiner == "the" and not phrase.words else phrase.name


def _work(phrase: Phrase) -> dict[str, str]:
    """From a verb's object, if it is something done again and again: `mends clocks`."""
    verb = phrase.verb
    if not phrase.follows_verb or phrase.name or verb in _NO_WORK or phrase.determiner in OWNERS:
        return {}
    if phrase.head in nouns.NOT_PLACES or (phrase.head in nouns.GENRES and verb not in _SOLVES):
        return {}
    if phrase.determiner and not phrase.plural and verb not in _RUNS:
        return {}
    what = " ".join(["the"] * bool(phrase.determiner) + phrase.words[-4:])
    slots = {"work": f"{verb} {what}", "working": f"{inflect(verb, 'VBG')} {what}"}
    if phrase.plural and verb not in _RUNS:
        sort = "case" if verb in _SOLVES else "job"
        slots |= {"verb": verb, sort: f"the {phrase.head}", f"a_{sort}": indefinite(_kind(phrase))}
    return slots


def _trade(hero: Person) -> dict[str, str]:
    if {*words(f"{hero.name} {hero.kind}")} & nouns.SLEUTHS:
        cases = {"verb": "solve", "case": "the mystery", "a_case": "a mystery"}
        return {"work": "solve mysteries", "working": "solving mysteries", **cases}
    if not _has_trade(hero.kind):
        return {}
    trade = indefinite(hero.kind)
    return {"work": f"work as {trade}", "working": f"working as {trade}"}


def _add_named(reading: Reading, phrase: Phrase, before: Phrase | None) -> None:
    kind = _kind(phrase) if phrase.determiner or _is_being(phrase) else ""
    listed = phrase.lead in ("and", ",") and not kind
    if listed and before and before.name and before.plural and before.lead not in _WHERE:
        kind, phrase.words = _kind(before), before.words  # `Twins Ana and Bo`
    own = {*words(phrase.name)}
    for known in reading.people:
        if own <= {*words(known.name)}:
            known.kind = known.kind or kind
            return
    # `Two robots run a bakery. Bolt bakes.` names one of the two.
    counted = next((one for one in reading.people if not one.name and not phrase.verb), None)
    if counted and kind in ("", counted.kind) and phrase.lead != "and":
        counted.name = phrase.name
    else:
        reading.people.append(Person(phrase.name, kind))


def _add_unnamed(reading: Reading, phrase: Phrase, leads: bool) -> None:
    """`leads` says that it is the subject of the premise, which may be anything: `a teapot`."""
    kind = _kind(phrase)
    if phrase.head in nouns.GENRES | nouns.NOT_PLACES or not regex.match(r"\p{Latin}", phrase.head):
        return
    if any(phrase.head in words(f"{one.name} {one.kind}") for one in reading.people):
        return
    if phrase.plural or phrase.determiner in COUNTS:
        if leads or (_is_being(phrase) and not reading.people):
            count = min(COUNTS.get(phrase.determiner, 2), _MOST_UNNAMED)
            reading.people += [Person("", kind) for _ in range(count)]
        elif phrase.verb == "be" and phrase.follows_verb and len(reading.people) > 1:
            for one in reading.people:
                one.kind = one.kind or kind
        elif _is_being(phrase):
            reading.visitors.append(indefinite(kind))
    elif phrase.determiner and (
        leads or _is_being(phrase) or (phrase.lead == "with" and _has_trade(kind))
    ):
        species = [word for word in phrase.words[-2:-1] if word in nouns.CREATURES]
        reading.people.append(Person(" ".join(["the", *species, phrase.head]), kind))


def _settle(reading: Reading, places: list[Phrase]) -> None:
    """Home is a building or the like if there is one, and a named place lies around it."""
    places.sort(key=lambda place: place.head not in nouns.PLACES or place.plural)
    names = {_place_name(place)[:80]: place for place in reversed(places)}
    reading.places = [*dict.fromkeys(_place_name(place)[:80] for place in places)]
    for name in reading.places[1:]:
        if (lead := names[name].lead) in _WHERE or (lead == "of" and names[name].name):
            reading.region = f"{'in' if lead == 'of' else lead} {name}"
            reading.places.remove(name)
            return


def read_premise(premise: str) -> Reading:
    reading, places = Reading(), list[Phrase]()
    for number, tokens in enumerate(sentences(premise)):
        phrases = _joined(parse(tokens).phrases)
        for at, phrase in enumerate(phrases):
            before = phrases[at - 1] if at else None
            after = phrases[at + 1].words[:1] if at + 1 < len(phrases) else []
            reading.work = reading.work or _work(phrase)
            dated = singular(phrase.name.lower()) in nouns.CALENDAR
            if (dated or _TONGUE.fullmatch(phrase.name)) and (phrase.verb or phrase.lead in _WHERE):
                continue
            if phrase.name:
                owns_all = phrase.following == "'s" and any(map(_FOREMOST.fullmatch, after))
                suffers = not phrase.words and _is_spoken_of_as_place(phrase.name, tokens)
                if (
                    owns_all
                    or suffers
                    or _names_place(phrase, before, any(before is p for p in places))
                ):
                    places.append(phrase)
                else:
                    _add_named(reading, phrase, before)
            elif _is_place(phrase):
                places.append(phrase)
            else:
                subject = not phrase.verb and phrase.lead in ("", ",", "and", "about")
                acts = phrase.following in ("verb", "who", "that") or phrase.determiner != ""
                alone = not reading.people or phrase.lead == "and"
                _add_unnamed(reading, phrase, subject and acts and alone and number == 0)
    _settle(reading, places)
    if not reading.work and reading.people:
        reading.work = _trade(reading.people[0])
    return reading
