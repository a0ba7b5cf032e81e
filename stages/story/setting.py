"""The climate and period of a premise, which decide what a story may be furnished with."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from stages.story.grammar import singular
from stages.story.stock import Backdrop, stock
from stages.story.words import words

_OLD_TIMES = regex.compile(
    r"\b(?:in|of|year|the) (?:1[0-6]|[1-9])\d\ds?\b|\d ?(?:BCE?|AD)\b|\bAD ?\d"
    r"|\b(?:1[0-7]|[1-9])(?:st|nd|rd|th)[ -]century"
)


@dataclass(frozen=True)
class Setting:
    backdrops: tuple[Backdrop, ...] = ()
    without: frozenset[str] = frozenset()

    def allows(self, text: str) -> bool:
        return self.without.isdisjoint(words(text))

    def offers(self, kind: str) -> list[str]:
        """What fits of a built-in list, such as `places` or `weather`."""
        own = (getattr(backdrop, kind) for backdrop in self.backdrops)
        return next(filter(None, map(self.fitting, (*own, getattr(stock(), kind)))))

    def fitting(self, options: Iterable[str]) -> list[str]:
        return [option for option in options if self.allows(option)]


def find_setting(text: str, animals: bool) -> Setting:
    """What `text` itself names is never ruled out."""
    said = words(text)
    terms = {*said, *map(singular, said)}
    terms |= {" ".join(said[at : at + n]) for at in range(len(said)) for n in (2, 3, 4)}
    terms |= {"medieval"} if _OLD_TIMES.search(text) else set()
    terms |= {"animal"} if animals else set()
    found = tuple(each for each in stock().backdrops if not terms.isdisjoint(each.signs))
    return Setting(found, frozenset(word for each in found for word in each.without) - terms)
