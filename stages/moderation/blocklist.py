"""Finds blocked words and phrases in assembled text."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Protocol

import regex

from stages.moderation.default_list import LONGEST_PHRASE, default_list
from stages.moderation.forms import bases, is_stretched, spellings, stem, stemmer_for, unstretched
from stages.moderation.scope import ENGLISH, Scope
from stages.moderation.settings import ModerationSettings
from stages.moderation.words import Words, entry_words, readings
from stages.rating.rules import NOT_FOR_CHILDREN

_BEFORE_CHARACTERS = 1000
# Shorter entries are inside too many harmless names.
_LEAST_HIDDEN = 4


class _Finder(Protocol):
    def spans(self, words: Words) -> Iterator[range]: ...


class _Phrases:
    """Entries as they are listed."""

    def __init__(self, entries: Set[Words], unlisted_words: int = 0) -> None:
        """`in` may know entries of up to `unlisted_words` words that iteration does not give."""
        self._entries = entries
        self._any_word = range(1, unlisted_words + 1)
        self._sizes: dict[str, set[int]] = {}
        for entry in self._entries:
            self._sizes.setdefault(entry[0], set(self._any_word)).add(len(entry))

    def spans(self, words: Words) -> Iterator[range]:
        for start, word in enumerate(words):
            for size in self._sizes.get(word, self._any_word):
                if start + size <= len(words) and words[start : start + size] in self._entries:
                    yield range(start, start + size)


class _StretchedPhrases(_Phrases):
    """Also with their letters stretched."""

    def spans(self, words: Words) -> Iterator[range]:
        yield from super().spans(words)
        if not is_stretched(" ".join(words)):
            return
        yield from super().spans(tuple(map(unstretched, words)))
        for at, word in enumerate(words):
            if is_stretched(word) and any((each,) in self._entries for each in spellings(word)):
                yield range(at, at + 1)


class _InflectedPhrases:
    """Entries with each of their words in any of its forms."""

    def __init__(self, entries: Set[Words], language: str) -> None:
        self._stemmer, self._english = stemmer_for(language), language == "en"
        self._entries = set(entries)
        if self._stemmer:
            self._entries |= {tuple(stem(word, self._stemmer) for word in each) for each in entries}
        self._beginnings = {each[:size] for each in self._entries for size in range(1, len(each))}
        self._bases("words")  # Loads the dictionary now, while this is off the event loop.

    def _bases(self, word: str) -> frozenset[str]:
        return bases(word, self._stemmer, self._english)

    def spans(self, words: Words) -> Iterator[range]:
        begun: list[Words] = []
        for stop, word in enumerate(words, 1):
            grown = [(*start, base) for start in ((), *begun) for base in self._bases(word)]
            yield from (range(stop - len(each), stop) for each in grown if each in self._entries)
            begun = [each for each in grown if each in self._beginnings]


def _match_ends(words: Words, blocked: _Finder, allowed: _Finder) -> Iterator[int]:
    if not (found := [*blocked.spans(words)]):
        return
    excused_to: dict[int, int] = {}
    for span in allowed.spans(words):
        for at in span:
            excused_to[at] = max(excused_to.get(at, 0), span.stop)
    yield from (span[-1] for span in found if excused_to.get(span.start, 0) < span.stop)


class Blocklist:
    def __init__(self, settings: ModerationSettings, languages: Iterable[str] = ("en",)) -> None:
        """It is made ready for channels in these `languages`. Any other takes time at first use."""
        self._own = set(map(entry_words, settings.blocklist))
        allowed = set(map(entry_words, settings.allow))
        self._own_in: dict[str, _InflectedPhrases] = {}
        # Kept apart, so that the default list's exceptions never excuse the user's own entries.
        self._own_allowed = _Phrases(allowed - self._own)
        unfit = set(map(entry_words, NOT_FOR_CHILDREN))
        self._not_for_children = _StretchedPhrases(unfit), _Phrases(allowed)
        self._default: tuple[_Finder, _Finder] | None = None
        if settings.default_blocklist:
            default, ordinary = default_list(settings.languages)
            self._default = _StretchedPhrases(default, LONGEST_PHRASE), _Phrases(allowed | ordinary)
        for tag in languages if self._own else ():
            self._own_phrases(Scope(tag).language)

    def _own_phrases(self, language: str) -> _InflectedPhrases:
        if language not in self._own_in:
            self._own_in[language] = _InflectedPhrases(self._own, language)
        return self._own_in[language]

    def blocks(self, text: str, scope: Scope = ENGLISH) -> bool:
        return self.first_blocked([text], scope=scope) is not None

    def blocks_name(self, name: str, scope: Scope = ENGLISH) -> bool:
        """A chat name has no spaces, so an entry counts anywhere in it."""
        joined = name.replace("_", "")
        pieces = (
            joined[start:stop]
            for start in range(len(joined))
            for stop in range(start + _LEAST_HIDDEN, len(joined) + 1)
        )
        parted = (name, regex.sub(r"[\d_]+", " ", name))
        return any(self.blocks(text, scope) for text in (*parted, " ".join(pieces)))

    def first_blocked(
        self, sentences: Sequence[str], before: str = "", scope: Scope = ENGLISH
    ) -> int | None:
        """The first sentence in which an entry ends. It may begin earlier, even in `before`."""
        texts = (before[-_BEFORE_CHARACTERS:], *sentences)
        lists: dict[tuple[str, ...], list[tuple[_Finder, _Finder]]] = {}
        if self._own:
            lists[texts] = [(self._own_phrases(scope.language), self._own_allowed)]
        if self._default:
            lists.setdefault(tuple(map(scope.without_harmless, texts)), []).append(self._default)
        if (scope.rating, scope.language) == ("children", "en"):
            seen = tuple(map(scope.without_harmless, texts))
            lists.setdefault(seen, []).append(self._not_for_children)
        refused = []
        for seen, finders in lists.items():
            for reading in set(zip(*map(readings, seen), strict=True)):
                words = tuple(word for part in reading for word in part)
                owners = [index for index, part in enumerate(reading, -1) for _ in part]
                refused += [owners[last] for each in finders for last in _match_ends(words, *each)]
        return min((index for index in refused if index >= 0), default=None)
