"""Keeps a stranger's wording out of the story, which takes only the gist of an idea."""

from collections.abc import Iterable, Iterator

import regex

from stages.story.grammar import (
    AUXILIARIES,
    base_form,
    can_be,
    inflect,
    is_known,
    parse,
    sentences,
    singular,
)
from stages.story.nouns import BEINGS, PLACES
from stages.story.retelling import retell
from stages.story.words import COMMON, indefinite, words

# Two words say what an idea is about, as in `a whale sang`. Three can carry a message.
_RUN = 3
_WORDS_RUN = 6
_CHARACTERS_RUN = 6
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_INNER_CAPITAL = regex.compile(r"(?<=[\w,;] )\p{Lu}\w*")
_CAPITAL = regex.compile(r"\b\p{Lu}\w*")


def _stems(text: str) -> list[str]:
    return [singular(base_form(word)) for word in words(text)]


def _shares_run(one: list[str], other: list[str], length: int) -> bool:
    def runs(found: list[str]) -> set[tuple[str, ...]]:
        return {tuple(found[at : at + length]) for at in range(len(found) - length + 1)}

    return not runs(one).isdisjoint(runs(other))


def _names(text: str) -> set[str]:
    found = (phrase.name for tokens in sentences(text) for phrase in parse(tokens).phrases)
    return {*words(" ".join(found))}


def _in_dictionary(word: str) -> bool:
    return is_known(word) or singular(word) in BEINGS | PLACES


def _is_thing(word: str) -> bool:
    return can_be(word, "NOUN") or singular(word) in BEINGS | PLACES


def _names_a_stranger(sentence: str, idea: str, own: set[str]) -> bool:
    """Chat is typed in lower case, so it is the story's capital that shows a name."""
    typed = {*words(idea)} - own - COMMON
    inner = {*words(" ".join(_INNER_CAPITAL.findall(sentence)))}
    capitals = typed & {*words(" ".join(_CAPITAL.findall(sentence)))}
    return any(
        word in inner or word in _names(idea) or not _in_dictionary(word) for word in capitals
    )


def echoes(sentence: str, idea: str, own: str, english: bool = True) -> bool:
    """Whether it has the idea's wording, or a name that only the idea brought.

    `own` is what the story itself says of its people and places.
    """
    said, typed = _stems(sentence), _stems(idea)
    if _UNSPACED.search(idea):
        return _shares_run(said, typed, _CHARACTERS_RUN)
    # A short event is told anew by its tense. A claim, such as `the cook is fat`, is not.
    pair = (said, typed) if "be" in typed else (words(sentence), words(idea))
    if _shares_run(*pair, max(_RUN, min(len(typed), _WORDS_RUN))):
        return True
    plain = {*COMMON, *_stems(" ".join(COMMON)), *_stems(own)}
    meant, told = ([stem for stem in each if stem not in plain] for each in (typed, said))
    # Only English has a list of the small words, so elsewhere they count, and a run is longer.
    if _shares_run(told, meant, _RUN if english else _RUN + 1):
        return True
    return english and _names_a_stranger(sentence, idea, {*words(own)})


def without_echoes(told: Iterable[str], ideas: Iterable[str], own: str, english: bool) -> list[str]:
    ideas = [*ideas]
    return [each for each in told if not any(echoes(each, idea, own, english) for idea in ideas)]


def _shorter(event: str, hero: str) -> Iterator[str]:
    """The event, and then less and less of it."""
    yield event
    if (deed := event.removeprefix(f"{hero} decided to ")) != event:
        verb, _, rest = deed.partition(" ")
        event = f"{hero} {inflect(verb, 'VBD')} {rest}".strip()
    tokens = next(iter(sentences(event)), [])
    clauses = parse(tokens)
    things = [each for each in clauses.phrases if each.words and _is_thing(each.words[-1])]
    describing = {word for each in things for word in each.words[:-1] if can_be(word, "ADJ")}
    # It may end after a noun or a verb, if what follows is no part of that.
    heads = {phrase.words[-1] for phrase in clauses.phrases if phrase.words}
    links = ("and", "but", "because", "who", "which", "while", "with", "called", "named", ",")
    places = ("at", "behind", "beside", "by", "from", "in", "near", "on", "over", "under")
    past = (at for at, word in enumerate(tokens) if word.endswith("ed") and can_be(word, "VERB"))
    verbs = clauses.verbs or [*past]
    first_verb = verbs[0] if verbs else len(tokens)
    ends = [
        at
        for at in range(first_verb + 1, len(tokens))
        if tokens[at] in (*links, *places)
        if tokens[at - 1] in heads or (at - 1 in verbs and tokens[at - 1] not in AUXILIARIES)
    ]
    for end in (len(tokens), *reversed(ends)):
        for kept in (tokens[:end], [word for word in tokens[:end] if word not in describing]):
            text = regex.sub(r" (?=,|'s\b)", "", " ".join(kept))
            yield regex.sub(r"\ban? (\w+)", lambda found: indefinite(found[1]), text)
    for phrase in things:
        # What someone is called is nothing to see.
        if phrase.determiner in ("a", "an") and phrase.verb != "be":
            yield f"{hero} saw {indefinite(phrase.words[-1])}"
        elif phrase.determiner == "the" and not phrase.verb:
            yield f"{hero} looked at the {phrase.words[-1]}"


def gist(idea: str, hero: str, friend: str, own: str) -> str:
    """As much of the idea as may be told, as one clause in the past tense. It may be empty."""
    own = f"{own} {hero} {friend}"
    familiar = {*words(own)}
    for event in _shorter(retell(idea, hero, friend), hero):
        plain = all(word in familiar or _in_dictionary(word) for word in words(event))
        if plain and not echoes(event, idea, own):
            return event
    return ""
