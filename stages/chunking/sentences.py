"""Cuts a stream of text into clean sentences.

Every step takes one character at a time, so where the pieces split cannot matter.
"""

from collections.abc import Sequence

import regex

from stages.chunking.blocks import Blocks
from stages.chunking.boundary import TERMINAL, Boundary, in_quotation
from stages.chunking.inline import Emphasis, Spacing, Spans
from stages.chunking.scripts import char_seconds

MAX_CHARACTERS = 300
MAX_SECONDS = 20.0

# In order of preference: a strong clause, a weak one, a space, a whole character.
_FORCED_CUTS = (
    regex.compile(r"(?r)[;:] |[；：]|—(?=[ \w])"),
    regex.compile(r"""(?r)[,،]["”’']? |[，、]"""),
    regex.compile(r"(?r)[ \u200b]"),
    regex.compile(r"(?r)[^\u200d](?![\p{M}\p{Sk}\u200d])(?=.)"),
)


class SentenceCutter:
    def __init__(self, language: str = "en", abbreviations: Sequence[str] = ()) -> None:
        self._boundary = Boundary(language, abbreviations)
        self._blocks, self._spans = Blocks(), Spans()
        self._emphasis, self._spacing = Emphasis(), Spacing()
        self._done: list[str] = []
        self._text = ""
        self._seconds = 0.0
        self._judged = 0
        self._quoted_end = 0

    def feed(self, piece: str) -> list[str]:
        """Return the sentences that `piece` shows to be finished."""
        for char in piece:
            for plain in self._blocks.push(char):
                self._take(self._spans.push(plain))
        done, self._done = self._done, []
        return done

    def flush(self) -> list[str]:
        """End the stream and return the rest. The cutter can then start another."""
        done = self.feed("\n")
        self._take(self._spans.flush() + "\n")
        self._blocks = Blocks()
        return done + self.feed("")

    def _take(self, text: str) -> None:
        for marked in text:
            for unmarked in self._emphasis.push(marked):
                for char in self._spacing.push(unmarked):
                    self._push(char)

    def _push(self, char: str) -> None:
        if char == "\n":
            self._cut_at_marks(final=True)
            self._emit(len(self._text))
            return
        self._text += char
        self._seconds += char_seconds(char)
        self._cut_at_marks(final=False)
        while len(self._text) > MAX_CHARACTERS or self._seconds > MAX_SECONDS:
            self._emit(self._forced_cut())
            self._cut_at_marks(final=False)

    def _cut_at_marks(self, final: bool) -> None:
        while mark := TERMINAL.search(self._text, self._judged):
            ends, end = self._boundary.judge(self._text, mark.start(), final)
            if ends is None:
                self._judged = mark.start()
                return
            self._judged = end
            if ends and in_quotation(self._text[:end]):
                self._quoted_end = end
            elif ends:
                self._emit(end)
        self._judged = len(self._text)

    def _forced_cut(self) -> int:
        if self._quoted_end:
            return self._quoted_end
        size = len(self._text)
        for place in _FORCED_CUTS:
            for found in place.finditer(self._text, size // 3):
                if found.end() < size:
                    return found.end()
        return size - 1

    def _emit(self, end: int) -> None:
        if sentence := self._text[:end].strip():
            self._done.append(sentence)
        self._text = self._text[end:].lstrip()
        self._seconds = sum(map(char_seconds, self._text))
        self._judged = self._quoted_end = 0


def split_sentences(
    text: str, language: str = "en", abbreviations: Sequence[str] = ()
) -> list[str]:
    cutter = SentenceCutter(language, abbreviations)
    return cutter.feed(text) + cutter.flush()
