"""Finds blocked words and phrases in assembled text."""

from collections.abc import Iterator, Sequence, Set

from stages.moderation.default_list import LONGEST_PHRASE, default_list
from stages.moderation.settings import ModerationSettings
from stages.moderation.words import Words, entry_words, readings

_BEFORE_CHARACTERS = 1000


class _Phrases:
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


class Blocklist:
    def __init__(self, settings: ModerationSettings) -> None:
        blocked = set(map(entry_words, settings.blocklist))
        allowed = set(map(entry_words, settings.allow))
        # Kept apart, so that the default list's exceptions never excuse the user's own entries.
        self._lists = [(_Phrases(blocked), _Phrases(allowed - blocked))] if blocked else []
        if settings.default_blocklist:
            default, ordinary = default_list(settings.languages)
            self._lists.append((_Phrases(default, LONGEST_PHRASE), _Phrases(allowed | ordinary)))

    def blocks(self, text: str) -> bool:
        return self.first_blocked([text]) is not None

    def first_blocked(self, sentences: Sequence[str], before: str = "") -> int | None:
        """The first sentence in which an entry ends. It may begin earlier, even in `before`."""
        if not self._lists:
            return None
        refused = []
        texts = (before[-_BEFORE_CHARACTERS:], *sentences)
        for reading in zip(*map(readings, texts), strict=True):
            words = tuple(word for part in reading for word in part)
            owners = [index for index, part in enumerate(reading, -1) for _ in part]
            refused += [owners[last] for last in self._match_ends(words) if owners[last] >= 0]
        return min(refused, default=None)

    def _match_ends(self, words: Words) -> Iterator[int]:
        for blocked, allowed in self._lists:
            excused_to: dict[int, int] = {}
            for span in allowed.spans(words):
                for at in span:
                    excused_to[at] = max(excused_to.get(at, 0), span.stop)
            for span in blocked.spans(words):
                if excused_to.get(span.start, 0) < span.stop:
                    yield span[-1]
