"""Finds known words in English text."""

import re
from collections.abc import Container, Iterator, Mapping

_ENDINGS = ("", "s", "es", "ed", "ing", "y", "lit")
# These look like inflections of known words and mean something else.
_FALSE_FRIENDS = {
    "training", "trained", "towering", "towered", "streaming", "streamed", "milling", "wooded",
    "fired", "shipping", "homes", "planted",
}  # fmt: skip
_MOST_CHARACTERS = 4000
COUNTS = {"two": 2, "both": 2, "three": 3, "four": 4}
DETERMINERS = {
    "a", "an", "the", "her", "his", "their", "its", "my", "your", "our", "some", "one", "another",
    "this", "that", "every", "each", "of", "s", *COUNTS,
}  # fmt: skip
# A word after one of these is a verb: "to fish", "could bear", "she ducks".
_BEFORE_VERBS = {
    "to", "i", "we", "he", "she", "they", "you", "it", "who", "can", "could", "will", "would",
    "must", "should", "not", "t", "cannot", "never",
}  # fmt: skip


def split(text: str) -> list[str]:
    """Words in lower case. Each stop between them is a "."."""
    found = re.findall(r"[^\W\d_]+|[.,;:!?]", text[:_MOST_CHARACTERS].casefold())
    return [word if word.isalpha() else "." for word in found]


def singular(word: str, known: Container[str]) -> str:
    """The form of it that is `known`, or ''."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in known), "")


def nouns(words: list[str], known: Container[str]) -> Iterator[tuple[int, str]]:
    """The position and singular of each known word that is not used as a verb."""
    for at, word in enumerate(words):
        if (form := singular(word, known)) and not (at and words[at - 1] in _BEFORE_VERBS):
            yield at, form


def mentions(words: list[str], table: Mapping[str, str]) -> list[tuple[int, str]]:
    """The position of each of the table's words, and the name of its row."""
    forms = {
        word + ending: name
        for name, known in table.items()
        for word in known.split()
        for ending in _ENDINGS
    }
    return [(at, forms[w]) for at, w in enumerate(words) if w in forms and w not in _FALSE_FRIENDS]


def find(words: list[str], table: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(name for _, name in mentions(words, table)))


def first(words: list[str], table: Mapping[str, str]) -> str:
    return next(iter(find(words, table)), "")
