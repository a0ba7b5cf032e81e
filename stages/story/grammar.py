"""Divides an English sentence into noun phrases and verbs, with a dictionary and no model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import lemminflect
import regex

from stages.story.nouns import BEINGS, GENRES, PLACES
from stages.story.words import COMMON, capital, word_set

_TITLE = r"(?:Mrs?|Ms|Dr|Prof|St|Capt|Sgt|Lt|Mt)\."
_WORD = r"[\p{L}\p{M}\d]+(?:(?:-|['’](?!s\b))[\p{L}\p{M}\d]+)*"
_TOKEN = regex.compile(rf"{_TITLE}|\p{{Lu}}\.(?= ?\p{{Lu}})|['’]s\b|{_WORD}|\S")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {word: count for count, word in enumerate(_NUMBERS, 2)}
OWNERS = word_set("her his their its my your our 's")
_SINGLE = word_set("a an one every each another")
_DETERMINERS = _SINGLE | OWNERS | word_set("the some many several") | {*COUNTS}
AUXILIARIES = word_set(
    "is are was were has have had can could will would should must may might does do did"
)
_SUBJECTS = word_set("who that which he she it they we i you everyone everybody someone somebody")
_OPENS_CLAUSE = _SUBJECTS | word_set("but while when where because as until if so ; :")
_LINKS = word_set("aboard amid beyond despite throughout named called set")
_PARTICLES = word_set("al bin da de del della den der di du ibn la le of van von")
_ORDERS = word_set("create describe follow imagine invent join make meet narrate set tell write")
# The words of `COMMON` that can be a verb, or stand before a noun.
_CONTENT = word_set("""
    began came come deep far first get go got know last like made make only other own saw see took
    went
