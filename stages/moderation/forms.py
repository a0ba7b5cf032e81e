"""The listed words that a written word may be a form of."""

from functools import cache, lru_cache

import lemminflect
import regex
import snowballstemmer
from langcodes import Language

_STRETCH = regex.compile(r"(\p{L})\1{2,}")
_RUN = regex.compile(r"(\p{L})\1+")
_LONGEST_WORD = 24
# In a shorter word, a doubled letter more often makes a name than a disguise.
_LEAST_DOUBLED = 5
_ENDINGS = tuple(
    (regex.compile(f"{ending}$"), base)
    for ending, base in (
        (r"(?<!s)s", ""),
        (r"(?<=[sxzo]|[cs]h)es", ""),
        (r"ie[sd]", "y"),
        (r"(?:ed|ing)", ""),
        (r"(?:ed|ing)", "e"),
        (r"(\w)\1(?:ed|ing)", r"\1"),
    )
)


def is_stretched(word: str) -> bool:
    return _STRETCH.search(word) is not None


def unstretched(word: str) -> str:
    return _STRETCH.sub(r"\1", word)


def spellings(word: str) -> set[str]:
    """A run of a letter may stand for one or two. Not every mix is tried, which would be slow."""
    single = _RUN.sub(r"\1", word)
    if len(single) > _LONGEST_WORD:
        return set()
    found = {single, unstretched(word), _RUN.sub(r"\1\1", word)}
    for run in _RUN.finditer(word):
        before, after = (_RUN.sub(r"\1", part) for part in (word[: run.start()], word[run.end() :]))
        found.add(before + run[1] * 2 + after)
    return found


@lru_cache(maxsize=8192)
def _lemmas(word: str) -> frozenset[str]:
    """Empty unless it is an English word."""
    return frozenset(each for group in lemminflect.getAllLemmas(word).values() for each in group)


def _english_bases(word: str) -> frozenset[str]:
    """The dictionary comes first, since `herring` is no form of `her`."""
    return _lemmas(word) or frozenset(ending.sub(base, word) for ending, base in _ENDINGS)


@cache
def stemmer_for(language: str) -> str:
    """The name of its Snowball algorithm. Empty for English, and where there is none."""
    name = Language.get(language).language_name().lower().partition(" ")[0]
    return name if name != "english" and name in snowballstemmer.algorithms() else ""


def stem(word: str, stemmer: str) -> str:
    """Marked, so that it can equal only another stem. A stemmer cannot be shared by threads."""
    return f" {snowballstemmer.stemmer(stemmer).stemWord(word)}"


@lru_cache(maxsize=8192)
def bases(word: str, stemmer: str, english: bool) -> frozenset[str]:
    """`english` says that the text is, so that a word which its dictionary lacks is suspect."""
    found = {word}
    if is_stretched(word) or (english and len(word) >= _LEAST_DOUBLED and not _lemmas(word)):
        found |= spellings(word)
    stems = {stem(each, stemmer) for each in found} if stemmer else set()
    return frozenset(found.union(stems, *map(_english_bases, found)))
