"""Finds banned phrases in a text, whatever their case, between word boundaries."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

# In a script that is written without spaces, a word may begin and end anywhere.
_JOINS = regex.compile(
    r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]{2}", regex.V1
)
_SPACES = regex.compile(r"\s+")


def fold(text: str) -> str:
    """The form in which phrases are compared."""
    return _SPACES.sub(" ", text.casefold().replace("’", "'"))


def _is_boundary(text: str, at: int) -> bool:
    return at == 0 or not _JOINS.match(text, at - 1)


@dataclass(frozen=True)
class Sighting:
    start: int
    phrase: str
    """Empty if the text ends before it shows whether a phrase begins here."""


class Banned:
    def __init__(self, phrases: tuple[str, ...]) -> None:
        self._phrases = {fold(phrase).strip() for phrase in phrases} - {""}
        self._beginnings = {one[: end + 1] for one in self._phrases for end in range(len(one))}
        self.longest = max(map(len, self._phrases), default=0)

    def sightings(self, text: str, old: int = 0, ended: bool = True) -> Iterator[Sighting]:
        """From left to right, without those that lie wholly in the first `old` characters."""
        for start in range(len(text)):
            if not _is_boundary(text, start) or fold(text[start])[0] not in self._beginnings:
                continue
            rest, known = fold(text[start : start + 4 * self.longest]), len(fold(text[start:old]))
            for end in range(1, len(rest) + 1):
                if rest[:end] not in self._beginnings:
                    break
                if end == len(rest) and not ended:
                    yield Sighting(start, "")
                elif end > known and rest[:end] in self._phrases and _is_boundary(rest, end):
                    yield Sighting(start, rest[:end])

    def found_in(self, text: str) -> list[str]:
        """Each once, in its folded form."""
        return list(dict.fromkeys(sighting.phrase for sighting in self.sightings(text)))


@lru_cache(maxsize=32)
def banned(phrases: tuple[str, ...]) -> Banned:
    return Banned(phrases)
