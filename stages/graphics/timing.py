"""Works out when each displayed word is spoken."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

import numpy as np

from stages.segment import SAMPLE_RATE, Speech

_AUDIBLE = 300
_MAX_LETTERS = 3000
"""Matching is quadratic, so longer texts are spread by length."""


def _letters(text: str) -> str:
    return "".join(
        char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum()
    )


def _voiced(speech: Speech) -> tuple[float, float]:
    """The speech without the planned pauses at its ends."""
    samples = np.frombuffer(speech.pcm, "<i2", speech.samples)
    loud = np.flatnonzero((samples > _AUDIBLE) | (samples < -_AUDIBLE))
    if not loud.size:
        return 0.0, speech.duration_s
    return int(loud[0]) / SAMPLE_RATE, int(loud[-1]) / SAMPLE_RATE


def time_units(units: Sequence[str], speech: Speech) -> list[tuple[float, float]]:
    """Start and end of each unit. Letters that were also spoken pin it; the rest is spread."""
    shown = [_letters(unit) or "\0" for unit in units]
    edges = [0, *accumulate(len(unit) for unit in shown)]
    spoken = ""
    letter_times: list[tuple[float, float]] = []
    for word in speech.words:
        letters = _letters(word.text)
        spoken += letters
        steps = np.linspace(word.start_s, word.end_s, len(letters) + 1)
        letter_times += pairwise(steps)

    first, last = (letter_times[0][0], letter_times[-1][1]) if spoken else _voiced(speech)
    # A letter starts just after its index and ends just before the next, so pauses fall between.
    pins = {0.0: first, float(edges[-1]): last}
    if max(edges[-1], len(spoken)) <= _MAX_LETTERS:
        matcher = SequenceMatcher(None, "".join(shown), spoken, autojunk=False)
        for at, spoken_at, size in matcher.get_matching_blocks():
            if size < 3 and not (at in edges and at + size in edges):
                continue  # A stray letter or two in common is chance.
            for index in range(size):
                start, end = letter_times[spoken_at + index]
                pins[at + index + 0.001], pins[at + index + 0.999] = start, end
    places = sorted(pins)
    times = np.maximum.accumulate([pins[place] for place in places])
    starts = np.interp(np.array(edges[:-1]) + 0.001, places, times)
    ends = np.interp(np.array(edges[1:]) - 0.001, places, times)
    return [(float(start), float(end)) for start, end in zip(starts, ends, strict=True)]