""")


@dataclass
class Phrase:
    """`in the old town Ember` has the lead `in`, a determiner, two words and a name."""

    lead: str
    """The token before it, in lower case."""
    verb: str
    """The last verb of its clause before it, in its base form. A subject has none."""
    determiner: str = ""
    words: list[str] = field(default_factory=list)
    name: str = ""
    follows_verb: bool = False
    following: str = ""

    @property
    def head(self) -> str:
        return singular(self.words[-1].lower()) if self.words else ""

    @property
    def plural(self) -> bool:
        return bool(self.words) and self.head != self.words[-1].lower()


@dataclass(frozen=True)
class Clauses:
    tokens: list[str]
    phrases: list[Phrase]
    verbs: list[int]
    """Where the verbs are among the tokens."""


@lru_cache(maxsize=4096)
def _lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    found: Mapping[str, tuple[str, ...]] = lemminflect.getAllLemmas(word.lower())
    return found


def is_known(word: str) -> bool:
    return bool(_lemmas(word)) or word.lower() in COMMON


def can_be(word: str, part: str) -> bool:
    """`part` is `NOUN`, `VERB` or `ADJ`."""
    return part in _lemmas(word)


def singular(noun: str) -> str:
    if lemmas := _lemmas(noun).get("NOUN"):
        return lemmas[0]
    return noun if _lemmas(noun) else regex.sub(r"(?<=\w\w[^sui])s$", "", noun)


def base_form(verb: str) -> str:
    return _lemmas(verb).get("VERB", (verb.lower(),))[0]


def inflect(verb: str, tag: str) -> str:
    """`tag` is `VBD` for the past, or `VBG` for the form in -ing."""
    return str((lemminflect.getInflection(base_form(verb), tag) or (verb,))[0])


def sentences(text: str) -> list[list[str]]:
    """Each as its tokens, without the mark that ends it."""
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(regex.sub(r'["“”*_]', "", text).replace("’", "'")):
        if token in ".!?…":
            found.append([])
        else:
            found[-1].append(token)
    return [tokens for tokens in found if tokens]


def _is_content(word: str) -> bool:
    lower = word.lower()
    grammatical = lower in (COMMON - _CONTENT) or lower in _LINKS or lower in _DETERMINERS
    return word[:1].isalnum() and not grammatical and {*_lemmas(word)} != {"ADV"}


def _is_plural(word: str) -> bool:
    return singular(word.lower()) != word.lower()


def _starts_with_name(word: str, following: str) -> bool:
    """A capital proves nothing at the start of a sentence, so what follows must tell."""
    lower, kinds = word.lower(), _lemmas(word)
    acts = following in AUXILIARIES or (
        "VERB" in _lemmas(following)
        and following.endswith(("s", "ed"))
        and singular(following) not in BEINGS | GENRES
    )
    introduced = acts or following in ("the", ",", "(", "and", "&", "who", "'s")
    if lower in ("will", "may"):
        return introduced and following != "the"
    if not word[0].isalpha() or not _is_content(word) or lower in _ORDERS:
        return False
    if _is_plural(word) and (kinds or singular(lower) in BEINGS):
        return acts and following.endswith("s")
    if word.islower():
        return introduced and not kinds
    if not kinds:
        return singular(following) not in BEINGS | GENRES
    return following[:1].isupper() or (introduced and lower not in GENRES | PLACES)


def _names(tokens: list[str]) -> list[bool]:
    marks = []
    for at, word in enumerate(tokens):
        if at == 0:
            marks.append(_starts_with_name(word, "".join(tokens[1:2])))
        elif word[0].isupper():
            plain = word.lower() in COMMON - {"will", "may", "don"}
            marks.append(not plain and singular(word.lower()) not in GENRES)
        else:
            before = tokens[at - 1]
            named = before in ("named", "called") or (before in BEINGS and not is_known(word))
            marks.append(
                named
                and word.isalpha()
                and _is_content(word)
                and singular(word) not in BEINGS | PLACES
            )
    for at in range(1, len(tokens) - 1):
        inside = marks[at - 1] and marks[at + 1] and tokens[at] in _PARTICLES
        # `Erik the Red` is one name, but `Vic the Viking pirate` is not.
        epithet = tokens[at] == "the" and marks[at - 1] and marks[at + 1]
        marks[at] |= inside or (
            epithet and singular("".join(tokens[at + 2 : at + 3])) not in BEINGS
        )
    return marks


def _ends_phrase(phrase: Phrase, word: str, following: str, plural_subject: bool) -> bool:
    """Whether `word`, which can be a verb, is one here."""
    if not phrase.words and not phrase.name:
        return False
    base = base_form(word)
    if phrase.name:
        proper_adjective = phrase.determiner and not phrase.words
        return not (proper_adjective and singular(word) in BEINGS | PLACES)
    last = phrase.words[-1].lower()
    known_noun = singular(last) in BEINGS | PLACES
    describes = "ADJ" in _lemmas(last) or last.endswith(("ed", "ing"))
    if describes and not known_noun and ("NOUN" in _lemmas(word) or word.endswith(("ed", "ing"))):
        return "NOUN" in _lemmas(last) and word.endswith("s") and phrase.determiner in _SINGLE
    if "NOUN" not in _lemmas(word) or _is_plural(last):
        return True
    if word == base:
        return plural_subject and not phrase.verb and word not in BEINGS | PLACES
    if not word.endswith("s"):
        return known_noun or not word.endswith("ing")
    if phrase.determiner in _SINGLE:
        return True
    verb_follows = following in AUXILIARIES or singular(word) in BEINGS | GENRES
    return not phrase.verb and phrase.determiner not in COUNTS and not verb_follows


def _starts_with_verb(word: str, before: str, following: str, awaited: bool) -> bool:
    """For a word that can be a verb, and has no determiner before it."""
    kinds = _lemmas(word)
    if before in ("is", "are", "was", "were"):
        return word.endswith("ing")
    if before in _SUBJECTS or before in AUXILIARIES - {"has", "have", "had"}:
        return True
    if not before:
        directs = following in ("to", "into", "back", "up", "down") and word == base_form(word)
        return word in _ORDERS or following in _DETERMINERS or directs or {*kinds} == {"VERB"}
    if before == "to":
        return word == base_form(word) and word not in PLACES
    if "ADJ" in kinds and word != base_form(word):
        return False
    if "NOUN" not in kinds:
        return not (word.endswith(("ed", "ing")) and _is_content(following))
    if before == "and":
        return following in _DETERMINERS or (word.endswith("s") and _is_content(following))
    return awaited and (before in (",", ")", "all", "both") or "ADV" in _lemmas(before))


def parse(tokens: list[str]) -> Clauses:
    names = _names(tokens)
    phrases: list[Phrase] = []
    verbs: list[int] = []
    phrase: Phrase | None = None
    verb, plural_subject = "", False
    for at, word in enumerate(tokens):
        lower, following = word.lower(), "".join(tokens[at + 1 : at + 2])
        before = tokens[at - 1].lower() if at else ""
        if names[at] or not _is_content(word) or "VERB" not in _lemmas(word):
            is_verb = lower in AUXILIARIES and not names[at]
        elif phrase:
            is_verb = _ends_phrase(phrase, lower, following, plural_subject)
        else:
            is_verb = _starts_with_verb(lower, before, following, bool(phrases) and not verb)
        determines = lower in _DETERMINERS and not names[at]
        if is_verb or determines or not (names[at] or _is_content(word)):
            if phrase:
                phrase.following = "verb" if is_verb else lower
                plural_subject |= not verb and (phrase.plural or lower in ("and", "&"))
            phrase = None
        if is_verb:
            verb = base_form(word)
            verbs.append(at)
        elif lower in _OPENS_CLAUSE or (lower == "and" and before == ","):
            verb, plural_subject = "", plural_subject and not verb
        elif determines or names[at] or _is_content(word):
            if phrase is None:
                phrase = Phrase(before, verb, follows_verb=at - 1 in verbs[-1:])
                phrases.append(phrase)
            if determines:
                phrase.determiner = lower
            elif names[at]:
                phrase.name = f"{phrase.name} {word}" if phrase.name else capital(word)
            else:  # In `a Roman midwife`, the capital was no name.
                phrase.words += [*phrase.name.split(), word if at else lower]
                phrase.name = ""
    return Clauses(tokens, [each for each in phrases if each.words or each.name], verbs)
