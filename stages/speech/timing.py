"""Finds when each word of a text is spoken."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from stages.backend import Floats
from stages.segment import Word


class Phone(NamedTuple):
    symbol: str
    start_s: float
    end_s: float


def is_sound(symbol: str) -> bool:
    """False for spaces, punctuation and stress marks, which depend on a word's neighbours."""
    return symbol[0].isalpha() and symbol not in "ˈˌ"


def align_words(
    words: Sequence[str], spellings: Sequence[Sequence[str]], phones: Sequence[Phone]
) -> tuple[Word, ...]:
    """Time `words`, given the sounds of each when said alone, and the sounds that were spoken.

    Counting spaces would not do: "1742" is several spoken words, and "of the" is one.
    """
    alone = [symbol for spelling in spellings for symbol in spelling]
    if not alone or not phones:
        return ()
    anchors = {0: 0}
    matcher = SequenceMatcher(None, alone, [phone.symbol for phone in phones], autojunk=False)
    for here, there, size in matcher.get_matching_blocks():
        anchors.update({here + step: there + step for step in range(size + 1)})
    edges = np.cumsum([0, *(len(spelling) for spelling in spellings)])
    found = np.interp(edges, [*anchors], [*anchors.values()]).round().astype(int)
    timed = []
    end_s = phones[0].start_s
    for word, first, after in zip(words, found, found[1:], strict=False):
        start_s = end_s
        if after > first:
            start_s, end_s = phones[first].start_s, phones[after - 1].end_s
        timed.append(Word(word, start_s, end_s))
    return tuple(timed)


def estimate_words(text: str, samples: Floats, rate: int) -> tuple[Word, ...]:
    """Share the time that has sound among the words, by their length."""
    size = rate // 50
    levels = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)
    heard = np.flatnonzero(levels >= 0.03 * levels.max())
    words = text.split()
    weights = [1 + sum(5 if c.isdigit() else c.isalpha() for c in word) for word in words]
    edges = np.cumsum([0, *weights]) * len(heard) // sum(weights)
    timed = []
    for word, first, after in zip(words, edges, edges[1:], strict=False):
        start = heard[first]
        end = heard[after - 1] + 1 if after > first else start
        timed.append(Word(word, float(start * size / rate), float(end * size / rate)))
    return tuple(timed)
