"""Gathers sentences into segments of about 8 to 15 seconds of speech."""

from collections.abc import Sequence
from itertools import pairwise

from stages.chunking.boundary import TERMINAL
from stages.chunking.scripts import char_seconds, is_wide

_FIRST_S = 2.0
_SHORTEST_S = 8.0
_LONGEST_S = 15.0
# Anything shorter is a flash of a picture, and worse than a segment that runs over.
_FRAGMENT_S = 4.0
_LINE_S = 6.0
# Symbols take no time to say, but they must not gather for ever.
_MOST_CHARACTERS = 400


def speech_seconds(text: str) -> float:
    """Estimate the time to say `text`, from its characters and their scripts."""
    return sum(map(char_seconds, text))


def join_sentences(sentences: Sequence[str]) -> str:
    """Put a space between sentences, except in scripts that have none."""
    text = ""
    for sentence in sentences:
        unspaced = is_wide(text.rstrip("”’")[-1:]) and is_wide(sentence.lstrip("“‘")[:1])
        closed = unspaced and TERMINAL.search(text[-3:])
        text += sentence if closed or not text else f" {sentence}"
    return text


def join_for_speech(sentences: Sequence[str]) -> str:
    """An item of a list, or any short line with no stop, gets one, or it would run into the next.

    A long one with no stop is a sentence that had to be cut.
    """
    stopped = (
        one + (";" if after[:1].islower() else ".")
        if one[-1:].isalnum() and speech_seconds(one) < _LINE_S
        else one
        for one, after in pairwise(sentences)
    )
    return join_sentences([*stopped, *sentences[-1:]])


class Grouper:
    def __init__(self, pending: Sequence[str] = (), quick_start: bool = True) -> None:
        self._pending = list(pending)
        self._enough_s = _FIRST_S if quick_start else _SHORTEST_S

    @property
    def pending(self) -> tuple[str, ...]:
        """The sentences that are in no segment yet."""
        return tuple(self._pending)

    def add(self, sentence: str) -> list[str]:
        """Return the segments that `sentence` finishes."""
        if not sentence.strip():
            return []
        held_s = speech_seconds(join_sentences(self._pending))
        too_long = speech_seconds(join_sentences([*self._pending, sentence])) > _LONGEST_S
        done = self.flush() if too_long and held_s >= _FRAGMENT_S else []
        self._pending.append(sentence)
        text = join_sentences(self._pending)
        if speech_seconds(text) >= self._enough_s or len(text) >= _MOST_CHARACTERS:
            done += self.flush()
        return done

    def flush(self) -> list[str]:
        if not self._pending:
            return []
        text = join_sentences(self._pending)
        self._pending, self._enough_s = [], _SHORTEST_S
        return [text]
