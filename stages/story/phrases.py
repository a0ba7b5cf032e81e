"""Finds English noun phrases by rule of thumb, with no model."""

import regex

from stages.story.words import COMMON, word_set

_TOKEN = regex.compile(r"\p{L}+(?:-\p{L}+)*|\S")
_DETERMINERS = word_set("a an the her his their its my your some two three")
_VERBS = word_set("""
    blew broke brought built caught drew fell felt flew found gave grew held hid hung kept knew lay
    led left lit met ran rang rose sang sat set shone shook slept spoke stood swam swung thought
    told wore
""")
_NOT_SUFFIXES = word_set("bed shed sled king ring thing wing building painting string family jelly")


def _is_verb(before: str, word: str, may_be_plural: bool) -> bool:
    if word in _NOT_SUFFIXES:
        return False
    present = word.endswith("s") and not word.endswith(("ss", "us")) and not may_be_plural
    present = present and not before.endswith(("ed", "den", "ous", "ful", "ing"))
    return word in _VERBS or word.endswith(("ed", "ing", "ly")) or present


def noun_phrases(text: str) -> list[str]:
    """Each with its determiner: `a purple dragon`, `the roof`."""
    tokens = [*_TOKEN.findall(text), ".", "."]
    found = []
    for at, token in enumerate(tokens):
        if token.lower() not in _DETERMINERS:
            continue
        taken: list[str] = []
        for word, following in zip(tokens[at + 1 : at + 5], tokens[at + 2 :], strict=False):
            if not word[0].isalpha() or word.lower() in COMMON:
                break
            may_be_plural = token.lower() not in ("a", "an") and not following.isalpha()
            if taken and _is_verb(taken[-1], word.lower(), may_be_plural):
                break
            taken.append(word)
        if taken:
            found.append(" ".join([token.lower(), *taken]))
    return found


def proper_names(text: str) -> list[str]:
    """Runs of capitalised words. One that starts a sentence may be an ordinary word."""
    runs = regex.findall(r"\b\p{Lu}\p{Ll}+(?:(?:(?<=\b(?:Mrs?|Ms|Dr))\.)? \p{Lu}\p{Ll}+)*", text)
    kept = (" ".join(word for word in run.split() if word.lower() not in COMMON) for run in runs)
    return list(dict.fromkeys(name for name in kept if name))
