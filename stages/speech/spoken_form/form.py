"""The one step from written text to its spoken form, and back from spoken words to written ones.

Every rule reads the text as it was written, and the first to claim a stretch of it has it. So no
rule sees another's work, and it is known which written word each spoken letter belongs to.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

import regex

from stages.segment import Word
from stages.speech.spoken_form import abbreviations, amounts, exclamations, numerals, pauses
from stages.speech.spoken_form.numbers import foreign_rules
from stages.speech.spoken_form.rules import Rule, rule

Pronunciations = tuple[tuple[str, str], ...]

_ENGLISH = (*amounts.RULES, *numerals.RULES, *abbreviations.RULES, *exclamations.RULES)
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_AFTER_A_STOP = regex.compile(r"""\.["'”’»]* +["'“‘«]*\p{Ll}""")
_MOST_MATCHED = 3000
"""Matching is quadratic."""


@dataclass(frozen=True)
class SpokenForm:
    written: str
    text: str
    origins: tuple[int, ...]
    """For each character of `text`, its place in `written`."""

    def as_written(self, heard: Sequence[Word]) -> tuple[Word, ...]:
        """The written words, at the times of those that a voice said for them."""
        if self.text == self.written or not heard:
            return tuple(heard)
        places = [at for at, char in zip(self.origins, self.text, strict=True) if char.isalnum()]
        letters = self._letter_times(heard)
        starts = {places[number]: start_s for number, (start_s, _) in reversed(letters)}
        ends = {places[number]: end_s for number, (_, end_s) in letters}
        words, end_s = [], heard[0].start_s
        for word in regex.finditer(r"\S+", self.written):
            own = [at for at in range(*word.span()) if at in starts]
            start_s = starts[own[0]] if own else end_s
            end_s = ends[own[-1]] if own else end_s
            words.append(Word(word[0], start_s, end_s))
        return tuple(words)

    def _letter_times(self, heard: Sequence[Word]) -> list[tuple[int, tuple[float, float]]]:
        """By the number of each letter of `text`. A voice may have left a piece out."""
        ours, theirs = "".join(filter(str.isalnum, self.text)), ""
        times: list[tuple[float, float]] = []
        for word in heard:
            letters = "".join(filter(str.isalnum, word.text))
            step_s = (word.end_s - word.start_s) / max(len(letters), 1)
            edges = [*(word.start_s + n * step_s for n in range(len(letters))), word.end_s]
            theirs += letters
            times += pairwise(edges)
        if ours == theirs or len(ours) > _MOST_MATCHED:
            return list(zip(range(len(ours)), times, strict=False))
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        return [(at + n, times[there + n]) for at, there, size in blocks for n in range(size)]


@lru_cache(maxsize=32)
def _own_rules(pronounce: Pronunciations) -> tuple[Rule, ...]:
    """The longest first. Capitals count, so that `Nice` leaves `nice` alone."""
    rules = []
    for written, said in sorted(pronounce, key=lambda pair: -len(pair[0])):
        forms = "|".join(regex.escape(each) for each in (written, written.upper()))
        forms = regex.sub("['’]", "['’]", forms)
        flags = "i" * written.islower()
        rules.append(rule(rf"(?<!{_LETTER})(?{flags}:{forms})(?!{_LETTER})", said))
    return tuple(rules)


def _rules_for(text: str, language: str) -> tuple[Rule, ...]:
    if language.partition("-")[0] != "en":
        return foreign_rules(language)
    # English is the default of `language`, so it may be a channel that never named its own.
    foreign = 2 * len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text))
    return () if foreign else _ENGLISH


def spoken_form(text: str, language: str = "en", pronounce: Pronunciations = ()) -> SpokenForm:
    claimed = bytearray(len(text))
    edits = []
    for each in (*_own_rules(pronounce), *_rules_for(text, language), *pauses.RULES):
        for match in each.pattern.finditer(text):
            start, end = match.span()
            if not any(claimed[start:end]) and (said := each.say(match)) is not None:
                claimed[start:end] = b"\1" * (end - start)
                edits.append((start, end, said))
    parts: list[str] = []
    origins: list[int] = []
    done = 0
    for start, end, said in (*sorted(edits), (len(text), len(text), "")):
        own = [at for at in range(start, end) if not text[at].isspace()] or [start]
        parts += (text[done:start], said)
        origins += (
            *range(done, start),
            *(own[n * len(own) // len(said)] for n in range(len(said))),
        )
        done = end
    return SpokenForm(text, _with_capitals("".join(parts), text, origins), tuple(origins))


def _with_capitals(said: str, written: str, origins: Sequence[int]) -> str:
    """Voices take a stop before a small letter for an abbreviation's, and make no pause."""

    def capital(match: regex.Match[str]) -> str:
        as_written = written[origins[match.start()] : origins[match.end() - 1] + 1] == match[0]
        return match[0] if as_written else match[0][:-1] + match[0][-1].upper()[0]

    return _AFTER_A_STOP.sub(capital, said)
