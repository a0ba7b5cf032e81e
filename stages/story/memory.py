"""What has been told: enough to notice a repeat, and to bring back a fact when it matters."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from stages.story.phrases import noun_phrases, proper_names
from stages.story.words import COMMON, word_set, words

_TOLD_CHARACTERS = 36_000  # About 9,000 tokens of English.
_LORE_SENTENCES = 48
_LASTING = regex.compile(
    r"\d|\b(?:named|called|hid|hidden|buried|kept|belong\w+|promised|owed|born|lived|secret)\b"
)
_INNER_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}")
_RARE = 4
_PLAIN = COMMON | word_set("""
    air big breath bright cold dark day door eyes face faint good great hand hands head heart large
    light little long loud low moment narrow new old room small soft sound strange time tiny voice
    warm way wooden young
""")

Run = tuple[str, ...]


def runs(text: str) -> list[Run]:
    """Every four words in a row; or all of them, if there are fewer."""
    found = words(text)
    return [tuple(found[at : at + 4]) for at in range(max(1, len(found) - 3))] if found else []


def _terms(text: str) -> frozenset[str]:
    """Words that carry meaning, and pairs of them that stand together."""
    stems = ["" if word in _PLAIN else word.removesuffix("s") for word in words(text)]
    pairs = (f"{one} {two}" for one, two in pairwise(stems) if one and two)
    return frozenset((*filter(None, stems), *pairs))


@dataclass(frozen=True)
class _Entry:
    text: str
    terms: frozenset[str]


class Memory:
    """The latest sentences in full, and a few older ones that sound like lasting facts."""

    def __init__(self, told: Sequence[str] = (), lore: Sequence[str] = ()) -> None:
        self._told: list[_Entry] = []
        self._lore = [_Entry(text, _terms(text)) for text in lore[-_LORE_SENTENCES:]]
        self._runs: Counter[Run] = Counter()
        self._characters = 0
        self.add(told)

    @property
    def told(self) -> list[str]:
        return [entry.text for entry in self._told]

    @property
    def lore(self) -> list[str]:
        return [entry.text for entry in self._lore]

    def add(self, sentences: Iterable[str]) -> None:
        for text in sentences:
            self._told.append(_Entry(text, _terms(text)))
            self._runs.update(runs(text))
            self._characters += len(text)
        while self._characters > _TOLD_CHARACTERS:
            old = self._told.pop(0)
            self._characters -= len(old.text)
            for run in runs(old.text):
                self._runs[run] -= 1
                if not self._runs[run]:
                    del self._runs[run]
            if _LASTING.search(old.text):
                self._lore = [*self._lore, old][-_LORE_SENTENCES:]

    def has(self, run: Run) -> bool:
        return run in self._runs

    def recall(self, cue: str, in_prompt: str, known: str, english: bool) -> list[str]:
        """Up to two sentences outside the prompt that share a rare name or thing with `cue`.

        The words of `known` are in every prompt, so they point to nothing in particular. A wrong
        memory drags a small model back into an old story, so the bar is high.
        """
        wanted = _terms(", the ".join([*noun_phrases(cue), *proper_names(cue)]) if english else cue)
        wanted -= _terms(known)
        matches = [
            (entry.text, shared)
            for entry in (*self._lore, *self._told)
            if (shared := wanted & entry.terms) and entry.text not in in_prompt
        ]
        spread = Counter(term for _, shared in matches for term in shared)
        scored = []
        for text, shared in matches:
            lasting = bool(_LASTING.search(text))
            rare = [term for term in shared if spread[term] <= _RARE * (3 if lasting else 1)]
            names = _terms(" ".join(_INNER_NAME.findall(f"{cue}\n{text}"))) if english else ()
            # A shared phrase counts three times: as its two words, and as their pair.
            clues = sum(3 if term in names else 1 for term in rare)
            if clues >= (2 if lasting else 3 if english else 5):
                weight = sum(1 / math.sqrt(spread[term]) for term in rare)
                scored.append((weight + 2 * lasting, text))
        scored.sort(key=lambda pair: -pair[0])
        return list(dict.fromkeys(text for _, text in scored))[:2]
